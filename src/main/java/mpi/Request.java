package mpi;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * An operation under way. A wait or test that finds it ended makes the request null, or a
 * persistent one inactive. The calls on arrays pass over null and inactive requests.
 */
public class Request implements Freeable {
  /** Null once it is not active, and for an operation that had nothing to do. */
  private io.drpml.@Nullable Request operation;

  private boolean active;

  Request(io.drpml.@Nullable Request operation) {
    this.operation = operation;
    active = operation != null;
  }

  /** A request that has ended at once, as one for {@code MPI.PROC_NULL} does. */
  static Request ended() {
    Request request = new Request(null);
    request.activate(null);
    return request;
  }

  public boolean isNull() {
    return !active;
  }

  /** Gives up the handle; the operation goes on. A null request may be freed again. */
  @Override
  public void free() {
    deactivate();
  }

  /** Withdraws a receive that has no message yet. The request must still be completed. */
  public final void cancel() {
    if (operation != null) {
      operation.cancel();
    }
  }

  public final void waitFor() {
    finish();
  }

  public final Status waitStatus() {
    return statusOf(active, operation != null, finish());
  }

  public final boolean test() {
    return testStatus() != null;
  }

  /** The status if the operation has ended, and else null. */
  public final @Nullable Status testStatus() {
    return operation == null || operation.test() ? waitStatus() : null;
  }

  /** Like {@link #testStatus}, but the request stays active. */
  public final @Nullable Status getStatus() {
    io.drpml.Request tested = operation;
    return tested == null || tested.test()
        ? statusOf(active, tested != null, tested == null ? null : outcomeOf(tested))
        : null;
  }

  /** The index of a request that has ended, or {@code MPI.UNDEFINED} if none is active. */
  public static int waitAny(Request[] requests) {
    return waitAnyStatus(requests).getIndex();
  }

  public static Status waitAnyStatus(Request[] requests) {
    RequestArray array = new RequestArray(requests);
    array.awaitOne();
    return requireNonNull(array.takeOne());
  }

  /** The index of a request that has ended, or {@code MPI.UNDEFINED}. */
  public static int testAny(Request[] requests) {
    Status status = testAnyStatus(requests);
    return status == null ? MPI.UNDEFINED : status.getIndex();
  }

  /** Null if some are active and none has ended. */
  public static @Nullable Status testAnyStatus(Request[] requests) {
    return RequestArray.polled(requests).takeOne();
  }

  public static void waitAll(Request[] requests) {
    new RequestArray(requests).finishAll();
  }

  public static Status[] waitAllStatus(Request[] requests) {
    return new RequestArray(requests).takeAll();
  }

  /** Completes all of the requests or none. */
  public static boolean testAll(Request[] requests) {
    return testAllStatus(requests) != null;
  }

  public static Status @Nullable [] testAllStatus(Request[] requests) {
    RequestArray array = RequestArray.polled(requests);
    return array.haveAllEnded() ? array.takeAll() : null;
  }

  /** The indexes of those that have ended, at least one, or null if none is active. */
  public static int @Nullable [] waitSome(Request[] requests) {
    return indexesOf(waitSomeStatus(requests));
  }

  public static Status @Nullable [] waitSomeStatus(Request[] requests) {
    RequestArray array = new RequestArray(requests);
    array.awaitOne();
    return array.takeEnded();
  }

  /** The indexes of those that have ended, or null if none is active. */
  public static int @Nullable [] testSome(Request[] requests) {
    return indexesOf(testSomeStatus(requests));
  }

  public static Status @Nullable [] testSomeStatus(Request[] requests) {
    return RequestArray.polled(requests).takeEnded();
  }

  final void activate(io.drpml.@Nullable Request started) {
    operation = started;
    active = true;
  }

  final boolean isActive() {
    return active;
  }

  final io.drpml.@Nullable Request operation() {
    return operation;
  }

  final boolean hasEnded() {
    return active && (operation == null || operation.hasEnded());
  }

  /** An interrupted wait leaves the request active. */
  private io.drpml.@Nullable Status finish() {
    io.drpml.Request awaited = operation;
    try {
      return awaited == null ? null : outcomeOf(awaited);
    } finally {
      if (hasEnded()) {
        deactivate();
      }
    }
  }

  private void deactivate() {
    operation = null;
    active = false;
  }

  /** Null if it was cancelled. */
  private static io.drpml.@Nullable Status outcomeOf(io.drpml.Request operation) {
    try {
      return operation.await();
    } catch (CancellationException e) {
      return null;
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }

  private static Status statusOf(boolean active, boolean ran, io.drpml.@Nullable Status outcome) {
    if (outcome != null) {
      return new Status(outcome);
    }
    Status status = active && !ran ? Status.fromNoProcess() : Status.empty();
    status.setCancelled(ran);
    return status;
  }

  private static int @Nullable [] indexesOf(Status @Nullable [] statuses) {
    return statuses == null ? null : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
  }
}
