package io.drpml.engine;

import io.drpml.Quantities;
import io.drpml.RankFailure;
import io.drpml.Setting;
import io.drpml.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Ends the waits that unnoticed damage leaves. Under a weak checksum a tag can change, or an ACK
 * claim what was lost, and both ranks then answer each other's pings for ever. So there, only a
 * delivery counts as a sign that the job goes on.
 */
final class Standstill {
  private final Peers peers;
  private final String checksum;
  private final boolean watches;
  private final Duration timeout;
  private Map<Peer, Long> stillNanos = Map.of();
  private long deliveries;

  Standstill(Peers peers, Settings settings) {
    this.peers = peers;
    checksum = settings.get(Setting.CHECKSUM);
    watches = !checksum.equals(Setting.CHECKSUM.defaultText());
    timeout = settings.get(Setting.PEER_TIMEOUT);
  }

  /**
   * Fails each peer that has been waited for too long while the rank exchanged nothing with any.
   */
  void sweep(long sweepNanos, boolean anyWouldDo) {
    if (!watches) {
      return;
    }
    long before = deliveries;
    deliveries = peers.contacted().stream().mapToLong(peer -> peer.link.deliveries()).sum();
    Map<Peer, Long> earlier = deliveries == before ? stillNanos : Map.of();
    stillNanos = new HashMap<>();
    for (Peer peer : List.copyOf(peers.watched)) {
      long nanos = peer.isAwaited(anyWouldDo) ? earlier.getOrDefault(peer, 0L) + sweepNanos : 0;
      stillNanos.put(peer, nanos);
      // A peer that is simply silent has failed by now, with a better explanation.
      if (nanos > timeout.toNanos() + 2 * sweepNanos) {
        peer.fail(
            RankFailure.Sign.CONFUSED,
            "Rank %s has waited for %s for %s, and no data has moved. Damage may have passed checksum=%s."
                .formatted(peer.engine.rank(), peer.name(), Quantities.format(timeout), checksum),
            " If long waits are expected, raise peer.timeout.");
      }
    }
  }
}
