package io.drpml.cli.bench;

import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.Request;

/** Calls package {@code mpi}, in a communicator of its own. */
final class MpiPartner implements Partner {
  private final Comm world = MPI.COMM_WORLD.dup();
  private final int other = 1 - world.getRank();
  private final Object buffer;
  private final int count;
  private final Datatype type;
  private final Request[] requests = new Request[WINDOW];

  MpiPartner(BufferKind kind, int bytes) {
    buffer = kind.allocate(bytes);
    boolean strided = kind == BufferKind.STRIDED;
    int block = BufferKind.BLOCK_BYTES;
    count = strided ? 1 : bytes;
    type = strided ? Datatype.createVector(bytes / block, block, 2 * block, MPI.BYTE) : MPI.BYTE;
    type.commit();
  }

  @Override
  public void send() {
    world.send(buffer, count, type, other, DATA);
  }

  @Override
  public int receive(int tag) {
    return world.recv(buffer, count, type, other, tag).getTag();
  }

  @Override
  public void signal(int tag) {
    world.send(buffer, 0, type, other, tag);
  }

  @Override
  public void sendWindow() {
    for (int i = 0; i < WINDOW; i++) {
      requests[i] = world.iSend(buffer, count, type, other, DATA);
    }
    Request.waitAll(requests);
  }

  @Override
  public void receiveWindow() {
    for (int i = 0; i < WINDOW; i++) {
      requests[i] = world.iRecv(buffer, count, type, other, DATA);
    }
    Request.waitAll(requests);
  }
}
