package io.drpml.engine;

import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Says what a rank is waiting for, in a bounded number of lines. */
final class Diagnosis {
  private static final int MAX_OPERATIONS = 8;
  private static final int MAX_PEERS = 16;

  private final StringBuilder text = new StringBuilder();
  private final long nowNanos;

  private Diagnosis(long nowNanos) {
    this.nowNanos = nowNanos;
  }

  static String ofRank(long nowNanos, int rank, Mailbox mailbox, List<Peer> contacted) {
    Diagnosis diagnosis = new Diagnosis(nowNanos);
    diagnosis.list(1, "unmatched", mailbox.posted(source -> true));
    List<Peer> notable =
        contacted.stream()
            .filter(peer -> peer.isAwaited() || peer.hasFailed() || peer.keptMessages > 0)
            .sorted(
                Comparator.comparing((Peer peer) -> -peer.silentNanos)
                    .thenComparing(peer -> peer.rank))
            .toList();
    for (Peer peer : Iterables.limit(notable, MAX_PEERS)) {
      diagnosis.line(1, "with " + peer.name() + (peer.hasFailed() ? ", which has failed" : ":"));
      if (!peer.hasFailed()) {
        diagnosis.describe(2, peer);
      }
    }
    diagnosis.more(1, notable.size() - MAX_PEERS, "ranks");
    return "Rank "
        + rank
        + (diagnosis.text.isEmpty() ? " waits for nothing." : " is waiting:" + diagnosis.text);
  }

  /** Each line starts with a line break. */
  static String ofPeer(long nowNanos, Peer peer) {
    Diagnosis diagnosis = new Diagnosis(nowNanos);
    diagnosis.describe(1, peer);
    return diagnosis.text.toString();
  }

  private void describe(int depth, Peer peer) {
    list(depth, "not yet matched or delivered", peer.outgoing.started());
    list(depth, "without credit", peer.outgoing.withoutCredit());
    list(depth, "matched, with data to come", peer.incoming.filling());
    if (peer.keptMessages > 0) {
      line(depth, "messages from it that no receive has asked for: " + peer.keptMessages);
    }
    peer.link.describe(nowNanos, line -> line(depth, line));
  }

  private void list(int depth, String state, Collection<? extends Operation> operations) {
    Iterables.limit(operations, MAX_OPERATIONS)
        .forEach(operation -> line(depth, state + ": " + operation));
    more(depth, operations.size() - MAX_OPERATIONS, state);
  }

  private void more(int depth, int count, String what) {
    if (count > 0) {
      line(depth, "and " + count + " more " + what);
    }
  }

  private void line(int depth, String line) {
    text.append('\n').append("  ".repeat(depth)).append(line);
  }
}
