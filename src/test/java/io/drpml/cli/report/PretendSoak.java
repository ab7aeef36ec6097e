package io.drpml.cli.report;

import io.drpml.PathStatus;
import io.drpml.PathStatus.State;
import io.drpml.cli.records.Ending;
import io.drpml.cli.records.RankInfo;
import io.drpml.cli.records.Recorder;
import io.drpml.cli.records.Resources;
import io.drpml.cli.records.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Feeds real recorders with what a busy job would count, with faults of the test's choosing. */
public final class PretendSoak {
  public static final Instant START = Instant.parse("2026-03-05T14:00:00Z");
  public static final int FRAGMENTS_PER_SECOND = 10_000;

  /** One direction on one rail. The public fields are per second. */
  public static final class Wire {
    public long natural;
    public long injectedCorruptions;
    public long injectedDrops;
    public long resends = 20;
    public State state = State.ACTIVE;

    /** Frames do not arrive. */
    public boolean broken;

    /** The sender drops every frame on purpose. */
    public boolean partitioned;

    /** Only pings are sent. */
    public boolean idle;

    private long arrived;
    private long sent;
    private long resent;
    private long caught;
    private long corrupted;
    private long dropped;

    private void pass(int seconds) {
      long frames = (long) FRAGMENTS_PER_SECOND * seconds;
      sent += idle ? 0 : frames;
      arrived += broken || partitioned ? 0 : frames;
      dropped += partitioned ? frames : 0;
      resent += (resends + natural + injectedCorruptions + injectedDrops) * seconds;
      caught += (natural + injectedCorruptions) * seconds;
      corrupted += injectedCorruptions * seconds;
      dropped += injectedDrops * seconds;
    }
  }

  private final Path directory;
  private final List<String> rails;
  private final List<Recorder> recorders = new ArrayList<>();
  private final Wire[][][] wires;
  private final Set<Integer> dead = new HashSet<>();
  private final long[] clockErrors;
  private long seconds;
  public long wrong;

  public PretendSoak(Path directory, List<String> hosts, boolean injects, String... rails)
      throws IOException {
    this.directory = directory;
    this.rails = List.of(rails);
    int size = hosts.size();
    wires = new Wire[size][size][rails.length];
    clockErrors = new long[size];
    for (int rank = 0; rank < size; rank++) {
      RankInfo info = new RankInfo("run", rank, size, hosts.get(rank), "all pairs", injects);
      recorders.add(Recorder.open(directory, info, System.err::println));
      for (Wire[] toPeer : wires[rank]) {
        Arrays.setAll(toPeer, rail -> new Wire());
      }
    }
  }

  public static List<String> hosts(int hosts, int ranksEach) {
    return IntStream.range(0, hosts * ranksEach).mapToObj(rank -> "n" + rank / ranksEach).toList();
  }

  /** On the first rail. */
  public Wire wire(int sender, int receiver) {
    return wires[sender][receiver][0];
  }

  public Wire wire(int sender, int receiver, int rail) {
    return wires[sender][receiver][rail];
  }

  /** Breaks or mends all wires from and to a rank. */
  public PretendSoak unplug(int rank, boolean unplugged) {
    for (int other = 0; other < wires.length; other++) {
      wire(rank, other).broken = unplugged;
      wire(other, rank).broken = unplugged;
    }
    return this;
  }

  /** Stops a rank for a time: it takes no samples and sends nothing. */
  public PretendSoak pause(int rank, int samples) {
    kill(rank);
    Arrays.stream(wires[rank]).forEach(rails -> rails[0].broken = true);
    return run(samples);
  }

  public PretendSoak resume(int rank) {
    dead.remove(rank);
    Arrays.stream(wires[rank]).forEach(rails -> rails[0].broken = false);
    return this;
  }

  public Recorder recorder(int rank) {
    return recorders.get(rank);
  }

  public void kill(int rank) {
    dead.add(rank);
  }

  public void setClockAhead(int rank, long bySeconds) {
    clockErrors[rank] = bySeconds;
  }

  public Instant now() {
    return START.plusSeconds(seconds);
  }

  public PretendSoak run(int samples) {
    return run(samples, 1);
  }

  public PretendSoak run(int samples, int secondsApart) {
    for (int i = 0; i < samples; i++) {
      living().forEach(rank -> recorder(rank).sample(sample(rank)));
      seconds += secondsApart;
      Arrays.stream(wires)
          .flatMap(Arrays::stream)
          .flatMap(Arrays::stream)
          .forEach(w -> w.pass(secondsApart));
    }
    return this;
  }

  public PretendSoak finish() {
    living().forEach(rank -> recorder(rank).finish(sample(rank), Ending.FINISHED, ""));
    return this;
  }

  public Diagnosis verdict() throws IOException {
    return verdict(false);
  }

  public Diagnosis verdict(boolean ended) throws IOException {
    return Diagnosis.of(SoakLog.read(directory), Clock.fixed(now(), ZoneOffset.UTC), ended);
  }

  private IntStream living() {
    return IntStream.range(0, wires.length).filter(rank -> !dead.contains(rank));
  }

  private Sample sample(int rank) {
    List<PathStatus> paths = new ArrayList<>();
    List<Sample.Injected> injected = new ArrayList<>();
    long received = 0;
    for (int peer = 0; peer < wires.length; peer++) {
      for (int rail = 0; peer != rank && rail < rails.size(); rail++) {
        Wire out = wires[rank][peer][rail];
        Wire in = wires[peer][rank][rail];
        Duration roundTrip =
            Duration.ofNanos(
                40_000L
                    + 30_000L * ((rank / 16) ^ (peer / 16))
                    + 9_000L * ((rank * 31 + peer * 17) % 7));
        paths.add(
            new PathStatus(
                peer,
                rails.get(rail),
                out.state,
                out.sent,
                1000 * out.sent,
                out.resent,
                in.arrived,
                1000 * in.arrived,
                in.caught,
                roundTrip));
        injected.add(new Sample.Injected(peer, rails.get(rail), out.dropped, out.corrupted));
        received += in.sent;
      }
    }
    return new Sample(
        now().plusSeconds(clockErrors[rank]),
        received / 10,
        1000 * received,
        rank == 0 ? wrong : 0,
        new Resources(20_000_000 + seconds % 7 * 500_000, 150_000_000, 14, 22),
        paths,
        injected);
  }
}
