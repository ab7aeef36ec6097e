package io.drpml.wire;

import org.jspecify.annotations.Nullable;

/** What a frame is. The first four carry a fragment of a vfrag, and say what that vfrag holds. */
public enum FrameType {
  /** Eager messages: each a {@link MatchHeader} and its data. */
  MATCH(1),
  /** Envelopes of messages whose data waits for a grant: each a {@link RndvHeader}. */
  RNDV(2),
  /** Word that messages were matched, and how much data to send: each a {@link GrantHeader}. */
  GRANT(3),
  /** Granted data. */
  FRAG(4),
  ACK(5),
  /** Names a transmission whose payload arrived damaged. */
  NACK(6),
  /** Asks for an ACK. */
  PING(7);

  private static final @Nullable FrameType[] BY_CODE = new FrameType[256];

  static {
    for (FrameType type : values()) {
      BY_CODE[type.code] = type;
    }
  }

  final int code;

  FrameType(int code) {
    this.code = code;
  }

  static @Nullable FrameType ofCode(int code) {
    return BY_CODE[code];
  }

  public boolean carriesFragment() {
    return code <= FRAG.code;
  }
}
