package io.drpml.faultinject.sim;

import static com.google.common.base.Preconditions.checkArgument;
import static io.drpml.transport.Transport.NEVER;

import io.drpml.Communicator;
import io.drpml.Counters;
import io.drpml.MessageBuffer;
import io.drpml.PathStatus;
import io.drpml.RankFailure;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.engine.Engine;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.FaultPlan;
import io.drpml.wire.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Ranks with the production engine on a network in virtual time. One thread plays all of them: it
 * starts operations on any rank, and whenever it waits, time passes for all. The same settings and
 * calls give the same run.
 */
public final class Simulation {
  /** The job number in every simulated frame. */
  public static final long JOB = 0x6472706D6C73696DL;

  private static final Duration SETTLING_LIMIT = Duration.ofSeconds(10);

  private final Timeline timeline = new Timeline();
  private final List<Fabric> fabrics;
  private final List<SimRank> ranks = new ArrayList<>();

  private Simulation(Builder builder) {
    fabrics = builder.networks.stream().map(network -> new Fabric(timeline, network)).toList();
    int size = builder.settings.size();
    for (int rank = 0; rank < size; rank++) {
      Settings settings = builder.settings.get(rank);
      FaultPlan plan = FaultPlan.parse(settings.get(Setting.FAULTS)).checkRanks(size);
      ranks.add(
          new SimRank(
              new Identity(JOB, rank, size),
              settings,
              plan,
              timeline,
              fabrics,
              rail -> builder.networks.indexOf(builder.networks.get(rail))));
    }
  }

  public static Builder ofRanks(int size) {
    return new Builder(size);
  }

  public Communicator world(int rank) {
    return ranks.get(rank).world;
  }

  public SimLink link(int source, int destination) {
    return link(source, destination, 0);
  }

  public SimLink link(int source, int destination, int rail) {
    return fabrics.get(rail).link(source, destination);
  }

  public Duration now() {
    return Duration.ofNanos(timeline.nowNanos());
  }

  public void runFor(Duration time) {
    runUntil(() -> false, time);
  }

  /** Returns whether the condition came true in time. */
  public boolean runUntil(BooleanSupplier condition, Duration limit) {
    return timeline.runUntil(condition, timeline.nowNanos() + limit.toNanos());
  }

  /** Whether no frame is on its way and no rank has a timer. */
  public boolean isAtRest() {
    return timeline.isEmpty();
  }

  /** Sends one message with tag 0, waits for both ends, and returns what was received. */
  public byte[] transfer(int source, int destination, byte[] data) {
    byte[] received = new byte[data.length];
    Request receive = world(destination).irecv(MessageBuffer.of(received), source, 0);
    world(source).send(MessageBuffer.of(data), destination, 0);
    return Arrays.copyOf(received, (int) receive.await().bytes());
  }

  /** Stops a rank's engine, as SIGSTOP would. Frames for it wait. */
  public void pause(int rank) {
    ranks.get(rank).setPaused(true);
  }

  /** Kills a rank, as SIGKILL would: its host then refuses what is sent to it. */
  public void crash(int rank) {
    pause(rank);
    fabrics.forEach(fabric -> fabric.refuseFramesFor(rank));
  }

  public void resume(int rank) {
    ranks.get(rank).setPaused(false);
  }

  /** Ends the fault plan and all scripted faults. */
  public void heal() {
    ranks.forEach(rank -> rank.injector.setPlan(FaultPlan.NONE));
    fabrics.forEach(fabric -> fabric.links().forEach(SimLink::heal));
  }

  /** Starts to close a rank, which goes on while time passes. */
  public void beginClose(int rank) {
    ranks.get(rank).engine.beginClose();
    ranks.get(rank).wakeNow();
  }

  /** Closes a rank as {@code Job.close} does; afterwards it answers no one. */
  public void close(int rank) {
    SimRank closing = ranks.get(rank);
    beginClose(rank);
    closing.await(closing.engine.closed(), NEVER, false);
    pause(rank);
    closing.engine.checkNothingLost();
  }

  public Counters counters(int rank) {
    return ranks.get(rank).engine.counters();
  }

  public List<PathStatus> paths(int rank) {
    return ranks.get(rank).engine.paths();
  }

  /** As {@code Job.failures}. */
  public List<RankFailure> failures(int rank) {
    return ranks.get(rank).locked(ranks.get(rank).engine::failures);
  }

  /** As {@code Job.onFailure}. */
  public void onFailure(int rank, Consumer<RankFailure> listener) {
    ranks.get(rank).runLocked(() -> ranks.get(rank).engine.onFailure(listener));
  }

  /** What the rank is waiting for. */
  public String describe(int rank) {
    return ranks.get(rank).engine.describe();
  }

  /** What the fault plan has done, on all links. */
  public FaultCount injected(FaultKind kind) {
    return ranks.stream()
        .map(rank -> rank.injector.count(kind))
        .reduce(FaultCount.NONE, FaultCount::plus);
  }

  /** Frames that a full switch port dropped. */
  public long queueDrops() {
    return fabrics.stream().mapToLong(Fabric::queueDrops).sum();
  }

  /** Lets the last ACKs arrive, then fails if any rank still holds a message or a pooled block. */
  public void assertNothingRetained() {
    if (!runUntil(
        () -> ranks.stream().allMatch(rank -> rank.engine.retainsNothing()), SETTLING_LIMIT)) {
      List<Integer> holders =
          ranks.stream()
              .map(rank -> rank.engine)
              .filter(engine -> !engine.retainsNothing())
              .map(Engine::rank)
              .toList();
      throw new AssertionError("Ranks " + holders + " still retain data");
    }
  }

  /** Starts from default settings on {@link Network#RACK}. */
  public static final class Builder {
    private final List<Settings> settings;
    private List<Network> networks = List.of(Network.RACK);

    private Builder(int size) {
      checkArgument(size > 0, "size %s is not positive", size);
      settings = new ArrayList<>(Collections.nCopies(size, Settings.defaults()));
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
      networks = List.of(each);
      return this;
    }

    public Simulation build() {
      return new Simulation(this);
    }
  }
}
