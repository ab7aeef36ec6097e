package io.drpml.faultinject;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.drpml.Quantities;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The words of one line that a person typed, to be read from left to right. */
public final class Words {
  private static final Splitter SPACES =
      Splitter.onPattern("(?:[\\s\\h]|(?<!\\d),|,(?!\\d))++").omitEmptyStrings();
  private static final Pattern ARROW = Pattern.compile(" ?(<?->|\\.\\.) ?");
  private static final Pattern BEFORE_UNIT =
      Pattern.compile("(?<=\\d) (?=%|([nuµm]?s|min|[mh]|[kmg]?(bit|i?b))\\b)");

  /** Looks like the micro sign, and some keyboards give it in its place. */
  private static final char GREEK_MU = 'μ';

  private final Deque<String> words;

  /**
   * Letter case, commas, and spaces round an arrow or before a unit make no difference. A comma
   * between digits stays, so that 0,5ms is refused and not read as two numbers.
   */
  public Words(String text) {
    String tidy = String.join(" ", SPACES.split(Ascii.toLowerCase(text).replace(GREEK_MU, 'µ')));
    tidy = BEFORE_UNIT.matcher(ARROW.matcher(tidy).replaceAll("$1")).replaceAll("");
    words = new ArrayDeque<>(SPACES.splitToList(tidy));
  }

  public boolean isEmpty() {
    return words.isEmpty();
  }

  /** The next word, which stays; empty at the end. */
  public String peek() {
    return words.isEmpty() ? "" : words.getFirst();
  }

  public boolean isAtNumber() {
    return !words.isEmpty() && (Character.isDigit(peek().charAt(0)) || peek().charAt(0) == '.');
  }

  /** Takes the next word if it is this one. */
  public boolean skip(String word) {
    boolean found = peek().equals(word);
    if (found) {
      words.removeFirst();
    }
    return found;
  }

  public String next() {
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

  public double rate(String owner) {
    return Quantities.parsePercent(next(owner, "a rate, such as 5%"));
  }

  /** Takes the next word if it names one of the choices. */
  public <E extends Enum<E>> Optional<E> choice(List<E> choices) {
    Optional<E> found =
        choices.stream().filter(choice -> wordFor(choice).equals(peek())).findFirst();
    found.ifPresent(unused -> words.removeFirst());
    return found;
  }

  /** Takes one of the choices, or says "'word' is not {@code expected} a, b, c". */
  public <E extends Enum<E>> E oneOf(List<E> choices, String expected) {
    return choice(choices)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'"
                        + peek()
                        + "' is not "
                        + expected
                        + " "
                        + String.join(", ", Lists.transform(choices, Words::wordFor))));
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
