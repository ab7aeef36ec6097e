package io.drpml.cli.sweep;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import io.drpml.cli.Json;
import io.drpml.cli.page.WholeFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * A sweep's directory. runs.csv is its only record of progress: each run adds one line as it ends,
 * and a last line that was cut short is run again.
 */
final class Results implements Closeable {
  private static final String MANIFEST = "sweep.json";
  private static final String RUNS = "runs.csv";
  private static final String LOCK = ".lock";
  private static final CSVFormat CSV = CSVFormat.RFC4180;

  private final Path directory;
  private final FileChannel lock;
  private final List<String> columns;
  private final SortedMap<Integer, String> lines = new TreeMap<>();

  private Results(Path directory, List<String> columns) throws IOException {
    this.directory = directory;
    this.columns = columns;
    lock =
        FileChannel.open(
            directory.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  /** Changes nothing in a directory that it refuses. */
  static Results open(Path directory, Manifest manifest) throws IOException {
    checkArgument(
        !Files.exists(directory) || Files.isDirectory(directory),
        "--out %s is not a directory",
        directory);
    Path saved = directory.resolve(MANIFEST);
    List<Run> runs = manifest.experiment().runs();
    if (!Files.exists(saved)) {
      checkNoTraces(runs);
    }
    Files.createDirectories(directory);
    checkArgument(
        Files.exists(saved)
            || MoreFiles.listFiles(directory).stream().allMatch(file -> file.endsWith(LOCK)),
        "%s holds files that are not a sweep's. Give another --out, or empty it.",
        directory);
    Row sample = Row.of(manifest.version(), runs.get(0), Result.unmeasured(RunOutcome.OK, ""));
    Results results = new Results(directory, List.copyOf(sample.cells().keySet()));
    try {
      checkArgument(results.lock.tryLock() != null, "Another sweep is writing to %s", directory);
      if (Files.exists(saved)) {
        manifest.checkContinues(readManifest(saved), directory);
        results.load(runs.size());
        results.setUnfinishedTracesAside(runs);
      }
      WholeFile.write(saved, Json.line(manifest) + "\n");
      results.rewrite();
      return results;
    } catch (IOException | RuntimeException e) {
      results.close();
      throw e;
    }
  }

  synchronized boolean has(Run run) {
    return lines.containsKey(run.number());
  }

  synchronized void add(Row row) throws IOException {
    String line = CSV.format(row.cells().values().toArray());
    Files.writeString(directory.resolve(RUNS), line + "\n", StandardOpenOption.APPEND);
    lines.put(row.run(), line);
  }

  /** Puts the file in the order of the runs, however they happened to end. */
  synchronized void rewrite() throws IOException {
    WholeFile.write(
        directory.resolve(RUNS),
        Stream.concat(Stream.of(CSV.format(columns.toArray())), lines.values().stream())
            .collect(joining("\n", "", "\n")));
  }

  /** In the order of the runs. */
  synchronized Stream<Row> rows() {
    return List.copyOf(lines.values()).stream().map(this::parse);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private static void checkNoTraces(List<Run> runs) {
    for (Run run : runs) {
      Optional<Path> trace = run.earlierTrace();
      checkArgument(
          trace.isEmpty(),
          "%s is another sweep's trace. Remove it, or set trace to another directory.",
          trace.orElse(null));
    }
  }

  /**
   * A run that is done again would refuse to overwrite its own trace, and be recorded as failed.
   */
  private void setUnfinishedTracesAside(List<Run> runs) throws IOException {
    for (Run run : runs) {
      Optional<Path> trace = has(run) ? Optional.empty() : run.earlierTrace();
      if (trace.isPresent()) {
        Path aside =
            Files.createTempDirectory(
                trace.get().resolveSibling("."), "interrupted-" + run.number() + "-");
        Files.move(trace.get(), aside, StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  private static Manifest readManifest(Path file) throws IOException {
    try {
      String text = Files.readString(file);
      int format = Json.parse(text, JsonNode.class).path("format").asInt();
      checkArgument(
          format == Manifest.FORMAT,
          "%s has format %s, and this drpml reads format %s",
          file,
          format,
          Manifest.FORMAT);
      return Json.parse(text, Manifest.class);
    } catch (IllegalStateException e) {
      throw new IllegalArgumentException(
          file + " is damaged, so this sweep cannot go on. Give another --out.", e);
    }
  }

  private void load(int runs) throws IOException {
    Path file = directory.resolve(RUNS);
    String text = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    List<String> whole =
        text.substring(text.startsWith("\uFEFF") ? 1 : 0, text.lastIndexOf('\n') + 1)
            .lines()
            .toList();
    for (int i = 0; i < whole.size(); i++) {
      try {
        if (i == 0) {
          checkArgument(cells(whole.get(0)).equals(columns));
        } else if (!whole.get(i).isBlank()) {
          Row row = parse(whole.get(i));
          Result.COLUMNS.forEach(row::number);
          checkArgument(
              row.run() >= 0 && row.run() < runs && lines.put(row.run(), whole.get(i)) == null);
        }
      } catch (IllegalArgumentException | UncheckedIOException e) {
        throw new IllegalArgumentException(
            "Line %s of %s is not as this sweep writes it. Restore the file, or give another --out."
                .formatted(i + 1, file),
            e);
      }
    }
  }

  private Row parse(String line) {
    List<String> cells = cells(line);
    checkArgument(cells.size() == columns.size());
    Map<String, String> named = new LinkedHashMap<>();
    for (int i = 0; i < cells.size(); i++) {
      named.put(columns.get(i), cells.get(i));
    }
    return new Row(named);
  }

  private static List<String> cells(String line) {
    try (CSVParser parser = CSVParser.parse(line, CSV)) {
      return parser.stream().flatMap(CSVRecord::stream).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
