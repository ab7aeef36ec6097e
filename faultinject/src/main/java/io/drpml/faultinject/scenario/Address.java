package io.drpml.faultinject.scenario;

import static com.google.common.base.Preconditions.checkArgument;

import io.drpml.faultinject.Words;
import io.drpml.wire.FragHeader;
import java.util.stream.LongStream;

/**
 * Names one frame by what it means and not by when it is sent, so that it stays the same frame when
 * other faults come and go.
 *
 * @param number a vfrag's place on its link, from 0; for an ACK, how many vfrags it says are
 *     delivered; otherwise 0
 * @param fragment the index within the vfrag; otherwise 0
 * @param attempt 1 for the first such frame, 2 for the next, and so on
 */
public record Address(
    int source, int destination, Kind kind, int number, int fragment, int attempt) {
  /** What the frame is. */
  public enum Kind {
    VFRAG,
    ACK,
    NACK,
    PING
  }

  public Address {
    checkArgument(source != destination, "what a rank sends itself crosses no link");
    checkArgument(
        fragment >= 0 && fragment < FragHeader.MAX_FRAGMENTS,
        "a vfrag has fragments 0 to %s",
        FragHeader.MAX_FRAGMENTS - 1);
    checkArgument(attempt >= 1, "attempts count from 1");
  }

  Address between(int newSource, int newDestination) {
    return new Address(newSource, newDestination, kind, number, fragment, attempt);
  }

  Address at(int newNumber, int newFragment, int newAttempt) {
    return new Address(source, destination, kind, newNumber, newFragment, newAttempt);
  }

  /** The same on every JVM, which {@link #hashCode} is not. */
  long fingerprint() {
    return LongStream.of(source, destination, kind.name().charAt(0), number, fragment, attempt)
        .reduce(0, (sum, field) -> sum * 1_000_003 + field);
  }

  @Override
  public String toString() {
    return source
        + "->"
        + destination
        + " "
        + Words.wordFor(kind)
        + (kind == Kind.VFRAG || kind == Kind.ACK ? " " + number : "")
        + (fragment > 0 ? " fragment " + fragment : "")
        + (attempt > 1 ? " attempt " + attempt : "");
  }
}
