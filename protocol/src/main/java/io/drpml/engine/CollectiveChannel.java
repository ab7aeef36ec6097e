package io.drpml.engine;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.SendMode;
import io.drpml.Status;
import io.drpml.collective.Channel;

/** Takes the lock for each step, so that a user's reduction never runs under it. */
final class CollectiveChannel implements Channel {
  private final Engine engine;
  private final Driver driver;
  private final Context owner;
  private final Context context;
  private final int rank;

  CollectiveChannel(Engine engine, Context owner) {
    this.engine = engine;
    this.owner = owner;
    driver = engine.driver();
    context = owner.forCollectives();
    rank = context.rankOf(engine.rank());
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return context.size();
  }

  @Override
  public void checkOpen() {
    driver.runLocked(
        () -> {
          owner.checkLive();
          engine.checkOpen();
        });
  }

  @Override
  public Request send(MessageBuffer data, int destination, int tag) {
    return driver.locked(() -> engine.send(data, context, destination, tag, SendMode.STANDARD));
  }

  @Override
  public Request receive(MessageBuffer into, int source) {
    return driver.locked(() -> engine.receive(into, context, source, Communicator.ANY_TAG));
  }

  @Override
  public Status finish(Request request) {
    Operation operation = (Operation) request;
    return driver.locked(
        () -> {
          operation.block(NEVER, false);
          return operation.result();
        });
  }
}
