package io.drpml.faultinject.sim;

import static com.google.common.base.Preconditions.checkState;
import static io.drpml.transport.Transport.NEVER;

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
import java.time.Duration;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Drives one engine in virtual time. A wait on it runs the whole simulation. */
final class SimRank implements Driver {
  /** A wait with no time limit that takes this long will never end. */
  private static final Duration HORIZON = Duration.ofHours(1);

  final FaultInjector injector;
  final Engine engine;
  final Communicator world;

  private final Timeline timeline;
  private long wakeNanos = NEVER;
  private boolean paused;

  SimRank(
      Identity self,
      Settings settings,
      FaultPlan plan,
      Timeline timeline,
      List<Fabric> fabrics,
      IntUnaryOperator tiers) {
    this.timeline = timeline;
    injector = new FaultInjector(plan, settings.get(Setting.SEED), self.rank(), 0);
    List<Rail> rails =
        IntStream.range(0, fabrics.size())
            .mapToObj(
                i -> new Rail("sim" + i, tiers.applyAsInt(i), fabrics.get(i).attach(this::wakeNow)))
            .toList();
    engine = new Engine(self, settings, injector.wrap(rails), Hosts.UNKNOWN, this);
    world = Endpoint.world(engine);
  }

  void setPaused(boolean nowPaused) {
    paused = nowPaused;
    wakeNow();
  }

  void wakeNow() {
    wakeAt(timeline.nowNanos());
  }

  @Override
  public void enter() {}

  @Override
  public void exit() {
    wakeAt(engine.nextDeadline());
  }

  @Override
  public void onQueued(int destination, long bytes) {
    wakeNow();
  }

  @Override
  public boolean isInBurst() {
    return false;
  }

  @Override
  public boolean isInterrupted() {
    return false;
  }

  @Override
  public void poll() {
    wakeNow();
    timeline.runUntil(() -> false, timeline.nowNanos());
  }

  @Override
  public boolean await(Completion goal, long timeoutNanos, boolean interruptibly) {
    exit();
    boolean met =
        timeline.runUntil(
            goal::isDone, timeline.nowNanos() + Math.min(timeoutNanos, HORIZON.toNanos()));
    checkState(
        met || timeoutNanos <= HORIZON.toNanos(),
        "Rank %s still waits for %s after an hour",
        engine.rank(),
        goal);
    return met;
  }

  @Override
  public void callBack(Runnable task) {
    timeline.schedule(timeline.nowNanos(), task);
  }

  private void wakeAt(long deadline) {
    long nanos = Math.max(deadline, timeline.nowNanos());
    if (nanos < wakeNanos) {
      wakeNanos = nanos;
      timeline.schedule(nanos, this::wake);
    }
  }

  private void wake() {
    long nowNanos = timeline.nowNanos();
    if (nowNanos != wakeNanos) {
      return;
    }
    wakeNanos = NEVER;
    if (!paused) {
      engine.onWoken(nowNanos);
      engine.progress(nowNanos);
      wakeAt(engine.nextDeadline());
    }
  }
}
