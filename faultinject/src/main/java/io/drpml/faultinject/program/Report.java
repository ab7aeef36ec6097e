package io.drpml.faultinject.program;

import io.drpml.engine.Completion;
import io.drpml.faultinject.sim.Simulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The lines that tell people what each rank threw, or where it waited, when a run ended. */
final class Report {
  private static final Pattern LIBRARY =
      Pattern.compile("(io\\.drpml|mpi|com\\.google|org\\.(junit|assertj))\\.");
  private static final int MAX_RANKS_LISTED = 32;

  private final List<Fiber> waiting;
  private final List<String> waits;

  /** Must be made before the fibers are unwound, while they still wait. */
  Report(Simulation sim, Collection<Fiber> fibers) {
    waiting = fibers.stream().filter(fiber -> fiber.process.isAlive()).toList();
    waits =
        waiting.stream().limit(MAX_RANKS_LISTED).map(fiber -> describeWait(sim, fiber)).toList();
  }

  /** Must be asked after they are unwound, which is when they tell where they were. */
  List<String> ofWaits() {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < waits.size(); i++) {
      Fiber fiber = waiting.get(i);
      String site = fiber.site.isEmpty() ? "" : " (" + fiber.site + ")";
      lines.add("  rank " + fiber.process.rank() + site + " " + waits.get(i));
    }
    if (waiting.size() > waits.size()) {
      lines.add("  and " + (waiting.size() - waits.size()) + " more");
    }
    return lines;
  }

  static List<String> ofThrown(Map<Integer, Throwable> byRank) {
    return byRank.entrySet().stream()
        .limit(MAX_RANKS_LISTED)
        .map(
            each -> "Rank " + each.getKey() + " threw " + each.getValue() + siteOf(each.getValue()))
        .toList();
  }

  /** A scenario's verdict is only text, so it says where in the program the exception came from. */
  private static String siteOf(Throwable failure) {
    return Arrays.stream(failure.getStackTrace())
        .filter(
            frame ->
                frame.getModuleName() == null && !LIBRARY.matcher(frame.getClassName()).lookingAt())
        .findFirst()
        .map(frame -> "\n  at " + frame.getFileName() + ":" + frame.getLineNumber())
        .orElse("");
  }

  private static String describeWait(Simulation sim, Fiber fiber) {
    Completion goal = fiber.goal;
    if (sim.isPaused(fiber.process.rank())) {
      return "is paused";
    }
    if (goal == null) {
      return "polls, sleeps or computes";
    }
    return goal == sim.engine(fiber.process.rank()).closed()
        ? "is closing, and waits until all that it sent is received"
        : "waits for " + goal;
  }
}
