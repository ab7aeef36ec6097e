package io.drpml.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Ascii;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.LongSupplier;

/** One JSON object a line, each with its time and the name of its event. */
final class EventLog {
  private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator(null);

  /** Kept free for the line that says why the file ends. */
  private static final int LAST_LINE_BYTES = 64;

  private final TraceFile file;
  private final LongSupplier clock;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final JsonGenerator json;

  /** What an event has to say. */
  interface Fields {
    void writeTo(JsonGenerator json) throws IOException;
  }

  EventLog(TraceFile file, LongSupplier clock) {
    this.file = file;
    this.clock = clock;
    try {
      json = JSON.createGenerator(line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String word(Enum<?> constant) {
    return Ascii.toLowerCase(constant.name());
  }

  void add(String event, Fields fields) {
    if (!file.isOpen()) {
      return;
    }
    byte[] bytes = format(event, fields);
    if (file.fits(bytes.length + LAST_LINE_BYTES)) {
      file.add(bytes, bytes.length);
    } else {
      addLast("limit");
      file.closeAtLimit();
    }
  }

  void close() {
    addLast("close");
    file.close();
  }

  private void addLast(String event) {
    byte[] bytes = format(event, unused -> {});
    file.add(bytes, bytes.length);
  }

  private byte[] format(String event, Fields fields) {
    line.reset();
    try {
      json.writeStartObject();
      json.writeNumberField("ns", clock.getAsLong());
      json.writeStringField("event", event);
      fields.writeTo(json);
      json.writeEndObject();
      json.writeRaw('\n');
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line.toByteArray();
  }
}
