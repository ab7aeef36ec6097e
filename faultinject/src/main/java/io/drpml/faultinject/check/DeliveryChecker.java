package io.drpml.faultinject.check;

import java.nio.ByteBuffer;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** Holds one sender's messages, numbered from zero, to arriving once, intact and in order. */
public final class DeliveryChecker {
  /** A number further ahead than this is taken to be damaged itself. */
  private static final int MAX_GAP = 1 << 12;

  private final String link;
  private final LongFunction<ByteBuffer> expected;
  private final Consumer<String> violations;
  private final Set<Long> passedOver = new TreeSet<>();
  private long next;

  /** Each wrong message is reported once, in a sentence that starts with the link's name. */
  public DeliveryChecker(
      String link, LongFunction<ByteBuffer> expected, Consumer<String> violations) {
    this.link = link;
    this.expected = expected;
    this.violations = violations;
  }

  /**
   * Returns whether the message was right. The data is less than its length if it was truncated.
   */
  public boolean onMessage(long sequence, ByteBuffer data, long length) {
    if (sequence < 0 || sequence - next > MAX_GAP) {
      return report(sequence, "was never sent");
    }
    if (sequence < next) {
      return report(sequence, passedOver.remove(sequence) ? "came out of order" : "came again");
    }
    passOverTo(sequence);
    next++;
    ByteBuffer meant = expected.apply(sequence);
    if (length != meant.remaining()) {
      return report(sequence, "has " + length + " bytes instead of " + meant.remaining());
    }
    int difference = data.mismatch(meant);
    return difference < 0
        || report(sequence, "is damaged at byte " + difference + " of " + meant.remaining());
  }

  /** The sender has sent this many in all, and all should be here. */
  public void onSentSoFar(long count) {
    passOverTo(count);
    passedOver.forEach(sequence -> report(sequence, "is missing"));
    passedOver.clear();
  }

  private void passOverTo(long sequence) {
    for (; next < sequence; next++) {
      passedOver.add(next);
    }
  }

  private boolean report(long sequence, String what) {
    violations.accept(link + ": message " + sequence + " " + what);
    return false;
  }
}
