package io.drpml.cli.bench;

import io.drpml.Communicator;
import io.drpml.Layout;
import io.drpml.MessageBuffer;
import io.drpml.Request;

/** Calls {@code io.drpml}, in a communicator of its own. */
final class NativePartner implements Partner {
  private final Communicator world;
  private final int other;
  private final MessageBuffer buffer;
  private final Request[] requests = new Request[WINDOW];

  NativePartner(Communicator world, BufferKind kind, int bytes) {
    this.world = world.duplicate();
    other = 1 - world.rank();
    MessageBuffer all = MessageBuffer.ofAll(kind.allocate(bytes));
    int block = BufferKind.BLOCK_BYTES;
    buffer =
        kind == BufferKind.STRIDED
            ? all.withLayout(Layout.vector(bytes / block, block, 2L * block, Layout.BYTE))
            : all;
  }

  @Override
  public void send() {
    world.send(buffer, other, DATA);
  }

  @Override
  public int receive(int tag) {
    return world.recv(buffer, other, tag).tag();
  }

  @Override
  public void signal(int tag) {
    world.send(MessageBuffer.empty(), other, tag);
  }

  @Override
  public void sendWindow() {
    for (int i = 0; i < WINDOW; i++) {
      requests[i] = world.isend(buffer, other, DATA);
    }
    awaitAll();
  }

  @Override
  public void receiveWindow() {
    for (int i = 0; i < WINDOW; i++) {
      requests[i] = world.irecv(buffer, other, DATA);
    }
    awaitAll();
  }

  private void awaitAll() {
    for (Request request : requests) {
      request.await();
    }
  }
}
