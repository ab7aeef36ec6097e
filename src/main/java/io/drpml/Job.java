package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.drpml.bootstrap.Interfaces;
import io.drpml.bootstrap.Listening;
import io.drpml.bootstrap.Placement;
import io.drpml.bootstrap.Roster;
import io.drpml.bootstrap.Signals;
import io.drpml.engine.Driver;
import io.drpml.engine.Endpoint;
import io.drpml.engine.Engine;
import io.drpml.engine.Hosts;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultInjector;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.FaultPlan;
import io.drpml.faultinject.program.SimProcess;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.progress.ThreadedDriver;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.Rail;
import io.drpml.transport.Transport;
import io.drpml.wire.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's membership of a job.
 *
 * <pre>{@code
 * try (Job job = Job.join()) {
 *   Communicator world = job.world();
 *   ...
 * }
 * }</pre>
 */
public final class Job implements AutoCloseable {
  /** A launcher gives a process one place, which cannot be taken twice. */
  private static final AtomicBoolean PLACE_TAKEN = new AtomicBoolean();

  private static volatile Consumer<Job> joinListener = job -> {};

  private final Settings settings;
  private final String id;
  private final Hosts hosts;

  private final Driver driver;
  private final Engine engine;
  private final Communicator world;
  private final FaultInjector injector;
  private final Supplier<Duration> clock;
  private final IntConsumer exit;
  private final Runnable leave;
  private volatile @Nullable Duration closeTime;

  private Job(SimProcess process, Settings defaults) {
    world = process.join(defaults);
    Simulation sim = process.simulation();
    settings = sim.settings(process.rank());
    id = "sim-" + settings.get(Setting.SEED);
    hosts = rank -> "sim";
    injector = sim.injector(process.rank());
    engine = sim.engine(process.rank());
    driver = engine.driver();
    clock = process::now;
    exit = process::abort;
    leave = process::close;
  }

  private Job(
      int rank,
      Roster roster,
      Listening sockets,
      Settings settings,
      UnaryOperator<Transport> decorator) {
    long startNanos = MonotonicClock.nowNanos();
    this.settings = settings;
    id = roster.jobId();
    hosts = roster.hostsSeenFrom(rank);
    Identity self = roster.identityOf(rank);
    FaultPlan plan = FaultPlan.parse(settings.get(Setting.FAULTS)).checkRanks(self.size());
    injector = new FaultInjector(plan, settings.get(Setting.SEED), rank, startNanos);
    List<Rail> rails =
        sockets.toRails(rank, roster, injector::streamFilter).stream()
            .map(rail -> rail.through(decorator.apply(rail.transport())))
            .toList();
    ThreadedDriver threaded =
        ThreadedDriver.start(
            self, settings, injector.wrap(rails), hosts, roster.ranksOnMachineOf(rank));
    driver = threaded;
    engine = threaded.engine();
    clock = () -> Duration.ofNanos(MonotonicClock.nowNanos() - startNanos);
    exit = System::exit;
    leave = threaded::close;
    world = Endpoint.world(engine);
  }

  /**
   * Joins the job that this process was started in, once all its ranks have. A process that no
   * launcher started is a job of one rank.
   */
  public static Job join() {
    return join(Settings.defaults());
  }

  /**
   * Like {@link #join()}. {@code DRPML_*} variables, and so {@code --set}, override the settings.
   */
  public static Job join(Settings defaults) {
    Optional<SimProcess> simulated = SimProcess.current();
    if (simulated.isPresent()) {
      return announce(new Job(simulated.get(), defaults));
    }
    return joinIgnoringVariables(defaults.withEnvironment(System.getenv()));
  }

  /** For a program that has applied the {@code DRPML_*} settings itself, and changed some since. */
  public static Job joinIgnoringVariables(Settings settings) {
    Optional<Placement> launched = Placement.fromEnvironment(System.getenv());
    if (launched.isEmpty()) {
      return local(1, settings).get(0);
    }
    int rank = launched.get().rank();
    checkState(
        !PLACE_TAKEN.getAndSet(true),
        "Rank %s has joined this job before. A process joins once.",
        rank);
    Signals.handle(
        Signals.STATUS,
        () -> System.err.println("Rank " + rank + " waits for the others to join."));
    Listening sockets = new Listening(rank, settings);
    try {
      Job job =
          new Job(
              rank,
              launched.get().meet(sockets, settings),
              sockets,
              settings,
              UnaryOperator.identity());
      Signals.handle(Signals.STATUS, () -> System.err.println(job.describe()));
      return announce(job);
    } catch (RuntimeException e) {
      sockets.close();
      throw e;
    }
  }

  /**
   * For a tool that wraps a program: the listener gets each launched or simulated rank of this JVM
   * as it joins. It replaces the one before.
   */
  public static void onJoin(Consumer<Job> listener) {
    joinListener = requireNonNull(listener, "listener");
  }

  private static Job announce(Job job) {
    joinListener.accept(job);
    return job;
  }

  /** Makes all ranks of a job in this JVM, on real loopback sockets. Each must be closed. */
  public static List<Job> local(int size, Settings settings) {
    return local(size, settings, UnaryOperator.identity());
  }

  /** The decorator goes between each rail's socket and its fault plan. */
  static List<Job> local(int size, Settings settings, UnaryOperator<Transport> decorator) {
    checkArgument(size > 0, "A job has at least 1 rank, not %s", size);
    Settings onLoopback = Interfaces.loopbackUnlessChosen(settings);
    List<Listening> sockets = new ArrayList<>();
    try {
      for (int rank = 0; rank < size; rank++) {
        sockets.add(new Listening(rank, onLoopback));
      }
      Roster roster = Roster.of(sockets);
      return IntStream.range(0, size)
          .mapToObj(rank -> new Job(rank, roster, sockets.get(rank), settings, decorator))
          .toList();
    } catch (RuntimeException e) {
      sockets.forEach(Listening::close);
      throw e;
    }
  }

  /** All ranks of the job. */
  public Communicator world() {
    return world;
  }

  public Settings settings() {
    return settings;
  }

  /** The same on all ranks, and different in every launch. It is no secret. */
  public String id() {
    return id;
  }

  /** The time since this rank joined; in the simulator, virtual time. */
  public Duration now() {
    return clock.get();
  }

  /** What {@link #now} was when {@link #close} was first called. */
  public Optional<Duration> closedAt() {
    return Optional.ofNullable(closeTime);
  }

  /** The name of the host that a rank of the world runs on. */
  public String hostOf(int rank) {
    checkArgument(
        rank >= 0 && rank < world.size(),
        "rank %s is out of range: it must be from 0 to %s",
        rank,
        world.size() - 1);
    return hosts.nameOf(rank);
  }

  public Counters counters() {
    return driver.locked(engine::counters);
  }

  /** The state and counts of each rail to each rank that this one has had to do with. */
  public List<PathStatus> paths() {
    return driver.locked(engine::paths);
  }

  /** Replaces the fault plan for what this rank sends. Its times still count from the join. */
  public void setFaults(FaultPlan plan) {
    plan.checkRanks(world.size());
    driver.runLocked(() -> injector.setPlan(plan));
  }

  /** What the fault plan has done to the frames that this rank sent. */
  public FaultCount injected(FaultKind kind) {
    return driver.locked(() -> injector.count(kind));
  }

  /** The same, on one of its {@link #paths}. */
  public FaultCount injected(FaultKind kind, PathStatus path) {
    return driver.locked(
        () -> injector.count(kind, path.peer(), injector.railNames().indexOf(path.rail())));
  }

  /**
   * The ranks known to have failed, in the order found. From the first call on, this rank keeps
   * watch on all others, and not only on those that an operation waits for.
   */
  public List<RankFailure> failures() {
    return driver.locked(engine::failures);
  }

  /**
   * Tells the listener once of each rank that fails or has failed, on a pool thread. It starts the
   * watch, as {@link #failures} does.
   */
  public void onFailure(Consumer<RankFailure> listener) {
    requireNonNull(listener, "listener");
    driver.runLocked(() -> engine.onFailure(listener));
  }

  /**
   * Says what this rank is waiting for: operations, unacknowledged vfrags, credit and the state of
   * its rails. A launched rank prints the same on SIGUSR1.
   */
  public String describe() {
    return driver.locked(engine::describe);
  }

  /**
   * Ends this process at once, with no leave-taking. Its launcher, or the others, see it fail. In
   * the simulator, it ends the whole run.
   */
  public void abort(int status) {
    exit.accept(status);
  }

  /**
   * Cancels receives that have no message, waits until all that was sent is delivered, and takes
   * leave of the peers. It does not wait for them to close.
   *
   * @throws PeerFailedException if a send was never acknowledged, or was waiting for a receive that
   *     never came
   */
  @Override
  public void close() {
    closeTime = closedAt().orElseGet(clock);
    leave.run();
  }
}
