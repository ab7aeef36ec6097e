package io.drpml.bootstrap;

/** Threads that do not keep the JVM alive. */
public final class Daemons {
  private Daemons() {}

  public static void start(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.start();
  }
}
