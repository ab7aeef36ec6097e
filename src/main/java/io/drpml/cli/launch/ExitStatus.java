package io.drpml.cli.launch;

import com.google.common.base.Throwables;
import io.drpml.PeerFailedException;
import io.drpml.WaitTimeoutException;

/** The exit statuses of every command. */
public final class ExitStatus {
  public static final int OK = 0;

  /** Wrong data, or a broken invariant. */
  public static final int WRONG = 1;

  public static final int BAD_USAGE = 2;

  /** A lost peer, or a hang. */
  public static final int LOST_PEER = 3;

  private ExitStatus() {}

  /** For an uncaught exception. */
  public static int of(Throwable failure) {
    return of(failure, WRONG);
  }

  /** Package mpi gives a lost peer as its exception's cause. */
  public static int of(Throwable failure, int unlessLost) {
    Throwable root = Throwables.getRootCause(failure);
    return root instanceof PeerFailedException || root instanceof WaitTimeoutException
        ? LOST_PEER
        : unlessLost;
  }
}
