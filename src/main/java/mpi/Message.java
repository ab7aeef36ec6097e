package mpi;

import static java.util.Objects.requireNonNull;

import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has claimed, so that no other receive can get it. */
public final class Message {
  private io.drpml.@Nullable Message claimed;
  private boolean noProc;

  /** A null message, for a probe to fill. */
  public Message() {}

  public boolean isNull() {
    return claimed == null && !noProc;
  }

  /** Whether the probe was for {@code MPI.PROC_NULL}. */
  public boolean isNoProc() {
    return noProc;
  }

  public Status mProbe(int source, int tag, Comm comm) {
    return requireNonNull(probe(source, tag, comm, from -> Optional.of(from.mprobe(source, tag))));
  }

  /** Null if no such message has come. */
  public @Nullable Status imProbe(int source, int tag, Comm comm) {
    return probe(source, tag, comm, from -> from.improbe(source, tag));
  }

  public Status mRecv(@Nullable Object buf, int count, Datatype type) {
    MessageBuffer into = Role.PLACE.of(buf, count, type);
    io.drpml.Message message = take();
    return message == null
        ? Status.fromNoProcess()
        : new Status(Errors.call(() -> message.recv(into)));
  }

  public Request imRecv(@Nullable Object buf, int count, Datatype type) {
    MessageBuffer into = Role.PLACE.of(buf, count, type);
    io.drpml.Message message = take();
    return message == null ? Request.ended() : new Request(Errors.call(() -> message.irecv(into)));
  }

  private @Nullable Status probe(
      int source, int tag, Comm comm, Function<Communicator, Optional<io.drpml.Message>> how) {
    Communicator from = Errors.nonNull(comm, MPI.ERR_COMM, "comm").from(source, tag);
    noProc = source == MPI.PROC_NULL;
    claimed = noProc ? null : Errors.call(() -> how.apply(from)).orElse(null);
    if (claimed != null) {
      return new Status(claimed.status());
    }
    return noProc ? Status.fromNoProcess() : null;
  }

  private io.drpml.@Nullable Message take() {
    if (isNull()) {
      throw Errors.of(MPI.ERR_REQUEST, "the message is null: probe before each receive");
    }
    io.drpml.Message message = claimed;
    claimed = null;
    noProc = false;
    return message;
  }
}
