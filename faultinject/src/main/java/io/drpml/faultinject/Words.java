package io.drpml.faultinject;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.drpml.Quantities;
import io.drpml.Settings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The words of one line that a person typed, to be read from left to right. */
public final class Words {
  private static final Splitter LINES = Splitter.onPattern("\\R");
  private static final Splitter SPACES =
      Splitter.onPattern("(?:[\\s\\h]|(?<!\\d),|,(?!\\d))++").omitEmptyStrings();
  private static final Pattern ARROW = Pattern.compile(" ?(<?->|\\.\\.) ?");
  private static final Pattern BEFORE_UNIT =
      Pattern.compile("(?<=\\d) (?=%|([nuµm]?s|min|[mh]|[kmg]?(bit|i?b))\\b)");

  /** Looks like the micro sign, and some keyboards give it in its place. */
  private static final char GREEK_MU = 'μ';

  private final Deque<String> words;

  /** What has been looked for in place of the next word, and so would be valid there. */
  private final List<String> sought = new ArrayList<>();

  /**
   * Letter case, commas, and spaces round an arrow or before a unit make no difference. A comma
   * between digits stays, so that 0,5ms is refused and not read as two numbers.
   */
  public Words(String text) {
    String tidy = String.join(" ", SPACES.split(Ascii.toLowerCase(text).replace(GREEK_MU, 'µ')));
    tidy = BEFORE_UNIT.matcher(ARROW.matcher(tidy).replaceAll("$1")).replaceAll("");
    words = new ArrayDeque<>(SPACES.splitToList(tidy));
  }

  /** The lines of a text, each without its comment. */
  public static List<String> linesOf(String text) {
    return LINES.splitToList(text.replaceAll("#.*|^\\uFEFF", ""));
  }

  public boolean isEmpty() {
    return words.isEmpty();
  }

  /** The next word, which stays; empty at the end. */
  public String peek() {
    return words.isEmpty() ? "" : words.getFirst();
  }

  boolean isAtNumber() {
    return !words.isEmpty() && (Character.isDigit(peek().charAt(0)) || peek().charAt(0) == '.');
  }

  /** Takes the next word if it is this one. */
  public boolean skip(String word) {
    boolean found = peek().equals(word);
    if (found) {
      next();
    } else {
      sought.add(word);
    }
    return found;
  }

  String next() {
    sought.clear();
    return words.removeFirst();
  }

  /** Takes the word that {@code owner} needs, or says that it is missing. */
  public String next(String owner, String needed) {
    checkArgument(!words.isEmpty(), "'%s' needs %s", owner, needed);
    return next();
  }

  public Duration time(String owner) {
    return Quantities.parseDuration(next(owner, "a time, such as 200us"));
  }

  double rate(String owner) {
    return Quantities.parsePercent(next(owner, "a rate, such as 5%"));
  }

  /** Takes the next word if it names one of the choices. */
  <E extends Enum<E>> Optional<E> choice(List<E> choices) {
    for (E choice : choices) {
      if (skip(wordFor(choice))) {
        return Optional.of(choice);
      }
    }
    return Optional.empty();
  }

  /** Takes one of the choices, or says "'word' is not {@code expected} a, b, c". */
  public <E extends Enum<E>> E oneOf(List<E> choices, String expected) {
    Optional<E> found = choice(choices);
    if (found.isPresent()) {
      return found.get();
    }
    String allowed = expected + " " + String.join(", ", Lists.transform(choices, Words::wordFor));
    checkArgument(!isEmpty(), "it lacks %s", allowed);
    throw refusal("is not " + allowed);
  }

  /** Says what is wrong with the next word, and which valid one it resembles, if any. */
  public IllegalArgumentException refusal(String complaint) {
    String word = peek();
    String message = "'" + word + "' " + complaint;
    if (!sought.isEmpty()) {
      String nearest = Settings.nearest(word, sought);
      if (LevenshteinDistance.getDefaultInstance().apply(word, nearest)
          <= Math.max(2, word.length() / 3)) {
        message += ". Did you mean '" + nearest + "'?";
      }
    }
    return new IllegalArgumentException(message);
  }

  public static String wordFor(Enum<?> choice) {
    return Ascii.toLowerCase(choice.name()).replace('_', '-');
  }

  public int count(String owner) {
    String word = next(owner, "a number");
    checkArgument(word.matches("\\d{1,9}"), "'%s' needs a whole number, not '%s'", owner, word);
    return Integer.parseInt(word);
  }
}
