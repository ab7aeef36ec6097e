package io.drpml.faultinject.sim;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.drpml.Communicator;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.engine.Completion;
import io.drpml.engine.Driver;
import io.drpml.engine.Endpoint;
import io.drpml.engine.Engine;
import io.drpml.engine.Hosts;
import io.drpml.faultinject.FaultInjector;
import io.drpml.faultinject.FaultPlan;
import io.drpml.transport.Rail;
import io.drpml.wire.Identity;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drives one engine in virtual time. Until it is started, frames for it wait. */
final class SimRank extends Timeline.Event implements Driver {
  /**
   * A pass looks at every busy peer. Charging for that makes a crowded rank read frames in batches,
   * as a real one does, and so keeps the cost of simulating it in step with its traffic.
   */
  private static final long PASS_NANOS_PER_PEER = 200;

  private static final int FREE_PEERS = 16;

  private final List<Fabric> fabrics;
  private final Identity self;
  private final Timeline timeline;
  private final List<Rail> rails = new ArrayList<>();
  private final List<Runnable> afterPause = new ArrayList<>();
  private Caller caller;
  private Settings settings;
  private FaultInjector injector;
  private @Nullable Engine engine;
  private @Nullable Communicator world;
  private long busyUntilNanos;
  private boolean paused;
  private boolean crashed;
  private boolean silent;

  /** Rails on equal networks share a tier. */
  SimRank(Identity self, Settings settings, Timeline timeline, List<Fabric> fabrics) {
    this.self = self;
    this.settings = settings;
    this.timeline = timeline;
    this.fabrics = fabrics;
    List<Network> networks = fabrics.stream().map(fabric -> fabric.network).toList();
    for (Fabric fabric : fabrics) {
      rails.add(
          new Rail(
              "sim" + rails.size(),
              networks.indexOf(fabric.network),
              fabric.attach(this::wakeNow)));
    }
    caller = new StepwiseCaller(timeline, this);
    injector = newInjector(planOf(settings));
  }

  void start() {
    engine = new Engine(self, settings, injector.wrap(rails), Hosts.UNKNOWN, this);
    world = Endpoint.world(engine);
  }

  /** The settings that the rank was made with override the defaults. */
  void start(Settings defaults, Caller newCaller) {
    Settings given = settings;
    settings = defaults.withEnvironment(given.toEnvironment());
    if (!settings.text(Setting.FAULTS).equals(given.text(Setting.FAULTS))
        || !settings.text(Setting.SEED).equals(given.text(Setting.SEED))) {
      injector = newInjector(injector.plan().isEmpty() ? planOf(settings) : injector.plan());
    }
    caller = newCaller;
    start();
    wakeNow();
  }

  boolean isStarted() {
    return engine != null;
  }

  Engine engine() {
    checkStarted();
    return requireNonNull(engine);
  }

  Communicator world() {
    checkStarted();
    return requireNonNull(world);
  }

  Settings settings() {
    return settings;
  }

  FaultInjector injector() {
    return injector;
  }

  boolean isPaused() {
    return paused;
  }

  boolean hasCrashed() {
    return crashed;
  }

  void setPaused(boolean nowPaused) {
    paused = nowPaused;
    wakeNow();
    if (!paused) {
      afterPause.forEach(this::soon);
      afterPause.clear();
    }
  }

  void afterPause(Runnable action) {
    afterPause.add(action);
  }

  void crash() {
    crashed = true;
  }

  /** Its engine runs no more, though its program may. */
  void silence() {
    silent = true;
  }

  void wakeNow() {
    wakeBy(0);
  }

  @Override
  void run() {
    if (engine != null && !paused && !crashed && !silent) {
      engine.onWoken(timeline.nowNanos());
      engine.progress(timeline.nowNanos());
      int peers = 0;
      for (int i = 0; i < fabrics.size(); i++) {
        peers = Math.max(peers, fabrics.get(i).busyPeers(self.rank()));
      }
      busyUntilNanos = timeline.nowNanos() + PASS_NANOS_PER_PEER * Math.max(0, peers - FREE_PEERS);
      wakeBy(engine.nextDeadline());
    }
  }

  @Override
  public void enter() {
    caller.enter();
  }

  /** A pass that is due now finds the next deadline itself, which takes a look at every peer. */
  @Override
  public void exit() {
    if (!timeline.isDueBy(busyUntilNanos, this)) {
      wakeBy(engine().nextDeadline());
    }
  }

  @Override
  public void onQueued(int destination, long bytes) {
    wakeNow();
    caller.onQueued();
  }

  @Override
  public long timeOfDayNanos() {
    return timeline.nowNanos();
  }

  @Override
  public boolean isInBurst() {
    return false;
  }

  @Override
  public boolean isInterrupted() {
    return caller.isInterrupted();
  }

  @Override
  public void poll() {
    wakeNow();
    caller.poll();
  }

  @Override
  public boolean await(Completion goal, long timeoutNanos, boolean interruptibly) {
    exit();
    return caller.await(goal, timeoutNanos, interruptibly);
  }

  @Override
  public void callBack(Runnable task) {
    caller.callBack(task);
  }

  private void wakeBy(long deadline) {
    timeline.scheduleBy(Math.max(deadline, busyUntilNanos), this);
  }

  private FaultPlan planOf(Settings chosen) {
    return FaultPlan.parse(chosen.get(Setting.FAULTS))
        .checkRanks(self.size())
        .checkRails(rails.stream().map(Rail::name).toList());
  }

  private FaultInjector newInjector(FaultPlan plan) {
    return new FaultInjector(plan, settings.get(Setting.SEED), self.rank(), 0);
  }

  private void soon(Runnable action) {
    timeline.schedule(0, action);
  }

  private void checkStarted() {
    checkState(isStarted(), "Rank %s has not joined its job.", self.rank());
  }
}
