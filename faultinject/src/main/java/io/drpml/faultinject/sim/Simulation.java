package io.drpml.faultinject.sim;

import static com.google.common.base.Preconditions.checkArgument;
import static io.drpml.transport.Transport.NEVER;

import com.google.common.math.LongMath;
import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.MessageBuffer;
import io.drpml.PathStatus;
import io.drpml.RankFailure;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.engine.Engine;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultInjector;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.FaultPlan;
import io.drpml.mechanism.Mechanisms;
import io.drpml.transport.Rail;
import io.drpml.wire.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Ranks with the production engine on a network in virtual time. One thread plays all of them: it
 * starts operations on any rank, and whenever it waits, time passes for all. The same settings and
 * calls give the same run. For blocking programs, see {@code SimulatedJob}.
 */
public final class Simulation {
  /** The job number in every simulated frame. */
  public static final long JOB = 0x6472706D6C73696DL;

  private static final Duration SETTLING_LIMIT = Duration.ofSeconds(10);

  private final Timeline timeline = new Timeline();
  private final List<Fabric> fabrics = new ArrayList<>();
  private final List<SimRank> ranks = new ArrayList<>();
  private final List<IntConsumer> crashListeners = new ArrayList<>();
  private long lastActionNanos;

  private Simulation(Builder builder) {
    builder.networks.forEach(network -> fabrics.add(new Fabric(timeline, network, fabrics.size())));
    for (Settings settings : builder.settings) {
      ranks.add(
          new SimRank(
              new Identity(JOB, ranks.size(), builder.settings.size()),
              settings,
              timeline,
              fabrics));
    }
  }

  public static Builder ofRanks(int size) {
    return new Builder(size);
  }

  public int size() {
    return ranks.size();
  }

  public Communicator world(int rank) {
    return ranks.get(rank).world();
  }

  /** Sends one message with tag 0, waits for both ends, and returns what was received. */
  public byte[] transfer(int source, int destination, byte[] data) {
    byte[] received = new byte[data.length];
    Request receive = world(destination).irecv(MessageBuffer.of(received), source, 0);
    world(source).send(MessageBuffer.of(data), destination, 0);
    return Arrays.copyOf(received, (int) receive.await().bytes());
  }

  // Time.

  public Duration now() {
    return Duration.ofNanos(nowNanos());
  }

  public long nowNanos() {
    return timeline.nowNanos();
  }

  public void runFor(Duration time) {
    runUntil(() -> false, time);
  }

  /** Returns whether the condition came true in time. */
  public boolean runUntil(BooleanSupplier condition, Duration limit) {
    return timeline.runUntil(condition, LongMath.saturatedAdd(nowNanos(), limit.toNanos()));
  }

  /**
   * Runs the action when {@link #nowNanos} gets there. It must not wait for anything. Since it may
   * end a wait, a program is not called deadlocked before it has run.
   */
  public void schedule(long nanos, Runnable action) {
    lastActionNanos = Math.max(lastActionNanos, nanos);
    timeline.schedule(nanos, action);
  }

  /** The same for a driver of programs, whose own actions are no part of the run's script. */
  public void scheduleChore(long nanos, Runnable action) {
    timeline.schedule(nanos, action);
  }

  /** The latest time that was given to {@link #schedule}. */
  public long lastActionNanos() {
    return lastActionNanos;
  }

  /** Whether no frame is on its way and no rank has a timer. */
  public boolean isAtRest() {
    return timeline.isEmpty();
  }

  // Links.

  public SimLink link(int source, int destination) {
    return link(source, destination, 0);
  }

  public SimLink link(int source, int destination, int rail) {
    return fabrics.get(rail).link(source, destination);
  }

  /** Drops all frames between the two, both ways and on every rail, until {@link #heal}. */
  public void partition(int one, int other) {
    for (Fabric fabric : fabrics) {
      fabric.link(one, other).always(Effect.DROP, frame -> true);
      fabric.link(other, one).always(Effect.DROP, frame -> true);
    }
  }

  /** Keeps all frames that go that way, until {@link #release}. */
  public void hold(int source, int destination) {
    fabrics.forEach(fabric -> fabric.link(source, destination).always(Effect.HOLD, frame -> true));
  }

  /** Ends all scripts on that way, and sends what they held. */
  public void release(int source, int destination) {
    fabrics.forEach(fabric -> fabric.link(source, destination).heal());
  }

  /** Replaces every rank's fault plan. */
  public void setFaults(FaultPlan plan) {
    plan.checkRanks(size());
    ranks.forEach(rank -> rank.injector().setPlan(plan));
  }

  /** Ends the fault plan and all scripted faults. */
  public void heal() {
    setFaults(FaultPlan.NONE);
    fabrics.forEach(fabric -> fabric.links().forEach(SimLink::heal));
  }

  /** Gives it the frames of all links but those that {@link #link} was asked for. */
  public void tap(Wiretap tap) {
    fabrics.forEach(fabric -> fabric.tap(tap));
  }

  // Ranks.

  /** Starts a rank of {@link Builder#buildUnstarted}. The builder's settings override these. */
  public void start(int rank, Settings defaults, Caller caller) {
    ranks.get(rank).start(defaults, caller);
    IntStream.range(0, size())
        .filter(other -> other != rank && ranks.get(other).isStarted())
        .findFirst()
        .ifPresent(other -> checkAgreed(rank, other));
  }

  private void checkAgreed(int rank, int other) {
    Mechanisms.checkAgreed(rank, settings(rank), other, settings(other));
  }

  /** Stops a rank, as SIGSTOP would. Frames for it wait. */
  public void pause(int rank) {
    ranks.get(rank).setPaused(true);
  }

  public void resume(int rank) {
    ranks.get(rank).setPaused(false);
  }

  public boolean isPaused(int rank) {
    return ranks.get(rank).isPaused();
  }

  /** Runs the action when the rank is next resumed. */
  public void afterPause(int rank, Runnable action) {
    ranks.get(rank).afterPause(action);
  }

  /** Kills a rank, as SIGKILL would: its host then refuses what is sent to it. */
  public void crash(int rank) {
    if (!hasCrashed(rank)) {
      ranks.get(rank).crash();
      fabrics.forEach(fabric -> fabric.remove(rank));
      crashListeners.forEach(listener -> listener.accept(rank));
    }
  }

  /** Also true of a program's rank whose main has returned. */
  public boolean hasCrashed(int rank) {
    return ranks.get(rank).hasCrashed();
  }

  public void onCrash(IntConsumer listener) {
    crashListeners.add(listener);
  }

  /** Starts to close a rank, which goes on while time passes. */
  public void beginClose(int rank) {
    engine(rank).beginClose();
    ranks.get(rank).wakeNow();
  }

  /** Closes a rank as {@code Job.close} does; afterwards it answers no one. */
  public void close(int rank) {
    beginClose(rank);
    ranks.get(rank).await(engine(rank).closed(), NEVER, false);
    ranks.get(rank).silence();
    engine(rank).checkNothingLost();
  }

  /** As {@code Job.failures}. */
  public List<RankFailure> failures(int rank) {
    return ranks.get(rank).locked(engine(rank)::failures);
  }

  /** As {@code Job.onFailure}. */
  public void onFailure(int rank, Consumer<RankFailure> listener) {
    ranks.get(rank).runLocked(() -> engine(rank).onFailure(listener));
  }

  // What has happened.

  public Engine engine(int rank) {
    return ranks.get(rank).engine();
  }

  public FaultInjector injector(int rank) {
    return ranks.get(rank).injector();
  }

  public Settings settings(int rank) {
    return ranks.get(rank).settings();
  }

  /** One for each rail. */
  public List<Network> networks() {
    return fabrics.stream().map(fabric -> fabric.network).toList();
  }

  public Counters counters(int rank) {
    return ranks.get(rank).isStarted()
        ? engine(rank).counters()
        : new Counters(new long[Counter.values().length]);
  }

  public List<PathStatus> paths(int rank) {
    return engine(rank).paths();
  }

  /** What the rank is waiting for. */
  public String describe(int rank) {
    return engine(rank).describe();
  }

  /** What the fault plan has done, on all links. */
  public FaultCount injected(FaultKind kind) {
    return ranks.stream()
        .map(rank -> rank.injector().count(kind))
        .reduce(FaultCount.NONE, FaultCount::plus);
  }

  /** Frames that ranks have put on the network, which those that a plan lost never were. */
  public long frames() {
    return fabrics.stream().mapToLong(Fabric::framesSent).sum();
  }

  /** Frames that a full switch port dropped. */
  public long queueDrops() {
    return fabrics.stream().mapToLong(Fabric::queueDrops).sum();
  }

  /** Of every frame that has arrived and its time. Equal runs have equal digests. */
  public long digest() {
    return fabrics.stream().mapToLong(Fabric::digest).reduce(0, (sum, next) -> 31 * sum + next);
  }

  public Activity activity() {
    return Activity.of(ranks, fabrics, nowNanos());
  }

  /** Lets the last ACKs arrive, then fails if any rank still holds a message or a pooled block. */
  public void assertNothingRetained() {
    if (!runUntil(() -> holders().findAny().isEmpty(), SETTLING_LIMIT)) {
      throw new AssertionError("Ranks " + holders().boxed().toList() + " still retain data");
    }
  }

  private IntStream holders() {
    return IntStream.range(0, size()).filter(rank -> !engine(rank).retainsNothing());
  }

  /** Starts from default settings on {@link Network#RACK}. */
  public static final class Builder {
    private final List<Settings> settings;
    private List<Network> networks = List.of(Network.RACK);

    private Builder(int size) {
      Identity.checkPlace(0, size);
      settings = new ArrayList<>(Collections.nCopies(size, Settings.defaults()));
    }

    /** Replaces all that was set before, on every rank. */
    public Builder settings(Settings all) {
      Collections.fill(settings, all);
      return this;
    }

    public Builder set(Setting<?> setting, Object value) {
      settings.replaceAll(old -> old.with(setting, value.toString()));
      return this;
    }

    public Builder setOnRank(int rank, Setting<?> setting, Object value) {
      settings.set(rank, settings.get(rank).with(setting, value.toString()));
      return this;
    }

    public Builder fragmentBytes(int bytes) {
      return set(Setting.FRAGMENT_BYTES, bytes);
    }

    public Builder faults(String plan) {
      return set(Setting.FAULTS, plan);
    }

    public Builder seed(long seed) {
      return set(Setting.SEED, seed);
    }

    public Builder network(Network newNetwork) {
      return rails(newNetwork);
    }

    /**
     * A rail on each network. Earlier ones are preferred, and traffic is striped over equal ones.
     */
    public Builder rails(Network... each) {
      checkArgument(
          each.length >= 1 && each.length <= Rail.MAX_RAILS,
          "a rank has from 1 to %s rails",
          Rail.MAX_RAILS);
      networks = List.of(each);
      return this;
    }

    public Simulation build() {
      Simulation sim = buildUnstarted();
      IntStream.range(1, sim.size()).forEach(rank -> sim.checkAgreed(rank, 0));
      sim.ranks.forEach(SimRank::start);
      return sim;
    }

    /** For a driver of programs, which {@linkplain #start starts} each rank when it joins. */
    public Simulation buildUnstarted() {
      return new Simulation(this);
    }
  }
}
