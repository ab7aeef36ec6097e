package io.drpml.faultinject;

import io.drpml.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The part of a plan that concerns one rail of one rank. */
final class RailFaults {
  /** The golden ratio, which keeps the rails' seeds far from those of neighbouring runs. */
  private static final long SEED_STEP = 0x9E3779B97F4A7C15L;

  private final long seed;
  private final int rank;
  private final int number;
  private final List<@Nullable LinkFaults> links = new ArrayList<>();
  private List<Rule> rules = List.of();

  private long startNanos;
  private long ageNanos;

  /** With a start of {@link Transport#NEVER}, time counts from the first that it is told. */
  RailFaults(long seed, int rank, int number, long startNanos) {
    this.seed = seed + number * SEED_STEP;
    this.rank = rank;
    this.number = number;
    this.startNanos = startNanos;
  }

  void follow(FaultPlan plan, String railName) {
    rules =
        plan.rules().stream().filter(rule -> rule.selector().coversRail(number, railName)).toList();

    for (int peer = 0; peer < links.size(); peer++) {
      LinkFaults link = links.get(peer);
      if (link != null) {
        link.arm(rules, seed, rank, peer);
      }
    }
  }

  boolean isIdle() {
    return rules.isEmpty();
  }

  boolean sparesWrites(int peer) {
    return isIdle() || to(peer).onWrites.length == 0;
  }

  void onTime(long nowNanos) {
    startNanos = startNanos == Transport.NEVER ? nowNanos : startNanos;
    ageNanos = Math.max(ageNanos, nowNanos - startNanos);
  }

  long ageNanos() {
    return ageNanos;
  }

  LinkFaults to(int peer) {
    while (links.size() <= peer) {
      links.add(null);
    }
    LinkFaults link = links.get(peer);
    if (link == null) {
      link = new LinkFaults();
      link.arm(rules, seed, rank, peer);
      links.set(peer, link);
    }
    return link;
  }

  FaultCount count(FaultKind kind, int peer) {
    LinkFaults link = peer < links.size() ? links.get(peer) : null;
    return link == null ? FaultCount.NONE : link.count(kind);
  }

  FaultCount count(FaultKind kind) {
    return IntStream.range(0, links.size())
        .mapToObj(peer -> count(kind, peer))
        .reduce(FaultCount.NONE, FaultCount::plus);
  }

  long applied() {
    return links.stream().filter(Objects::nonNull).mapToLong(LinkFaults::applied).sum();
  }
}
