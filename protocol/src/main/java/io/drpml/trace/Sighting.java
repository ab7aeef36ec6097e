package io.drpml.trace;

import io.drpml.transport.Memory;
import io.drpml.wire.Verdict;
import java.util.List;

/**
 * A frame as the protocol sent or received it.
 *
 * @param peer or {@link Gate#UNKNOWN_SOURCE}
 * @param verdict the gate's, and {@code SOUND} for a frame that is sent
 * @param faults the words of those that were then injected into it
 */
record Sighting(
    boolean sent,
    int peer,
    int rail,
    Verdict verdict,
    List<String> faults,
    Memory memory,
    int offset,
    int length) {
  /** Otherwise the bytes may hold a pass in any place, and none of them is recorded. */
  boolean hasHeader() {
    return verdict == Verdict.SOUND || verdict == Verdict.BAD_PAYLOAD;
  }
}
