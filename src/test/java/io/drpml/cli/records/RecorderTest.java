package io.drpml.cli.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.drpml.PathStatus;
import io.drpml.cli.records.Line.Totals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecorderTest {
  @TempDir Path directory;
  private final List<String> warnings = new ArrayList<>();

  @Test
  void aLongRunStaysBoundedAndEvenlyCovered() throws IOException {
    Recorder recorder = open("run", 0);
    long largest = 0;
    for (int second = 0; second < 20_000; second++) {
      recorder.sample(sample(second));
      recorder.wrongMessage(Instant.ofEpochSecond(second), 1, "x".repeat(10_000));
      largest = Math.max(largest, Files.size(file()));
    }

    assertThat(largest).isLessThan(300_000);
    List<Long> times = totals().stream().map(Totals::time).toList();
    assertThat(times).startsWith(0L).endsWith(19_999_000L).isSorted();
    for (int i = 1; i < times.size(); i++) {
      assertThat(times.get(i) - times.get(i - 1)).isLessThanOrEqualTo(20_000_000 / 256);
    }
    assertThat(lines()).filteredOn(Line.Event.class::isInstance).hasSize(1);
  }

  @Test
  void aFullDiskWarnsOnceKeepsWhatWasWrittenAndIsCaughtUpOn() throws IOException {
    Path full = Path.of("/dev/full");
    assumeTrue(Files.exists(full));
    Recorder recorder = open("run", 0);
    recorder.sample(sample(0));
    Path kept = Files.move(file(), directory.resolve("kept"));
    Files.createSymbolicLink(file(), full);
    recorder.sample(sample(1));
    Files.move(kept, file(), StandardCopyOption.REPLACE_EXISTING);
    Path draft = Files.createSymbolicLink(Path.of(file() + ".new"), full);

    for (int second = 2; second < 15; second++) {
      recorder.sample(sample(second));
    }
    assertThat(Files.exists(draft, LinkOption.NOFOLLOW_LINKS)).as("a rewrite was tried").isFalse();
    assertThat(totals()).hasSize(1);

    recorder.finish(sample(15), Ending.FINISHED, "");
    assertThat(totals()).hasSize(16);
    assertThat(lines()).last().isInstanceOf(Line.End.class);
    assertThat(warnings).singleElement().asString().contains("cannot write " + file());
  }

  @Test
  void allRanksOfOneRunCreateTheDirectoryAtOnce() throws Exception {
    directory = directory.resolve("new/out");
    ExecutorService ranks = Executors.newFixedThreadPool(16);
    List<Callable<Recorder>> opens =
        IntStream.range(0, 16)
            .<Callable<Recorder>>mapToObj(rank -> () -> open("run", rank))
            .toList();
    for (Future<Recorder> opened : ranks.invokeAll(opens)) {
      opened.get();
    }
    ranks.shutdown();

    assertThat(directory.toFile().list()).hasSize(16);
  }

  @Test
  void theDirectoryOfAnotherRunIsLeftAlone() throws IOException {
    open("run", 0).sample(sample(0));
    String before = Files.readString(file());

    assertThatThrownBy(() -> open("other", 0)).hasMessageContaining("another run");
    assertThatThrownBy(() -> open("other", 1)).hasMessageContaining("another run");
    assertThatThrownBy(() -> open("run", 0)).hasMessageContaining("another run");

    assertThat(directory.toFile().list()).hasSize(1);
    assertThat(file()).hasContent(before);
  }

  @Test
  void aPageCountsAsAnotherRunsUnlessThisOneHasRecordsThere() throws IOException {
    open("run", 0);
    Files.createFile(directory.resolve("report.html"));
    open("run", 1);
    Files.delete(directory.resolve(RecordFormat.fileName(info("run", 1))));
    Files.delete(file());

    assertThatThrownBy(() -> open("other", 0)).hasMessageContaining("another run");
  }

  @Test
  void aDirectoryThatCannotBeMadeIsExplained() throws IOException {
    directory = Files.createFile(directory.resolve("file")).resolve("out");

    assertThatThrownBy(() -> open("run", 0))
        .hasMessageStartingWith("Cannot create records in " + directory);
  }

  @Test
  void resourcesAreThoseOfThisProcess() throws IOException {
    System.gc();
    Resources resources = Resources.ofThisProcess();

    assertThat(resources.heapBytes()).isBetween(100_000L, Runtime.getRuntime().maxMemory());
    assertThat(resources.threads()).isPositive();
    assertThat(resources.openFiles()).isGreaterThanOrEqualTo(3);
    assumeTrue(Files.exists(Path.of("/proc/self/status")));
    assertThat(resources.residentBytes()).isGreaterThan(10_000_000);
  }

  private Recorder open(String run, int rank) throws IOException {
    return Recorder.open(directory, info(run, rank), warnings::add);
  }

  private static RankInfo info(String run, int rank) {
    return new RankInfo(run, rank, 16, "host", "", false);
  }

  private Path file() {
    return directory.resolve(RecordFormat.fileName(info("run", 0)));
  }

  private List<Line> lines() throws IOException {
    return Files.readAllLines(file()).stream()
        .map(line -> RecordFormat.parse(line).orElseThrow())
        .toList();
  }

  private List<Totals> totals() throws IOException {
    return lines().stream().filter(Totals.class::isInstance).map(Totals.class::cast).toList();
  }

  private static Sample sample(long second) {
    PathStatus path =
        new PathStatus(
            1, "gm", PathStatus.State.ACTIVE, second, second, 0, 0, 0, second, Duration.ZERO);
    return new Sample(
        Instant.ofEpochSecond(second),
        second,
        second,
        0,
        new Resources(1, 2, 3, 4),
        List.of(path),
        List.of());
  }
}
