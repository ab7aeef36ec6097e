package io.drpml;

import static com.google.common.base.Preconditions.checkState;

import io.drpml.bootstrap.Interfaces;
import io.drpml.bootstrap.Listening;
import io.drpml.bootstrap.Placement;
import io.drpml.bootstrap.Roster;
import io.drpml.bootstrap.Signals;
import io.drpml.engine.Endpoint;
import io.drpml.engine.Engine;
import io.drpml.engine.Hosts;
import io.drpml.faultinject.FaultInjector;
import io.drpml.faultinject.FaultPlan;
import io.drpml.progress.ThreadedDriver;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.Rail;
import io.drpml.transport.Standby;
import io.drpml.transport.Transport;
import io.drpml.wire.Identity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A rank on real sockets: here the transports, the fault plan and the engine are put together. */
record RealMember(
    Communicator world,
    Settings settings,
    FaultInjector injector,
    String jobId,
    Hosts hosts,
    ThreadedDriver driver,
    long startNanos)
    implements Member {
  /** A launcher gives a process one place, which cannot be taken twice. */
  private static final AtomicBoolean PLACE_TAKEN = new AtomicBoolean();

  /** Takes the place that a launcher gave this process, once all other ranks have theirs. */
  static Member launched(Placement place, Settings settings) {
    int rank = place.rank();
    checkState(
        !PLACE_TAKEN.getAndSet(true),
        "Rank %s has joined this job before. A process joins once.",
        rank);
    Signals.handle(
        Signals.STATUS,
        () -> System.err.println("Rank " + rank + " waits for the others to join."));
    Listening sockets = new Listening(rank, settings);
    try {
      return start(
          rank, place.meet(sockets, settings), sockets, settings, UnaryOperator.identity());
    } catch (RuntimeException e) {
      sockets.close();
      throw e;
    }
  }

  /** All ranks of a job in this JVM. */
  static List<Member> local(int size, Settings settings, UnaryOperator<Transport> decorator) {
    Settings onLoopback = Interfaces.loopbackUnlessChosen(settings);
    List<Listening> sockets = new ArrayList<>();
    try {
      for (int rank = 0; rank < size; rank++) {
        sockets.add(new Listening(rank, onLoopback));
      }
      Roster roster = Roster.of(sockets);
      return IntStream.range(0, size)
          .mapToObj(rank -> start(rank, roster, sockets.get(rank), settings, decorator))
          .toList();
    } catch (RuntimeException e) {
      sockets.forEach(Listening::close);
      throw e;
    }
  }

  private static Member start(
      int rank,
      Roster roster,
      Listening sockets,
      Settings settings,
      UnaryOperator<Transport> decorator) {
    long startNanos = MonotonicClock.nowNanos();
    Identity self = roster.identityOf(rank);
    Hosts hosts = roster.hostsSeenFrom(rank);
    FaultPlan plan = FaultPlan.parse(settings.get(Setting.FAULTS)).checkRanks(self.size());
    FaultInjector injector = new FaultInjector(plan, settings.get(Setting.SEED), rank, startNanos);
    List<Rail> rails =
        sockets.toRails(rank, roster, injector::streamFilter).stream()
            .map(rail -> rail.through(decorator.apply(rail.transport())))
            .map(rail -> rail.tier() == 0 ? rail : rail.through(new Standby(rail.transport())))
            .toList();
    ThreadedDriver driver =
        ThreadedDriver.start(
            self, settings, injector.wrap(rails), hosts, roster.ranksOnMachineOf(rank));
    return new RealMember(
        Endpoint.world(driver.engine()),
        settings,
        injector,
        roster.jobId(),
        hosts,
        driver,
        startNanos);
  }

  @Override
  public Engine engine() {
    return driver.engine();
  }

  @Override
  public String hostOf(int rank) {
    return hosts.nameOf(rank);
  }

  @Override
  public Duration now() {
    return Duration.ofNanos(MonotonicClock.nowNanos() - startNanos);
  }

  @Override
  public void abort(int status) {
    System.exit(status);
  }

  @Override
  public void close() {
    driver.close();
  }
}
