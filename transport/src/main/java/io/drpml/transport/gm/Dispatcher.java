package io.drpml.transport.gm;

import static java.util.Objects.requireNonNull;

import io.drpml.transport.Priority;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gathers frames into batches, each of which holds a send token until its socket has taken it.
 *
 * <p>A full socket keeps one batch waiting and refuses further bulk, while other sockets go on. The
 * last tokens are reserved for high priority, which passes a full socket through the express one.
 */
final class Dispatcher {
  static final int CONTROL_TOKENS = 2;

  private final int segmentBytes;
  private final int tokens;
  private final IntFunction<Drain> drains;
  private final Drain express;
  private final ArrayDeque<Batch> spare = new ArrayDeque<>();
  private final List<Batch> waiting = new ArrayList<>();
  private @Nullable Batch open;

  Dispatcher(int segmentBytes, int tokens, IntFunction<Drain> drains, Drain express) {
    this.segmentBytes = segmentBytes;
    this.tokens = tokens;
    this.drains = drains;
    this.express = express;
  }

  boolean isIdle() {
    return (open == null || open.isEmpty()) && waiting.isEmpty();
  }

  boolean trySend(int peer, Priority priority, ByteBuffer header, ByteBuffer payload) {
    boolean high = priority == Priority.HIGH;
    if (open != null && !open.isEmpty()) {
      if (open.peer == peer && (high || open.drain != express) && open.tryAdd(header, payload)) {
        return true;
      }
      writeOpen();
    }
    Drain drain = drains.apply(peer);
    drain = high && isFull(drain) ? express : drain;
    if (isFull(drain) || waiting.size() >= (high ? tokens : tokens - CONTROL_TOKENS)) {
      return false;
    }
    if (open == null) {
      open = spare.isEmpty() ? new Batch(segmentBytes) : spare.removeLast();
    }
    open.address(peer, drain);
    return open.tryAdd(header, payload);
  }

  void flush() {
    for (int i = waiting.size() - 1; i >= 0; i--) {
      if (write(waiting.get(i))) {
        spare.addLast(waiting.remove(i));
      }
    }
    writeOpen();
  }

  private void writeOpen() {
    if (open != null && !open.isEmpty() && !write(open)) {
      waiting.add(open);
      open = null;
    }
  }

  private static boolean write(Batch batch) {
    return requireNonNull(batch.drain).write(batch);
  }

  private boolean isFull(Drain drain) {
    for (int i = 0; i < waiting.size(); i++) {
      if (waiting.get(i).drain == drain) {
        return true;
      }
    }
    return false;
  }
}
