import io.drpml.PathStatus;
import io.drpml.cli.records.Ending;
import io.drpml.cli.records.RankInfo;
import io.drpml.cli.records.Recorder;
import io.drpml.cli.records.Resources;
import io.drpml.cli.records.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The time and memory of a report over 72 hours: {@code java -cp target/drpml.jar ReportScale.java
 * NEW_DIR RANKS RAILS}, from the root of the checkout.
 */
public final class ReportScale {
  private static final long SECONDS = 72 * 3600;

  /**
   * Thinning goes by count, and with this many samples both kinds of line are near their limits.
   */
  private static final int SAMPLES = 851;

  private static final Pattern PEAK_KIB = Pattern.compile("VmHWM:\\s*(\\d+)");

  private ReportScale() {}

  public static void main(String[] args) throws Exception {
    Path directory = Path.of(args[0]);
    int size = Integer.parseInt(args[1]);
    int rails = Integer.parseInt(args[2]);
    Instant start = Instant.now().minusSeconds(SECONDS);
    for (int rank = 0; rank < size; rank++) {
      RankInfo info = new RankInfo(start.toString(), rank, size, "n" + rank, "made up", false);
      Recorder recorder = Recorder.open(directory, info, System.err::println);
      for (int i = 0; i < SAMPLES; i++) {
        recorder.sample(sample(info, rails, start, SECONDS * i / SAMPLES));
      }
      recorder.finish(sample(info, rails, start, SECONDS), Ending.FINISHED, "");
    }
    timeReport(directory);
  }

  private static void timeReport(Path directory) throws Exception {
    long began = System.nanoTime();
    Process report =
        new ProcessBuilder("bin/drpml", "report", directory.toString()).inheritIO().start();
    long peakKib = 0;
    while (!report.waitFor(10, TimeUnit.MILLISECONDS)) {
      peakKib = Math.max(peakKib, peakKib(report));
    }
    System.out.printf(
        "report: %.1f s, %d MiB resident at most%n",
        (System.nanoTime() - began) / 1e9, peakKib / 1024);
  }

  private static long peakKib(Process process) {
    try {
      Matcher peak =
          PEAK_KIB.matcher(Files.readString(Path.of("/proc/" + process.pid(), "status")));
      return peak.find() ? Long.parseLong(peak.group(1)) : 0;
    } catch (IOException ended) {
      return 0;
    }
  }

  /**
   * The path from 2 to 3 goes bad after a day, and the rank in the middle sends badly after two.
   */
  private static Sample sample(RankInfo info, int rails, Instant start, long second) {
    List<PathStatus> paths = new ArrayList<>();
    for (int peer = 0; peer < info.size(); peer++) {
      long badSince =
          peer == 2 && info.rank() == 3
              ? SECONDS / 3
              : peer == info.size() / 2 ? 2 * SECONDS / 3 : SECONDS;
      int noise = Math.floorMod(((info.rank() * 1009 + peer) * 0x9E3779B1) >> 8, 10);
      long fragments = second * 3001;
      for (int rail = 0; peer != info.rank() && rail < rails; rail++) {
        paths.add(
            new PathStatus(
                peer,
                "gm/eth" + rail,
                PathStatus.State.ACTIVE,
                fragments,
                fragments * 1400,
                second * noise,
                fragments,
                fragments * 1400,
                rail == 0 ? Math.max(0, second - badSince) / 100 : 0,
                Duration.ofNanos(
                    (peer / 32 == info.rank() / 32 ? 30_000 : 85_000) + noise * 2_500L)));
      }
    }
    long bytes = paths.stream().mapToLong(PathStatus::bytesReceived).sum();
    Resources resources = new Resources(20_000_000, 150_000_000, 14, 22);
    return new Sample(
        start.plusSeconds(second), bytes / 9000, bytes, 0, resources, paths, List.of());
  }
}
