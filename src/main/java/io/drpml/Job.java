package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.drpml.bootstrap.Interfaces;
import io.drpml.bootstrap.Listening;
import io.drpml.bootstrap.Placement;
import io.drpml.bootstrap.Roster;
import io.drpml.bootstrap.Signals;
import io.drpml.engine.Endpoint;
import io.drpml.engine.Engine;
import io.drpml.engine.Hosts;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultInjector;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.FaultPlan;
import io.drpml.progress.ThreadedDriver;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.Rail;
import io.drpml.transport.StreamFilter;
import io.drpml.transport.Transport;
import io.drpml.wire.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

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

  private final long startNanos = MonotonicClock.nowNanos();
  private final Settings settings;
  private final String id;
  private final Hosts hosts;
  private final List<String> railNames;
  private final ThreadedDriver driver;
  private final Engine engine;
  private final Communicator world;
  private final FaultInjector injector;

  private Job(
      int rank,
      Roster roster,
      Listening sockets,
      Settings settings,
      UnaryOperator<Transport> decorator) {
    this.settings = settings;
    id = roster.jobId();
    hosts = roster.hostsSeenFrom(rank);
    Identity self = roster.identityOf(rank);
    FaultPlan plan = FaultPlan.parse(settings.get(Setting.FAULTS)).checkRanks(self.size());
    injector = new FaultInjector(plan, settings.get(Setting.SEED), rank, startNanos);
    List<Rail> rails =
        sockets
            .toRails(
                rank, roster, plan.isEmpty() ? rail -> StreamFilter.NONE : injector::streamFilter)
            .stream()
            .map(rail -> rail.through(decorator.apply(rail.transport())))
            .toList();
    railNames = rails.stream().map(Rail::name).toList();
    List<Rail> faulty = injector.wrap(rails);
    driver =
        ThreadedDriver.start(
            self, settings, plan.isEmpty() ? rails : faulty, hosts, roster.ranksOnMachineOf(rank));
    engine = driver.engine();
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
    Settings settings = defaults.withEnvironment(System.getenv());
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
      return job;
    } catch (RuntimeException e) {
      sockets.close();
      throw e;
    }
  }

  /** Makes all ranks of a job in this JVM, on real loopback sockets. Each must be closed. */
  public static List<Job> local(int size, Settings settings) {
    return local(size, settings, UnaryOperator.identity());
  }

  /** The decorator goes between each rail's socket and its fault plan. */
  static List<Job> local(int size, Settings settings, UnaryOperator<Transport> decorator) {
    checkArgument(size > 0, "A job has at least 1 rank, not %s", size);
    List<Listening> sockets = new ArrayList<>();
    try {
      for (int rank = 0; rank < size; rank++) {
        sockets.add(new Listening(rank, Interfaces.loopbackUnlessChosen(settings)));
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

  /** The time since this rank joined. */
  public Duration now() {
    return Duration.ofNanos(MonotonicClock.nowNanos() - startNanos);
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

  /** What the fault plan has done to the frames that this rank sent. */
  public FaultCount injected(FaultKind kind) {
    return driver.locked(() -> injector.count(kind));
  }

  /** The same, on one of its {@link #paths}. */
  public FaultCount injected(FaultKind kind, PathStatus path) {
    return driver.locked(() -> injector.count(kind, path.peer(), railNames.indexOf(path.rail())));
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

  /** Ends this process at once, with no leave-taking. Its launcher, or the others, see it fail. */
  public void abort(int status) {
    System.exit(status);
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
    driver.close();
  }
}
