package io.drpml;

import io.drpml.transport.Transport;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;

/** The ranks of a job in the test's JVM, on real sockets, each run by a thread of its own. */
public final class LocalJobs {
  private LocalJobs() {}

  /** Settings under which every kind of fault is frequent. */
  public static Settings faulty(String transport) {
    return Settings.defaults()
        .with(Setting.TRANSPORT, transport)
        .with(Setting.FAULTS, "loss 10% corrupt 5% reorder 20% duplicate 5%");
  }

  /** What a rank does. */
  public interface Program {
    void run(Job job) throws Exception;
  }

  public static void run(int size, Settings settings, Program program) throws Exception {
    run(size, settings, UnaryOperator.identity(), program);
  }

  /** Closes each job after its program, and throws what the first to fail threw. */
  public static void run(
      int size, Settings settings, UnaryOperator<Transport> decorator, Program program)
      throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      var ranks = new ExecutorCompletionService<Boolean>(threads);
      for (Job job : Job.local(size, settings, decorator)) {
        var unused =
            ranks.submit(
                () -> {
                  try (job) {
                    program.run(job);
                  }
                  return true;
                });
      }
      for (int i = 0; i < size; i++) {
        ranks.take().get();
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
