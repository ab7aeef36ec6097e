package io.drpml.cli;

import io.drpml.Job;
import io.drpml.MessageBuffer;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.bootstrap.Interfaces;
import io.drpml.bootstrap.Listening;
import io.drpml.bootstrap.Placement;
import io.drpml.bootstrap.Signals;
import io.drpml.cli.launch.Launcher;
import io.drpml.cli.soak.SizeMix;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/**
 * Does once what the commands and every rank do at their start. {@code bin/drpml} has the JVM save
 * the classes that this loads, and later JVMs map them in place of reading and verifying them.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Main.commandLine()
        .setOut(new java.io.PrintWriter(java.io.Writer.nullWriter()))
        .execute("--help");
    Json.parse(Json.line(SizeMix.MIXED), SizeMix.class);
    Signals.handle(Signals.STATUS, () -> {});
    Settings settings =
        Interfaces.loopbackUnlessChosen(Settings.defaults().with(Setting.TRANSPORT, "gm,tcp"));
    try (Launcher launcher = new Launcher()) {
      onTwoThreads(rank -> meet(rank, launcher.directory(), settings));
    }
    List<Job> jobs = Job.local(2, settings);
    onTwoThreads(rank -> play(jobs.get(rank)));
  }

  private static void onTwoThreads(IntConsumer action) throws InterruptedException {
    Thread second = new Thread(() -> action.accept(1));
    second.setDaemon(true);
    second.start();
    action.accept(0);
    second.join();
  }

  private static void meet(int rank, Path directory, Settings settings) {
    Map<String, String> variables = new HashMap<>();
    Placement.place(variables, rank, 2, directory);
    Listening sockets = new Listening(rank, settings);
    Placement.fromEnvironment(variables).orElseThrow().meet(sockets, settings);
    sockets.close();
  }

  private static void play(Job job) {
    try (job) {
      int other = 1 - job.world().rank();
      job.world().barrier();
      job.world()
          .sendRecv(
              MessageBuffer.of(new int[1 << 17]),
              other,
              0,
              MessageBuffer.of(new int[1 << 17]),
              other,
              0);
    }
  }
}
