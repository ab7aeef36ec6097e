package mpi;

import io.drpml.PersistentRequest;
import org.jspecify.annotations.Nullable;

/** A send or a receive that can be started again and again. */
public final class Prequest extends Request {
  /** Null if the other side is {@code MPI.PROC_NULL}. */
  private @Nullable PersistentRequest persistent;

  private boolean freed;

  Prequest(@Nullable PersistentRequest persistent) {
    super(null);
    this.persistent = persistent;
  }

  public void start() {
    if (freed || isActive()) {
      throw Errors.of(
          MPI.ERR_REQUEST, "the request %s", freed ? "was freed" : "is active; complete it first");
    }
    if (persistent != null) {
      Errors.run(persistent::start);
    }
    activate(persistent);
  }

  public static void startAll(Prequest[] requests) {
    for (Prequest request : Errors.nonNull(requests, MPI.ERR_REQUEST, "requests")) {
      Errors.nonNull(request, MPI.ERR_REQUEST, "one of requests").start();
    }
  }

  @Override
  public boolean isNull() {
    return freed;
  }

  @Override
  public void free() {
    super.free();
    persistent = null;
    freed = true;
  }
}
