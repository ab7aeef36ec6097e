package io.drpml.wire;

import io.drpml.transport.Memory;

/** One of the records that lie end to end in a bundle: a MATCH, RNDV or GRANT vfrag. */
public abstract class RecordHeader extends Flyweight {
  /** A record has the byte order of the frames that carried it. */
  public final void wrap(Memory bundle, int at, boolean networkOrder) {
    moveTo(bundle, at, networkOrder);
  }

  /** The length of the whole record, its data included. */
  public int recordBytes() {
    return headerBytes();
  }

  abstract int headerBytes();

  abstract boolean isInRange();
}
