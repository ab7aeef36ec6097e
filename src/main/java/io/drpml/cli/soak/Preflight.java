package io.drpml.cli.soak;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import io.drpml.Job;
import io.drpml.PathStatus;
import io.drpml.Setting;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Names the directed paths to this rank on which nothing arrives. Every rank greets every other at
 * the start, which also pings on every rail; traffic between a pair begins as soon as it has.
 */
final class Preflight {
  /** Once a greeting has come, each rail has had ten pings or more in this time. */
  private static final long RAIL_PATIENCE_NANOS = 2_000_000_000L;

  private final Job job;
  private final Members members;
  private final Ledger ledger;

  /** When each rank that is not yet judged was seen to have greeted, or -1. */
  private final Map<Integer, Long> open = new TreeMap<>();

  private final long patienceNanos;

  Preflight(Job job, Members members, Ledger ledger) {
    this.job = job;
    this.members = members;
    this.ledger = ledger;
    IntStream.range(0, job.world().size())
        .filter(other -> other != job.world().rank())
        .forEach(other -> open.put(other, -1L));
    patienceNanos = job.settings().get(Setting.PEER_TIMEOUT).toNanos();
  }

  void review(long nowNanos) {
    open.replaceAll((other, since) -> since < 0 && members.hasGreeted(other) ? nowNanos : since);
    Set<Integer> due =
        ImmutableSet.copyOf(
            Maps.filterEntries(
                    open,
                    entry ->
                        entry.getValue() < 0
                            ? members.isLost(entry.getKey()) || nowNanos >= patienceNanos
                            : nowNanos - entry.getValue() >= RAIL_PATIENCE_NANOS)
                .keySet());
    if (due.isEmpty()) {
      return;
    }
    for (PathStatus path : job.paths()) {
      if (due.contains(path.peer()) && path.framesReceived() == 0) {
        ledger.onPreflightFailed(path, "nothing arrives");
      } else if (due.contains(path.peer()) && !members.hasGreeted(path.peer())) {
        ledger.onPreflightFailed(path, "frames arrive, but no whole message");
      }
    }
    open.keySet().removeAll(due);
  }
}
