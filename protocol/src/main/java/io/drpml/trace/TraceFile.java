package io.drpml.trace;

import io.drpml.DrpmlException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A new file of whole records, which ends at its limit or at the first failure to write. */
final class TraceFile {
  private static final Logger LOG = LoggerFactory.getLogger(TraceFile.class);
  private static final int BATCH_BYTES = 64 << 10;

  private final Path path;
  private final long limitBytes;
  private final ByteArrayOutputStream batch = new ByteArrayOutputStream();

  /** Not a channel, which an interrupt of the user's thread would close. Null once it has ended. */
  private @Nullable RandomAccessFile file;

  private long writtenBytes;

  /** A file that is not asked for. */
  TraceFile() {
    path = Path.of("");
    limitBytes = 0;
  }

  /** Only the owner may read it, since frames hold the program's data. */
  TraceFile(Path path, long limitBytes) {
    this.path = path;
    this.limitBytes = limitBytes;
    try {
      Files.createDirectories(path.toAbsolutePath().getParent());
      Files.createFile(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      file = new RandomAccessFile(path.toFile(), "rw");
    } catch (FileAlreadyExistsException e) {
      throw new DrpmlException(
          "The trace would overwrite "
              + e.getFile()
              + ". Remove it, or set trace to another directory.");
    } catch (AccessDeniedException e) {
      throw new DrpmlException(
          "The trace may not create " + e.getFile() + ". Set trace to another directory.");
    } catch (IOException e) {
      warn(e);
    }
  }

  boolean isOpen() {
    return file != null;
  }

  /** Whether a record fits, with this much to spare. */
  boolean fits(int bytes) {
    return writtenBytes + batch.size() + bytes <= limitBytes;
  }

  void add(byte[] record, int length) {
    batch.write(record, 0, length);
    if (batch.size() >= BATCH_BYTES) {
      flush();
    }
  }

  void flush() {
    if (file != null && batch.size() > 0) {
      try {
        file.write(batch.toByteArray());
        writtenBytes += batch.size();
      } catch (IOException e) {
        warn(e);
        end();
      }
    }
    batch.reset();
  }

  /** Takes back a file that nothing was written to. */
  void discard() {
    if (isOpen()) {
      end();
      try {
        Files.delete(path);
      } catch (IOException e) {
        warn(e);
      }
    }
  }

  void closeAtLimit() {
    LOG.warn("The trace {} has reached trace.limit, and ends here. The job goes on.", path);
    close();
  }

  void close() {
    flush();
    end();
  }

  /** Cuts off what a failed write has left of its batch. */
  private void end() {
    try (RandomAccessFile last = file) {
      file = null;
      if (last != null) {
        last.setLength(writtenBytes);
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  private void warn(IOException cause) {
    LOG.warn(
        "The trace {} cannot be written, and ends here: {}. The job goes on.",
        path,
        cause.getMessage());
  }
}
