package mpi;

import io.drpml.Communicator;
import io.drpml.Job;
import org.jspecify.annotations.Nullable;

/** The rank's life between Init and Finalize. There is one for each loading of this package. */
final class Session {
  private static volatile @Nullable Session current;
  private static volatile boolean finalized;

  final Job job;
  final int threadLevel;
  final Thread mainThread = Thread.currentThread();

  /**
   * Apart from the world, so that a rank that finalizes early completes no barrier of the
   * program's.
   */
  private final Communicator farewell;

  private volatile byte @Nullable [] attached;

  private Session(Job job, int threadLevel) {
    this.job = job;
    this.threadLevel = threadLevel;
    farewell = job.world().duplicate();
  }

  static synchronized Session begin(int threadLevel) {
    if (isInitialized()) {
      throw new MPIException("MPI.Init has been called already.");
    }
    Session session = new Session(Errors.call(Job::join), threadLevel);
    current = session;
    return session;
  }

  static Session current() {
    Session session = current;
    if (session == null) {
      throw new MPIException(
          finalized ? "MPI.Finalize has been called." : "MPI.Init has not been called.");
    }
    return session;
  }

  static boolean isInitialized() {
    return current != null || finalized;
  }

  static boolean isFinalized() {
    return finalized;
  }

  /** Waits for all ranks, since programs count on a rank being there until all have finalized. */
  static void end() {
    Session session = current();
    finalized = true;
    current = null;
    Errors.run(
        () -> {
          try (session.job) {
            session.farewell.barrier();
          }
        });
  }

  boolean hasBuffer() {
    return attached != null;
  }

  void attach(byte[] buffer) {
    if (attached != null) {
      throw Errors.of(MPI.ERR_BUFFER, "a buffer of %s bytes is attached already", attached.length);
    }
    Errors.run(() -> job.world().attachBuffer(buffer.length));
    attached = buffer;
  }

  byte @Nullable [] detach() {
    byte[] buffer = attached;
    attached = null;
    if (buffer != null) {
      Errors.run(job.world()::detachBuffer);
    }
    return buffer;
  }
}
