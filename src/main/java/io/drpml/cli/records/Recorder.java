package io.drpml.cli.records;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import io.drpml.PathStatus;
import io.drpml.cli.records.Line.Event;
import io.drpml.cli.records.Sample.Injected;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Keeps one rank's records. Any thread may call it; a call waits for the file system.
 *
 * <p>Once open, it throws nothing. All that the file should hold is also in memory, so after a
 * failed write the file is left as it is until it can be replaced whole.
 */
public final class Recorder {
  private static final int MAX_TOTALS = 1024;
  private static final int MAX_PATHS = 48;
  private static final int MAX_DETAIL_CHARS = 400;

  /**
   * Paths are long lines: they are written for the first so many samples, then for one in so many.
   */
  private static final int PATHS_EVERY = 10;

  private static final int SAMPLES_BETWEEN_RETRIES = 10;

  /** A shorter wait between samples cannot have kept this rank unheard for a whole outage. */
  private static final long PAUSE_MILLIS = 2500;

  /** The first sample loads classes, which on a busy host takes seconds and is no pause. */
  private static final long WARM_UP_MILLIS = 5000;

  private final RankInfo writer;
  private final RecordFile file;
  private final Consumer<String> warn;
  private final String header;
  private final History totals = new History(MAX_TOTALS);
  private final History paths = new History(MAX_PATHS);
  private final Map<EventKey, String> events = new LinkedHashMap<>();
  private final Map<PathKey, PathWatch> watches = new LinkedHashMap<>();
  private final Set<Integer> finishedPeers = new HashSet<>();
  private Spells pauses = Spells.NONE;
  private long lastSampleTime;
  private String end = "";
  private long samples;
  private boolean behind;
  private boolean warned;

  private record PathKey(int peer, String rail) {}

  private record EventKey(Event.Kind kind, int sender, int receiver, String rail) {}

  private Recorder(RankInfo writer, RecordFile file, Consumer<String> warn) {
    this.writer = writer;
    this.file = file;
    this.warn = warn;
    this.header = RecordFormat.format(new Line.Header(RecordFormat.VERSION, writer));
  }

  /**
   * Creates the directory if need be, and this rank's file in it.
   *
   * @param warn is told, once, if a write fails
   * @throws IllegalArgumentException if the directory holds records or a report of another run
   */
  public static Recorder open(Path directory, RankInfo writer, Consumer<String> warn)
      throws IOException {
    Recorder recorder = new Recorder(writer, RecordFile.create(directory, writer), warn);
    recorder.append(recorder.header);
    return recorder;
  }

  /** To be called about once a second. */
  public synchronized void sample(Sample sample) {
    if (end.isEmpty()) {
      add(sample, samples < PATHS_EVERY || samples % PATHS_EVERY == 0);
      if (++samples % SAMPLES_BETWEEN_RETRIES == 0 && behind) {
        rewrite();
      }
    }
  }

  /** Records that a directed path failed its test; an empty rail means all of them. */
  public void preflightFailed(Instant time, int sender, int receiver, String rail, String why) {
    event(time, new EventKey(Event.Kind.PREFLIGHT_FAILED, sender, receiver, rail), why);
  }

  /** Records that a peer was given up because it was silent or gone. */
  public void peerLost(Instant time, int peer, String why) {
    event(time, new EventKey(Event.Kind.PEER_LOST, peer, writer.rank(), ""), why);
  }

  /** Records that a peer was given up which is heard, but acknowledges nothing. */
  public void peerUnreachable(Instant time, int peer, String why) {
    event(time, new EventKey(Event.Kind.UNACKNOWLEDGED, writer.rank(), peer, ""), why);
  }

  /** Nothing more is awaited from the peer, so its silence is no outage from now on. */
  public synchronized void peerFinished(int peer) {
    finishedPeers.add(peer);
  }

  /** Only the first from each peer is described. The samples count them all. */
  public void wrongMessage(Instant time, int peer, String what) {
    event(time, new EventKey(Event.Kind.WRONG_MESSAGE, peer, writer.rank(), ""), what);
  }

  /**
   * Ends the file; later calls of any method do nothing.
   *
   * @param last taken when this rank injects no more faults, as after closing the job: damage that
   *     it did later would be reported as natural
   * @param why may be empty
   */
  public synchronized void finish(Sample last, Ending ending, String why) {
    if (end.isEmpty()) {
      add(last, true);
      end = RecordFormat.format(new Line.End(last.time().toEpochMilli(), ending, shorten(why)));
      append(end);
      if (behind) {
        rewrite();
      }
    }
  }

  private synchronized void event(Instant time, EventKey key, String detail) {
    if (end.isEmpty() && !events.containsKey(key)) {
      String line =
          RecordFormat.format(
              new Event(
                  time.toEpochMilli(),
                  key.kind,
                  key.sender,
                  key.receiver,
                  key.rail,
                  shorten(detail)));
      events.put(key, line);
      append(line);
    }
  }

  private void add(Sample sample, boolean endsInterval) {
    long time = sample.time().toEpochMilli();
    if (samples > 0 && time - lastSampleTime >= (samples == 1 ? WARM_UP_MILLIS : PAUSE_MILLIS)) {
      pauses = pauses.extended(lastSampleTime, time - lastSampleTime).ended(PAUSE_MILLIS);
    }
    lastSampleTime = time;
    boolean news = watch(time, sample);
    if (endsInterval) {
      watches.values().forEach(PathWatch::endInterval);
    }
    if (endsInterval || news) {
      add(paths, new Line.Paths(time, watches.values().stream().map(PathWatch::row).toList()));
    }
    add(
        totals,
        new Line.Totals(
            time,
            sample.messages(),
            sample.bytes(),
            sample.wrong(),
            sample.paths().stream().mapToLong(PathStatus::checksumFailures).sum(),
            sample.paths().stream().mapToLong(PathStatus::retransmitted).sum(),
            sample.injected().stream().mapToLong(Injected::dropped).sum(),
            sample.injected().stream().mapToLong(Injected::corrupted).sum(),
            pauses,
            sample.resources()));
  }

  /** Returns whether any path has news. */
  private boolean watch(long time, Sample sample) {
    Map<PathKey, Injected> injected = new HashMap<>();
    sample.injected().forEach(each -> injected.put(new PathKey(each.peer(), each.rail()), each));
    Set<Integer> heard = new HashSet<>();
    for (PathStatus path : sample.paths()) {
      PathWatch watch = watches.get(new PathKey(path.peer(), path.rail()));
      if (watch != null && watch.hasHeardMore(path)) {
        heard.add(path.peer());
      }
    }
    boolean news = false;
    for (PathStatus path : sample.paths()) {
      PathKey key = new PathKey(path.peer(), path.rail());
      Injected faults = injected.getOrDefault(key, new Injected(key.peer, key.rail, 0, 0));
      news |=
          watches
              .computeIfAbsent(key, absent -> new PathWatch(time, path, faults))
              .take(
                  time, path, faults, !finishedPeers.contains(key.peer), heard.contains(key.peer));
    }
    return news;
  }

  private void add(History history, Line line) {
    String text = RecordFormat.format(line);
    if (history.add(text) && !behind) {
      rewrite();
    } else {
      append(text);
    }
  }

  private void append(String line) {
    try {
      if (!behind) {
        file.append(line);
      }
    } catch (IOException e) {
      fallBehind(e);
    }
  }

  private void rewrite() {
    try {
      file.replace(
          header
              + String.join("", Iterables.concat(events.values(), paths.lines(), totals.lines()))
              + end);
      behind = false;
    } catch (IOException e) {
      fallBehind(e);
    }
  }

  private void fallBehind(IOException cause) {
    behind = true;
    if (!warned) {
      warned = true;
      warn.accept(
          "cannot write %s (%s). The soak goes on, and the records catch up when they can"
              .formatted(file, cause.getMessage()));
    }
  }

  private static String shorten(String detail) {
    return Ascii.truncate(detail, MAX_DETAIL_CHARS, "...");
  }
}
