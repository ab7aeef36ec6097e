package mpi;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.SendMode;
import org.jspecify.annotations.Nullable;

/**
 * The point-to-point calls of a {@link Comm}. A buffer is a primitive array or an NIO buffer, taken
 * from its start whatever its position. With {@code MPI.PROC_NULL} it is not looked at.
 */
public abstract class PointToPointCalls {
  @Nullable Communicator communicator;
  private final RepeatedItems sent = new RepeatedItems(Role.DATA);
  private final RepeatedItems received = new RepeatedItems(Role.PLACE);

  PointToPointCalls() {}

  public final void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    sendNow(buf, count, type, dest, tag, SendMode.STANDARD);
  }

  public final void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    sendNow(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
  }

  public final void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    sendNow(buf, count, type, dest, tag, SendMode.BUFFERED);
  }

  public final void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    sendNow(buf, count, type, dest, tag, SendMode.READY);
  }

  public final Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return startSend(buf, count, type, dest, tag, SendMode.STANDARD);
  }

  public final Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return startSend(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
  }

  /** With no buffer attached it is a standard send, since Open MPI lets programs forget it. */
  public final Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    SendMode mode = Session.current().hasBuffer() ? SendMode.BUFFERED : SendMode.STANDARD;
    return startSend(buf, count, type, dest, tag, mode);
  }

  public final Request irSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return startSend(buf, count, type, dest, tag, SendMode.READY);
  }

  public final Prequest sendInit(
      @Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return prepareSend(buf, count, type, dest, tag, SendMode.STANDARD);
  }

  public final Prequest sSendInit(
      @Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return prepareSend(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
  }

  public final Prequest bSendInit(
      @Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return prepareSend(buf, count, type, dest, tag, SendMode.BUFFERED);
  }

  public final Prequest rSendInit(
      @Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return prepareSend(buf, count, type, dest, tag, SendMode.READY);
  }

  public final Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) {
    Communicator from = from(source, tag);
    if (source == MPI.PROC_NULL) {
      return Status.fromNoProcess();
    }
    try {
      return new Status(from.recv(received.of(buf, count, type), source, tag));
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }

  public final Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag) {
    Communicator from = from(source, tag);
    if (source == MPI.PROC_NULL) {
      return Request.ended();
    }
    try {
      return new Request(from.irecv(received.of(buf, count, type), source, tag));
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }

  public final Prequest recvInit(
      @Nullable Object buf, int count, Datatype type, int source, int tag) {
    Communicator from = from(source, tag);
    return new Prequest(
        source == MPI.PROC_NULL
            ? null
            : Errors.call(() -> from.recvInit(Role.PLACE.of(buf, count, type), source, tag)));
  }

  public final Status sendRecv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag) {
    MessageBuffer data = Role.SEND.of(sendbuf, dest == MPI.PROC_NULL ? 0 : sendcount, sendtype);
    MessageBuffer into =
        Role.RECEIVE.of(recvbuf, source == MPI.PROC_NULL ? 0 : recvcount, recvtype);
    return exchange(Staging.ifShared(sendbuf, recvbuf, data), dest, sendtag, into, source, recvtag);
  }

  /** Sends a copy of the items, and receives in their place. */
  public final Status sendRecvReplace(
      @Nullable Object buf,
      int count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag) {
    MessageBuffer items = Role.PLACE.of(buf, count, type);

    return exchange(Staging.copyOf(items), dest, sendtag, items, source, recvtag);
  }

  public final Status probe(int source, int tag) {
    Communicator from = from(source, tag);
    return source == MPI.PROC_NULL
        ? Status.fromNoProcess()
        : new Status(Errors.call(() -> from.probe(source, tag)));
  }

  /** Null if no such message has come. */
  public final @Nullable Status iProbe(int source, int tag) {
    Communicator from = from(source, tag);
    return source == MPI.PROC_NULL
        ? Status.fromNoProcess()
        : Errors.call(() -> from.iprobe(source, tag)).map(Status::new).orElse(null);
  }

  final Communicator live() {
    Session.current();
    Communicator live = communicator;
    if (live == null) {
      throw Errors.of(
          MPI.ERR_COMM, "the communicator is null: it was freed, or left this rank out");
    }
    return live;
  }

  /** The communicator, once a send's envelope has been checked. */
  private Communicator to(int dest, int tag) {
    return to(dest, tag, "tag");
  }

  private Communicator to(int dest, int tag, String tagName) {
    Communicator live = live();
    if (dest != MPI.PROC_NULL) {
      checkRank(live, dest, "dest", MPI.ERR_RANK);
    }
    checkTag(tag, tagName);
    return live;
  }

  /** The communicator, once a receive's envelope has been checked. */
  final Communicator from(int source, int tag) {
    return from(source, tag, "tag");
  }

  private Communicator from(int source, int tag, String tagName) {
    Communicator live = live();
    if (source != MPI.PROC_NULL && source != MPI.ANY_SOURCE) {
      checkRank(live, source, "source", MPI.ERR_RANK);
    }
    if (tag < 0 && tag != MPI.ANY_TAG) {
      throw Errors.of(MPI.ERR_TAG, "%s %s is negative, and not MPI.ANY_TAG", tagName, tag);
    }
    return live;
  }

  static void checkTag(int tag, String name) {
    if (tag < 0) {
      throw Errors.of(MPI.ERR_TAG, "%s %s is negative", name, tag);
    }
  }

  static void checkRank(Communicator within, int rank, String name, int errorClass) {
    if (rank < 0 || rank >= within.size()) {
      throw Errors.of(
          errorClass,
          "%s %s is out of range: the ranks are 0 to %s",
          name,
          rank,
          within.size() - 1);
    }
  }

  private void sendNow(
      @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode) {
    Communicator to = to(dest, tag);
    if (dest == MPI.PROC_NULL) {
      return;
    }
    try {
      to.send(sent.of(buf, count, type), dest, tag, mode);
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }

  private Request startSend(
      @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode) {
    Communicator to = to(dest, tag);
    if (dest == MPI.PROC_NULL) {
      return Request.ended();
    }
    try {
      return new Request(to.isend(sent.of(buf, count, type), dest, tag, mode));
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }

  private Prequest prepareSend(
      @Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode) {
    Communicator to = to(dest, tag);
    return new Prequest(
        dest == MPI.PROC_NULL
            ? null
            : Errors.call(() -> to.sendInit(Role.DATA.of(buf, count, type), dest, tag, mode)));
  }

  private Status exchange(
      MessageBuffer data, int dest, int sendtag, MessageBuffer into, int source, int recvtag) {
    to(dest, sendtag, "sendtag");
    Communicator live = from(source, recvtag, "recvtag");
    try {
      if (source != MPI.PROC_NULL) {
        return new Status(
            dest == MPI.PROC_NULL
                ? live.recv(into, source, recvtag)
                : live.sendRecv(data, dest, sendtag, into, source, recvtag));
      }
      if (dest != MPI.PROC_NULL) {
        live.send(data, dest, sendtag);
      }
      return Status.fromNoProcess();
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }
}
