package io.drpml.cli.sweep;

import com.google.common.base.Throwables;
import io.drpml.PeerFailedException;
import io.drpml.faultinject.Words;

/** A run's outcome. */
enum RunOutcome {
  OK,
  /** It ran to its end, but a message was wrong. */
  DAMAGED,
  /** A rank threw an exception of any other kind than for a lost peer. */
  ERROR,
  LOST_PEER,
  /** A rank aborted the job, or its process ended. */
  EXITED,
  DEADLOCKED,
  STALLED,
  TIME_LIMIT;

  static RunOutcome of(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
            .anyMatch(PeerFailedException.class::isInstance)
        ? LOST_PEER
        : ERROR;
  }

  String word() {
    return Words.wordFor(this);
  }
}
