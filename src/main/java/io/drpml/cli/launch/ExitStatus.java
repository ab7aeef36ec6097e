package io.drpml.cli.launch;

/** The exit statuses of every command. */
public final class ExitStatus {
  public static final int OK = 0;

  /** Wrong data, or a broken invariant. */
  public static final int WRONG = 1;

  public static final int BAD_USAGE = 2;

  /** A lost peer, or a hang. */
  public static final int LOST_PEER = 3;

  private ExitStatus() {}
}
