package io.drpml.faultinject;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.drpml.Quantities;
import io.drpml.wire.FrameType;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads one rule: {@code [SOURCE->DESTINATION] [TYPE...]: FAULT...}, or only the faults. */
final class RuleParser {
  private static final Splitter WORDS = Splitter.onPattern("[\\s\\h,]+").omitEmptyStrings();
  private static final Pattern LINK = Pattern.compile("(\\*|\\d{1,5})->(\\*|\\d{1,5})");
  private static final Duration MAX_DELAY = Duration.ofMinutes(1);

  private final Set<FrameType> types = EnumSet.noneOf(FrameType.class);
  private final Map<FaultKind, Double> rates = new EnumMap<>(FaultKind.class);
  private int source = Rule.ANY_RANK;
  private int destination = Rule.ANY_RANK;
  private long delayNanos;
  private long jitterNanos;

  private RuleParser() {}

  static Rule parse(String text) {
    String tidy =
        String.join(" ", WORDS.split(Ascii.toLowerCase(text)))
            .replaceAll(" ?-> ?", "->")
            .replaceAll("(?<=\\d) (?=%|[nuµm]?s\\b)", "");
    int colon = tidy.indexOf(':');
    RuleParser parser = new RuleParser();
    parser.readSelector(WORDS.splitToList(tidy.substring(0, Math.max(0, colon))));
    parser.readFaults(new ArrayDeque<>(WORDS.splitToList(tidy.substring(colon + 1))));
    return new Rule(
        parser.source,
        parser.destination,
        ImmutableSet.copyOf(parser.types),
        ImmutableMap.copyOf(parser.rates),
        parser.delayNanos,
        parser.jitterNanos);
  }

  private void readSelector(List<String> words) {
    boolean hasLink = false;
    for (String word : words) {
      java.util.regex.Matcher link = LINK.matcher(word);
      if (link.matches()) {
        checkArgument(!hasLink, "a rule names one link; give '%s' a rule of its own", word);
        hasLink = true;
        source = rank(link.group(1));
        destination = rank(link.group(2));
      } else {
        types.add(frameType(word));
      }
    }
  }

  private void readFaults(Deque<String> words) {
    checkArgument(!words.isEmpty(), "it names no fault");
    while (!words.isEmpty()) {
      FaultKind kind = faultKind(words.removeFirst());
      checkArgument(!rates.containsKey(kind), "'%s' is given twice", kind.word());
      checkArgument(
          !words.isEmpty(),
          "'%s' needs %s",
          kind.word(),
          kind == FaultKind.DELAY ? "a time, such as 200us" : "a rate, such as 5%");
      if (kind == FaultKind.DELAY) {
        rates.put(kind, 1.0);
        delayNanos = delay(words.removeFirst());
        jitterNanos = startsWithNumber(words) ? delay(words.removeFirst()) : 0;
      } else {
        rates.put(kind, Quantities.parsePercent(words.removeFirst()));
      }
      checkArgument(
          !startsWithNumber(words),
          "'%s' would be netem's correlation, which is not supported because it does not yield the stated rate",
          words.peekFirst());
    }
  }

  private static boolean startsWithNumber(Deque<String> words) {
    return !words.isEmpty() && Character.isDigit(words.getFirst().charAt(0));
  }

  private static long delay(String word) {
    Duration time = Quantities.parseDuration(word);
    checkArgument(
        time.compareTo(MAX_DELAY) <= 0,
        "'%s' is over the limit of %s",
        word,
        Quantities.format(MAX_DELAY));
    return time.toNanos();
  }

  private static int rank(String word) {
    return word.equals("*") ? Rule.ANY_RANK : Integer.parseInt(word);
  }

  private static FaultKind faultKind(String word) {
    return word.equals("drop")
        ? FaultKind.LOSS
        : named(FaultKind.values(), word, "a fault; the faults are");
  }

  private static FrameType frameType(String word) {
    return named(
        FrameType.values(), word, "a link such as 0->1 or 2->*, nor one of the frame types");
  }

  private static <E extends Enum<E>> E named(E[] choices, String word, String expected) {
    List<String> names =
        Arrays.stream(choices).map(choice -> Ascii.toLowerCase(choice.name())).toList();
    checkArgument(
        names.contains(word), "'%s' is not %s %s", word, expected, String.join(", ", names));
    return choices[names.indexOf(word)];
  }
}
