package io.drpml.reliability;

import io.drpml.transport.Memory;
import io.drpml.wire.FrameType;

/** Takes what a link delivers. */
public interface Inlet {
  /** Lends a whole bundle. Bundles come once each, in the order sent. */
  void onBundle(FrameType type, boolean networkOrder, Memory memory, int offset, int length);

  /** The peer has sent, with sound checksums, what no correct peer sends. */
  void onViolation(String what);
}
