package io.drpml.cli.records;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * One rank's file. It changes only by an append or by an atomic replacement, so at every moment it
 * holds whole lines and at most one torn one, at its end.
 */
final class RecordFile {
  private final Path path;

  private RecordFile(Path path) {
    this.path = path;
  }

  /** Creates the file, unless the directory belongs to another run. */
  static RecordFile create(Path directory, RankInfo writer) throws IOException {
    try {
      return claim(directory, writer);
    } catch (FileSystemException e) {
      throw new IOException(
          "Cannot create records in %s%s. Give --out a directory that every rank can write"
              .formatted(directory, e.getReason() == null ? "" : " (" + e.getReason() + ")"),
          e);
    }
  }

  private static RecordFile claim(Path directory, RankInfo writer) throws IOException {
    Path path = directory.resolve(RecordFormat.fileName(writer));
    checkArgument(
        !Files.isRegularFile(directory), "%s is a file, and --out needs a directory", directory);
    Files.createDirectories(directory);
    checkArgument(isFreeFor(writer, directory) && !Files.exists(path), taken(directory));
    Files.createFile(path);
    // Of two jobs that both passed the first look, at least one sees the other now.
    if (!isFreeFor(writer, directory)) {
      Files.delete(path);
      throw new IllegalArgumentException(taken(directory));
    }
    return new RecordFile(path);
  }

  /** Closing after each line is what shows it to other hosts on a network file system. */
  void append(String line) throws IOException {
    Files.write(path, line.getBytes(UTF_8), StandardOpenOption.APPEND);
  }

  void replace(String content) throws IOException {
    Path draft = path.resolveSibling(path.getFileName() + ".new");
    try {
      try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
        out.write(content.getBytes(UTF_8));
        out.getFD().sync();
      }
      Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }

  private static boolean isFreeFor(RankInfo writer, Path directory) throws IOException {
    // Looked for first: a page of this run cannot be older than all of its records.
    boolean hasPage = Files.exists(directory.resolve(RecordFormat.PAGE));
    String suffix = RecordFormat.suffix(writer.run());
    try (Stream<Path> entries = Files.list(directory)) {
      List<Path> records = entries.filter(RecordFormat::holdsRecords).toList();
      return records.isEmpty()
          ? !hasPage
          : records.stream().allMatch(file -> file.toString().endsWith(suffix));
    }
  }

  private static String taken(Path directory) {
    return directory + " holds the results of another run. Give --out a new directory";
  }
}
