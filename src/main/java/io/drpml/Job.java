package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.drpml.bootstrap.Placement;
import io.drpml.bootstrap.Signals;
import io.drpml.engine.Driver;
import io.drpml.engine.Engine;
import io.drpml.faultinject.FaultCount;
import io.drpml.faultinject.FaultInjector;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.FaultPlan;
import io.drpml.faultinject.program.SimProcess;
import io.drpml.transport.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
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

  private static volatile Consumer<Job> joinListener = job -> {};

  private final Member member;
  private final Engine engine;
  private final Driver driver;
  private volatile @Nullable Duration closeTime;

  private Job(Member member) {
    this.member = member;
    engine = member.engine();
    driver = engine.driver();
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
      return announce(new Job(SimulatedMember.join(simulated.get(), defaults)));
    }
    return joinIgnoringVariables(defaults.withEnvironment(System.getenv()));
  }

  /** For a program that has applied the {@code DRPML_*} settings itself, and changed some since. */
  public static Job joinIgnoringVariables(Settings settings) {
    Optional<Placement> launched = Placement.fromEnvironment(System.getenv());
    if (launched.isEmpty()) {
      return local(1, settings).get(0);
    }
    Job job = new Job(RealMember.launched(launched.get(), settings));
    Signals.handle(Signals.STATUS, () -> System.err.println(job.describe()));
    return announce(job);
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
    return RealMember.local(size, settings, decorator).stream().map(Job::new).toList();
  }

  /** All ranks of the job. */
  public Communicator world() {
    return member.world();
  }

  public Settings settings() {
    return member.settings();
  }

  /** The same on all ranks, and different in every launch. It is no secret. */
  public String id() {
    return member.jobId();
  }

  /** The time since this rank joined; in the simulator, virtual time. */
  public Duration now() {
    return member.now();
  }

  /** What {@link #now} was when {@link #close} was first called. */
  public Optional<Duration> closedAt() {
    return Optional.ofNullable(closeTime);
  }

  /** The name of the host that a rank of the world runs on. */
  public String hostOf(int rank) {
    checkArgument(
        rank >= 0 && rank < world().size(),
        "rank %s is out of range: it must be from 0 to %s",
        rank,
        world().size() - 1);
    return member.hostOf(rank);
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
    plan.checkRanks(world().size());
    driver.runLocked(() -> member.injector().setPlan(plan));
  }

  /** What the fault plan has done to the frames that this rank sent. */
  public FaultCount injected(FaultKind kind) {
    return driver.locked(() -> member.injector().count(kind));
  }

  /** The same, on one of its {@link #paths}. */
  public FaultCount injected(FaultKind kind, PathStatus path) {
    FaultInjector injector = member.injector();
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
    member.abort(status);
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
    closeTime = closedAt().orElseGet(this::now);
    member.close();
  }
}
