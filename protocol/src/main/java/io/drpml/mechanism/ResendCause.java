package io.drpml.mechanism;

import io.drpml.Counter;

/** Why a fragment is sent again. Each cause has its counter. */
public enum ResendCause {
  GAP(Counter.RESENT_AFTER_GAP),
  TIMEOUT(Counter.RESENT_AFTER_TIMEOUT),
  NACK(Counter.RESENT_AFTER_NACK),
  PROBE(Counter.RESENT_AS_PROBE),
  ALONGSIDE(Counter.RESENT_ALONGSIDE),
  FAILOVER(Counter.RESENT_AFTER_FAILOVER);

  private final Counter counter;

  ResendCause(Counter counter) {
    this.counter = counter;
  }

  public Counter counter() {
    return counter;
  }

  /** Whether the network is taken to have dropped it. Only then is the congestion policy told. */
  public boolean isLoss() {
    return this == GAP || this == TIMEOUT;
  }
}
