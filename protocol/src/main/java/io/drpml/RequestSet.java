package io.drpml;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Requests to wait on together. Each is given out once, when it has ended, and so leaves the set;
 * its own {@link Request#await()} then returns or throws at once.
 *
 * <p>The waits throw {@link WaitTimeoutException} and {@link WaitInterruptedException} as a
 * request's do. Waiting for any or some of an empty set is an IllegalStateException.
 */
public interface RequestSet {
  /** A persistent request is added for its latest start. */
  void add(Request request);

  boolean isEmpty();

  /** Takes all requests out, and they go on. No thread may be waiting on the set. */
  void clear();

  /** The request that ended first. */
  Request awaitAny();

  Request awaitAny(Duration timeout);

  /** All that have ended, at least one, in the order in which they did. */
  List<Request> awaitSome();

  List<Request> awaitSome(Duration timeout);

  /**
   * Waits until all have ended, and empties the set. Returns their statuses in the order added, or
   * throws the first failure with the others suppressed.
   */
  List<Status> awaitAll();

  List<Status> awaitAll(Duration timeout);

  Optional<Request> testAny();

  List<Request> testSome();

  /** Whether {@link #awaitAll()} would return at once. Takes nothing out. */
  boolean testAll();
}
