package io.drpml.faultinject;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSet;
import io.drpml.wire.FrameType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what stands before a rule's colon: {@code [LINK] [rail RAIL] [TYPE...] [nth N[..M]]}. */
final class SelectorParser {
  private static final Pattern LINK = Pattern.compile("(\\*|\\d{1,5})(<?)->(\\*|\\d{1,5})");
  private static final Pattern NTH = Pattern.compile("([1-9]\\d{0,17})(?:\\.\\.(\\d{1,18}))?");

  private SelectorParser() {}

  static Selector parse(String text) {
    Words words = new Words(text);
    int source = Selector.ANY_RANK;
    int destination = Selector.ANY_RANK;
    boolean bothWays = false;
    boolean hasLink = false;
    String rail = "";
    Set<FrameType> types = EnumSet.noneOf(FrameType.class);
    Selector.Nth nth = Selector.Nth.ALL;
    while (!words.isEmpty()) {
      Matcher link = LINK.matcher(words.peek());
      if (link.matches()) {
        checkArgument(!hasLink, "a rule names one link; give '%s' a rule of its own", link.group());
        words.next();
        hasLink = true;
        source = rank(link.group(1));
        bothWays = !link.group(2).isEmpty();
        destination = rank(link.group(3));
      } else if (words.skip("rail")) {
        checkArgument(rail.isEmpty(), "a rule names one rail");
        rail = words.next("rail", "a number or a name, such as 1, gm or tcp/eth1");
      } else if (words.skip("nth")) {
        checkArgument(nth.equals(Selector.Nth.ALL), "'nth' is given twice");
        nth = nth(words.next("nth", "a number, such as 3 or 3..5"));
      } else {
        types.add(
            words.oneOf(
                List.of(FrameType.values()),
                "'rail', 'nth', a link such as 0->1, 0<->1 or 2->*, nor one of the frame types"));
      }
    }
    return new Selector(source, destination, bothWays, rail, ImmutableSet.copyOf(types), nth);
  }

  private static int rank(String word) {
    return word.equals("*") ? Selector.ANY_RANK : Integer.parseInt(word);
  }

  private static Selector.Nth nth(String word) {
    Matcher nth = NTH.matcher(word);
    checkArgument(nth.matches(), "'%s' is not a count from 1, such as 3 or 3..5", word);
    long first = Long.parseLong(nth.group(1));
    long last = nth.group(2) == null ? first : Long.parseLong(nth.group(2));
    checkArgument(first <= last, "'%s' ends before it starts", word);
    return new Selector.Nth(first, last);
  }
}
