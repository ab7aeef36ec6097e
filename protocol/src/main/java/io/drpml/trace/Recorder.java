package io.drpml.trace;

import static io.drpml.trace.EventLog.word;

import com.fasterxml.jackson.core.JsonGenerator;
import io.drpml.DrpmlException;
import io.drpml.PathStatus;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.mechanism.Checksum;
import io.drpml.mechanism.ResendCause;
import io.drpml.mechanism.Transmissions;
import io.drpml.transport.Rail;
import io.drpml.transport.Transport;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;
import io.drpml.wire.Gate;
import io.drpml.wire.Identity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** The trace that is on. It gives each event its fields. */
final class Recorder implements Tracer {
  static final int FORMAT_VERSION = 1;

  private final Identity self;
  private final List<Rail> rails;
  private final LongSupplier clock;
  private final TraceFile eventFile;
  private final TraceFile frameFile;
  private final EventLog events;
  private final Capture capture;
  private final FragHeader frag = new FragHeader();
  private final AckHeader ack = new AckHeader();
  private final Map<Integer, Long> windows = new HashMap<>();
  private long messages;

  Recorder(Identity self, Settings settings, List<Rail> rails, LongSupplier clock) {
    this.self = self;
    this.rails = rails;
    this.clock = clock;
    eventFile = fileFor("jsonl", self.rank(), settings);
    try {
      frameFile = fileFor("pcapng", self.rank(), settings);
    } catch (DrpmlException e) {
      eventFile.discard();
      throw e;
    }
    long startNanos = clock.getAsLong();
    events = new EventLog(eventFile, () -> clock.getAsLong() - startNanos);
    capture = new Capture(frameFile, self.rank(), settings.get(Setting.TRACE_PAYLOAD));
    events.add("open", json -> describeRank(json, startNanos, settings));
    flush();
  }

  @Override
  public Transport tap(int rail, Transport transport, Checksum checksum) {
    return new Tap(
        transport, rails.get(rail).transport(), rail, new Gate(self, checksum), this::onFrame);
  }

  @Override
  public void onLoss(
      int peer, int rail, long transmission, long vfrag, int index, ResendCause cause) {
    addRepair(
        "loss", peer, rail, json -> describeFragment(json, transmission, vfrag, index), cause);
  }

  @Override
  public void onResend(
      int peer, int rail, long transmission, long vfrag, int index, ResendCause cause) {
    addRepair(
        "resend", peer, rail, json -> describeFragment(json, transmission, vfrag, index), cause);
  }

  @Override
  public void onWindow(int peer, int rail, long windowBytes, Transmissions sent) {
    if (!Objects.equals(windows.put(peer * Rail.MAX_RAILS + rail, windowBytes), windowBytes)) {
      addOnPath(
          "window",
          peer,
          rail,
          json -> {
            json.writeNumberField("bytes", windowBytes);
            json.writeNumberField("in_flight", sent.bytesInFlight());
            json.writeNumberField("round_trip_ns", sent.roundTripNanos());
          });
    }
  }

  @Override
  public void onRailChange(int peer, int rail, PathStatus.State state) {
    addOnPath("rail", peer, rail, json -> json.writeStringField("state", word(state)));
  }

  @Override
  public long onMessageStart(boolean isSend, int peer, long context, int tag, long bytes) {
    long message = ++messages;
    events.add(
        "start",
        json -> {
          describeMessage(json, message, peer, tag, bytes);
          json.writeStringField("operation", isSend ? "send" : "receive");
          json.writeStringField("context", hex(context));
        });
    return message;
  }

  @Override
  public void onMessageEnd(long message, boolean completed, int peer, int tag, long bytes) {
    events.add(
        completed ? "complete" : "fail", json -> describeMessage(json, message, peer, tag, bytes));
  }

  @Override
  public void flush() {
    eventFile.flush();
    frameFile.flush();
  }

  @Override
  public void close() {
    events.close();
    frameFile.close();
  }

  private static TraceFile fileFor(String format, int rank, Settings settings) {
    return settings.get(Setting.TRACE_FORMAT).contains(format)
        ? new TraceFile(
            Path.of(settings.get(Setting.TRACE), "rank-" + rank + "." + format),
            settings.get(Setting.TRACE_LIMIT))
        : new TraceFile();
  }

  private void onFrame(Sighting frame) {
    if (frame.hasHeader()) {
      frag.wrap(frame.memory(), frame.offset());
    }
    capture.add(clock.getAsLong(), frame, frame.hasHeader() && frag.type().carriesFragment());
    addOnPath(
        frame.sent() ? "send" : "receive",
        frame.peer(),
        frame.rail(),
        json -> describeFrame(json, frame));
  }

  private void addRepair(
      String event, int peer, int rail, EventLog.Fields fragment, ResendCause cause) {
    addOnPath(
        event,
        peer,
        rail,
        json -> {
          fragment.writeTo(json);
          json.writeStringField("cause", word(cause));
        });
  }

  private void addOnPath(String event, int peer, int rail, EventLog.Fields fields) {
    events.add(
        event,
        json -> {
          json.writeNumberField("peer", peer);
          json.writeNumberField("rail", rail);
          fields.writeTo(json);
        });
  }

  private void describeRank(JsonGenerator json, long startNanos, Settings settings)
      throws IOException {
    json.writeNumberField("version", FORMAT_VERSION);
    json.writeNumberField("rank", self.rank());
    json.writeNumberField("ranks", self.size());
    json.writeNumberField("start_ns", startNanos);
    writeWords(json, "rails", rails.stream().map(Rail::name).toList());
    json.writeObjectFieldStart("settings");
    for (Setting<?> setting : Setting.all()) {
      json.writeStringField(setting.name(), settings.text(setting));
    }
    json.writeEndObject();
  }

  private void describeFrame(JsonGenerator json, Sighting frame) throws IOException {
    json.writeNumberField("bytes", frame.length());
    if (!frame.sent()) {
      json.writeStringField("verdict", word(frame.verdict()));
    }
    if (!frame.faults().isEmpty()) {
      writeWords(json, "faults", frame.faults());
    }
    if (!frame.hasHeader()) {
      return;
    }
    json.writeStringField("type", word(frag.type()));
    if (frag.type().carriesFragment()) {
      describeFragment(json, frag.transmission(), frag.vfrag(), frag.index());
    } else {
      json.writeNumberField("transmission", frag.transmission());
    }
    if (frag.type() == FrameType.ACK) {
      ack.wrap(frame.memory(), frame.offset());
      json.writeNumberField("cumulative", ack.cumulative());
      writeWords(
          json,
          "masks",
          IntStream.range(0, ack.maskCount()).mapToObj(i -> hex(ack.mask(i))).toList());
    }
  }

  private static void describeFragment(JsonGenerator json, long transmission, long vfrag, int index)
      throws IOException {
    json.writeNumberField("transmission", transmission);
    json.writeNumberField("vfrag", vfrag);
    json.writeNumberField("index", index);
  }

  private static void describeMessage(
      JsonGenerator json, long message, int peer, int tag, long bytes) throws IOException {
    json.writeNumberField("message", message);
    json.writeNumberField("peer", peer);
    json.writeNumberField("tag", tag);
    json.writeNumberField("bytes", bytes);
  }

  private static void writeWords(JsonGenerator json, String name, List<String> words)
      throws IOException {
    json.writeFieldName(name);
    json.writeArray(words.toArray(String[]::new), 0, words.size());
  }

  /** As text, since many readers of JSON round numbers beyond 53 bits. */
  private static String hex(long bits) {
    return "0x" + Long.toHexString(bits);
  }
}
