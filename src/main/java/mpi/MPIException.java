package mpi;

import org.jspecify.annotations.Nullable;

/**
 * Any error of an MPI call. It is unchecked, so a program may declare it, catch it or ignore it.
 */
public final class MPIException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int errorClass;

  public MPIException(String message) {
    this(MPI.ERR_OTHER, message, null);
  }

  public MPIException(Throwable cause) {
    this(MPI.ERR_OTHER, cause.toString(), cause);
  }

  MPIException(int errorClass, @Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
    this.errorClass = errorClass;
  }

  /** The same as the class: there are no finer codes. */
  public int getErrorCode() {
    return errorClass;
  }

  /** One of the {@code MPI.ERR_*} constants. */
  public int getErrorClass() {
    return errorClass;
  }
}
