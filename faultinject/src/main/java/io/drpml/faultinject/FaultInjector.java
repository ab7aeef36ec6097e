package io.drpml.faultinject;

import io.drpml.transport.Rail;
import io.drpml.transport.StreamFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Carries out a plan on all rails of one rank. Give each TCP transport its {@link #streamFilter},
 * then {@link #wrap} the rails. Like a transport, it is for one thread at a time.
 */
public final class FaultInjector {
  private final long seed;
  private final int rank;
  private final long startNanos;
  private final List<RailFaults> rails = new ArrayList<>();
  private final HeldFrames.Store store = new HeldFrames.Store();
  private List<String> railNames = List.of();
  private FaultPlan plan;

  /** The plan's times count from {@code startNanos}, on the clock that the transports are told. */
  public FaultInjector(FaultPlan plan, long seed, int rank, long startNanos) {
    this.plan = plan;
    this.seed = seed;
    this.rank = rank;
    this.startNanos = startNanos;
  }

  /** Applies the faults beneath the framing to the rail that will have this number. */
  public StreamFilter streamFilter(int rail) {
    RailFaults faults = rail(rail);
    return (peer, socket) -> new FaultyStream(socket, faults, peer);
  }

  /** Returns the rails to use in their place. Refuses a plan that does not fit them. */
  public List<Rail> wrap(List<Rail> plain) {
    railNames = plain.stream().map(Rail::name).toList();
    setPlan(plan);

    return IntStream.range(0, plain.size())
        .mapToObj(
            i ->
                plain.get(i).through(new FaultyTransport(plain.get(i).transport(), rail(i), store)))
        .toList();
  }

  /** Replaces the plan. Counts go on, and held frames leave at their time. */
  public void setPlan(FaultPlan newPlan) {
    plan = railNames.isEmpty() ? newPlan : newPlan.checkRails(railNames);
    for (int i = 0; i < railNames.size(); i++) {
      rail(i).follow(plan, railNames.get(i));
    }
  }

  /** Those that were wrapped, in order. */
  public List<String> railNames() {
    return railNames;
  }

  public FaultPlan plan() {
    return plan;
  }

  /** How many faults of any kind have struck. */
  public long applied() {
    return rails.stream().mapToLong(RailFaults::applied).sum();
  }

  /** The longest that any frame has been held back so far. */
  public long longestHoldNanos() {
    return store.longestHoldNanos;
  }

  /** On all rails, to all peers. */
  public FaultCount count(FaultKind kind) {
    return rails.stream().map(rail -> rail.count(kind)).reduce(FaultCount.NONE, FaultCount::plus);
  }

  public FaultCount count(FaultKind kind, int peer, int rail) {
    return rails.get(rail).count(kind, peer);
  }

  private RailFaults rail(int number) {
    while (rails.size() <= number) {
      rails.add(new RailFaults(seed, rank, rails.size(), startNanos));
    }
    return rails.get(number);
  }
}
