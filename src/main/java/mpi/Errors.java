package mpi;

import com.google.errorprone.annotations.FormatMethod;
import io.drpml.BufferFullException;
import io.drpml.DrpmlException;
import io.drpml.LengthMismatchException;
import io.drpml.TruncatedMessageException;
import io.drpml.WaitInterruptedException;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes MPI's exceptions, from bad arguments and from the native API's. */
final class Errors {
  private Errors() {}

  @FormatMethod
  static MPIException of(int errorClass, String format, @Nullable Object... values) {
    return new MPIException(errorClass, String.format(Locale.ROOT, format, values), null);
  }

  static <T> T nonNull(@Nullable T argument, int errorClass, String name) {
    if (argument == null) {
      throw of(errorClass, "%s is null", name);
    }
    return argument;
  }

  /** Where an item of an array starts. An overflow would wrap round to another item. */
  static int startOf(long arrayStart, int index, int stride) {
    long start = arrayStart + (long) index * stride;
    if (index < 0 || start > Integer.MAX_VALUE) {
      throw of(MPI.ERR_ARG, "index %s is out of range for any buffer", index);
    }
    return (int) start;
  }

  static int count(int count, String name) {
    if (count < 0) {
      throw of(MPI.ERR_COUNT, "%s %s is negative", name, count);
    }
    return count;
  }

  /** An exception of a kind that the native API never throws stays as it is. */
  static RuntimeException translate(RuntimeException e) {
    int errorClass;
    if (e instanceof TruncatedMessageException || e instanceof LengthMismatchException) {
      errorClass = MPI.ERR_TRUNCATE;
    } else if (e instanceof BufferFullException) {
      errorClass = MPI.ERR_BUFFER;
    } else if (e instanceof WaitInterruptedException) {
      errorClass = MPI.ERR_PENDING;
    } else if (e instanceof IllegalArgumentException) {
      errorClass = MPI.ERR_ARG;
    } else if (e instanceof DrpmlException || e instanceof IllegalStateException) {
      errorClass = MPI.ERR_OTHER;
    } else {
      return e;
    }
    return new MPIException(errorClass, e.getMessage(), e);
  }

  /** For calls off the fast path, which can afford a lambda. */
  static <T> T call(Supplier<T> action) {
    try {
      return action.get();
    } catch (RuntimeException e) {
      throw translate(e);
    }
  }

  static void run(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      throw translate(e);
    }
  }
}
