package mpi;

import static java.util.Objects.requireNonNull;

import io.drpml.RequestSet;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The waits and tests on several requests. An entry that is null counts as a null request. */
final class RequestArray {
  private final @Nullable Request[] requests;
  private @Nullable MPIException failure;

  RequestArray(Request[] requests) {
    this.requests = Errors.nonNull(requests, MPI.ERR_REQUEST, "requests");
  }

  /** For a test, which makes progress once and then looks. */
  static RequestArray polled(Request[] requests) {
    Errors.run(MPI.job().world()::progress);
    return new RequestArray(requests);
  }

  /** Returns when an active request has ended, or none is active. */
  void awaitOne() {
    if (indexes(Request::hasEnded).findFirst().isPresent() || !isAnyActive()) {
      return;
    }
    RequestSet set =
        MPI.job()
            .world()
            .requestSet(
                indexes(Request::isActive)
                    .mapToObj(i -> requireNonNull(get(i).operation()))
                    .toList());
    try {
      Errors.run(set::awaitAny);
    } finally {
      set.clear();
    }
  }

  boolean haveAllEnded() {
    return indexes(request -> request.isActive() && !request.hasEnded()).findFirst().isEmpty();
  }

  @Nullable Status takeOne() {
    OptionalInt ended = indexes(Request::hasEnded).findFirst();
    if (ended.isPresent()) {
      return get(ended.getAsInt()).waitStatus().at(ended.getAsInt());
    }
    return isAnyActive() ? null : Status.empty().at(MPI.UNDEFINED);
  }

  Status @Nullable [] takeEnded() {
    return isAnyActive() ? take(indexes(Request::hasEnded).toArray()) : null;
  }

  Status[] takeAll() {
    return take(IntStream.range(0, requests.length).toArray());
  }

  /** Like {@link #takeAll}, and allocates nothing. */
  void finishAll() {
    for (int i = 0; i < requests.length; i++) {
      try {
        get(i).waitFor();
      } catch (MPIException e) {
        onFailed(i, e);
      }
    }
    throwIfFailed();
  }

  private Status[] take(int[] indexes) {
    Status[] statuses = new Status[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      try {
        statuses[i] = get(indexes[i]).waitStatus().at(indexes[i]);
      } catch (MPIException e) {
        onFailed(indexes[i], e);
      }
    }
    throwIfFailed();
    return statuses;
  }

  /** The others are still waited for, so that no buffer is in use when the call throws. */
  private void onFailed(int index, MPIException cause) {
    if (failure == null) {
      failure =
          new MPIException(
              MPI.ERR_IN_STATUS, "requests[" + index + "]: " + cause.getMessage(), cause);
    } else {
      failure.addSuppressed(cause);
    }
  }

  private void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }

  private boolean isAnyActive() {
    return indexes(Request::isActive).findFirst().isPresent();
  }

  private IntStream indexes(Predicate<Request> condition) {
    return IntStream.range(0, requests.length).filter(i -> condition.test(get(i)));
  }

  private Request get(int index) {
    Request request = requests[index];
    return request == null ? MPI.REQUEST_NULL : request;
  }
}
