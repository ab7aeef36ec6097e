package mpi;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@link MPI#INFO_ENV} says of how the rank was started. */
final class Environment {
  private static final List<String> THREAD_LEVELS =
      List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE");

  private Environment() {}

  static Map<String, String> describe(String @Nullable [] args, int ranks, int threadLevel) {
    Map<String, String> entries = new LinkedHashMap<>();
    Arrays.stream(new Throwable().getStackTrace())
        .filter(frame -> frame.getMethodName().equals("main"))
        .map(StackTraceElement::getClassName)
        .filter(name -> !name.startsWith("io.drpml."))
        .reduce((inner, outer) -> outer)
        .ifPresent(program -> entries.put("command", program));
    if (args != null && args.length > 0) {
      entries.put("argv", String.join(" ", args));
    }
    entries.put("maxprocs", Integer.toString(ranks));
    entries.put("soft", Integer.toString(ranks));
    entries.put("host", MPI.getProcessorName());
    entries.put("arch", System.getProperty("os.arch"));
    entries.put("wdir", System.getProperty("user.dir"));
    entries.put("thread_level", "MPI_THREAD_" + THREAD_LEVELS.get(threadLevel));
    return entries;
  }
}
