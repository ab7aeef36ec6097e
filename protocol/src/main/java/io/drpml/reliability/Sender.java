package io.drpml.reliability;

import static io.drpml.transport.Transport.NEVER;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.drpml.PathStatus;
import io.drpml.PathStatus.State;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FrameHeader;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of a link: moves vfrags from the outbox, over its paths, until they are
 * delivered.
 */
final class Sender {
  /** Longer than the pause between two pings of a quiet peer. */
  private static final long AS_LATELY_NANOS = 250_000_000;

  final Outbox outbox;
  final Path[] paths;

  private final Port port;
  private final int peer;
  private final SendWindow window;

  /** Null when there is one path, and so no choice. */
  private final @Nullable Failover failover;

  Sender(Port port, int peer) {
    this.port = port;
    this.peer = peer;
    outbox = new Outbox(port);
    window = new SendWindow(port, outbox);
    paths = new Path[peer == port.rank ? 1 : port.railCount()];
    for (int rail = 0; rail < paths.length; rail++) {
      paths[rail] = new Path(port, rail, peer, window);
    }
    failover = paths.length == 1 ? null : new Failover(paths, port);
  }

  long deliveries() {
    return window.oldestId();
  }

  boolean isDrained() {
    return window.isEmpty() && outbox.isEmpty();
  }

  int undeliveredMessages() {
    return window.messages() + outbox.messages();
  }

  void afterQueuedBundles(Receipt receipt) {
    SendVfrag last = outbox.lastBundle() == null ? window.newest() : outbox.lastBundle();
    if (last == null) {
      receipt.onDelivered();
    } else {
      last.receipts.add(receipt);
    }
  }

  void ping() {
    for (Path path : paths) {
      path.ping();
    }
  }

  /** Returns false, and changes nothing, if the ACK claims something that was never sent. */
  boolean onAck(long nowNanos, AckHeader ack) {
    if (!wasSent(ack) || !window.covers(ack)) {
      return false;
    }
    window.onAck(ack);
    if (failover != null) {
      failover.onAck(ack.rail());
      for (int rail = 0; rail < paths.length && window.isEmpty(); rail++) {
        paths[rail].onAllDelivered();
      }
    }
    paths[ack.rail()].onAck(nowNanos, ack);
    return true;
  }

  boolean onNack(FrameHeader nack) {
    boolean wasSent = wasSent(nack);
    if (wasSent) {
      paths[nack.rail()].onNack(nack.transmission());
    }
    return wasSent;
  }

  void expireTimers(long nowNanos) {
    for (Path path : paths) {
      path.expireTimers(nowNanos);
    }
    if (nowNanos >= reviewDeadline()) {
      requireNonNull(failover).review(nowNanos);
    }
  }

  long timerDeadline() {
    long deadline = reviewDeadline();
    for (Path path : paths) {
      deadline = Math.min(deadline, path.timerDeadline());
    }
    return deadline;
  }

  /** When there is next something to send, if no ACK comes first. */
  long sendDeadline() {
    long deadline = NEVER;
    for (Path path : paths) {
      deadline = Math.min(deadline, path.sendDeadline());
    }
    return deadline;
  }

  /** Each path takes what it has room for, so only a backlog spreads beyond the first. */
  void send(long nowNanos) {
    for (Path path : paths) {
      if (nowNanos >= path.sendDeadline()) {
        path.send(nowNanos);
      }
    }
  }

  void onFlushed(long nowNanos) {
    for (Path path : paths) {
      path.onFlushed(nowNanos);
    }
  }

  /**
   * A refusal proves nothing at an address that was never the peer's, unless there is no other; nor
   * beside a path that worked as lately and is merely silent, as in the peer's pause.
   */
  boolean isRefused() {
    boolean all = true;
    long refusedAnswerNanos = -1;
    long otherAnswerNanos = -1;
    for (Path path : paths) {
      if (path.silence.route.isRefused()) {
        refusedAnswerNanos = Math.max(refusedAnswerNanos, path.silence.lastAnswerNanos());
      } else {
        otherAnswerNanos = Math.max(otherAnswerNanos, path.silence.lastAnswerNanos());
        all = false;
      }
    }
    return all
        || (refusedAnswerNanos >= 0
            && (otherAnswerNanos < 0 || otherAnswerNanos < refusedAnswerNanos - AS_LATELY_NANOS));
  }

  /** Rises whenever a fragment is acknowledged, and is negative while none is waited for. */
  long progress() {
    return window.isEmpty() ? -1 : window.progress();
  }

  /** Drops everything. No user's buffer is read after this. */
  void abandon() {
    window.clear();
    outbox.clear();
    Arrays.stream(paths).forEach(Path::abandon);
  }

  void trim() {
    for (Path path : paths) {
      path.trim();
    }
  }

  PathStatus statusOf(Path path, boolean failed) {
    PathCounts counts = path.counts;
    return new PathStatus(
        peer,
        port.rails.get(path.rail).name(),
        failed ? State.FAILED : stateOf(path),
        counts.fragmentsSent,
        counts.bytesSent,
        counts.failures(),
        counts.framesReceived,
        counts.bytesReceived,
        counts.damagedReceived,
        Duration.ofNanos(path.probes.answerNanos()));
  }

  void describe(long nowNanos, Consumer<String> lines) {
    if (!window.isEmpty()) {
      lines.accept(window.toString());
    }
    for (Path path : paths) {
      Silence silence = path.silence;
      String addresses = silence.route.addresses();
      lines.accept(
          "rail %s%s: %s, %s%s, %s"
              .formatted(
                  port.rails.get(path.rail).name(),
                  addresses.isEmpty() ? "" : " to " + addresses,
                  Ascii.toLowerCase(stateOf(path).name()),
                  silence.everAnswered()
                      ? "last answered "
                          + (nowNanos - silence.lastAnswerNanos()) / 1_000_000
                          + " ms ago"
                      : "never answered",
                  silence.route.isRefused() ? ", refused" : "",
                  path));
    }
  }

  private State stateOf(Path path) {
    if (path.probes.isSilent()) {
      return State.SILENT;
    }
    return failover == null ? State.ACTIVE : failover.stateOf(path.rail);
  }

  private boolean wasSent(FrameHeader answer) {
    return answer.rail() < paths.length && paths[answer.rail()].hasSent(answer.transmission());
  }

  private long reviewDeadline() {
    return failover == null || isDrained() ? NEVER : failover.deadline();
  }
}
