package mpi;

/** What {@link Comm#callErrhandler} does. Errors of other calls are thrown under any handler. */
public final class Errhandler {
  final boolean aborts;

  Errhandler(boolean aborts) {
    this.aborts = aborts;
  }
}
