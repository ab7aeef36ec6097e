package io.drpml.engine;

import io.drpml.Status;
import io.drpml.reliability.Receipt;
import org.jspecify.annotations.Nullable;

/** Ends when all that was sent to one peer before it began is delivered. */
final class FlushOperation extends Operation implements Receipt {
  private final int peer;

  /** The last send that was waiting for credit when this began, until it no longer does. */
  @Nullable SendOperation behind;

  /** Starts at one, which its {@link Outgoing} gives up when it has added all the others. */
  private int awaited = 1;

  FlushOperation(Engine engine, int peer) {
    super(engine);
    this.peer = peer;
  }

  void expectOneMore() {
    awaited++;
  }

  @Override
  public void onDelivered() {
    if (--awaited == 0 && !hasCompleted()) {
      complete();
    }
  }

  @Override
  Status status() {
    return engine.status(engine.rank(), 0, 0);
  }

  @Override
  public String toString() {
    return "the delivery of what was sent to rank " + peer;
  }
}
