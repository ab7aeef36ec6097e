package io.drpml.reliability;

import static io.drpml.transport.Transport.NEVER;

import com.google.common.collect.ObjectArrays;
import io.drpml.Counter;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameHeader;
import io.drpml.wire.FrameType;

/** The receiving half of a link: takes verified frames, and decides when they are acknowledged. */
final class Receiver {
  final ReceiveWindow window;

  /** By the peer's rail, up to the highest heard. */
  Echo[] echoes;

  /** Of the rail heard last, which is the likeliest to work. */
  Echo latest;

  private final Port port;
  private boolean hasTakenFragments;

  Receiver(Port port, Inlet inlet) {
    this.port = port;
    window = new ReceiveWindow(port, inlet);
    latest = new Echo(port, 0);
    echoes = new Echo[] {latest};
  }

  void onFragment(long nowNanos, int rail, FragHeader frame) {
    Echo echo = echoOf(rail, frame);
    FragHeader fragment = frame.isSlice() ? echo.splice(frame) : frame;
    if (fragment == null) {
      return;
    }
    ReceiveWindow.Outcome outcome = window.onFragment(fragment);
    if (outcome == ReceiveWindow.Outcome.REFUSED) {
      port.tally().count(Counter.FRAMES_REFUSED);
      return;
    }
    hasTakenFragments = true;
    echo.countAsSender(nowNanos);
    if (outcome == ReceiveWindow.Outcome.DUPLICATE) {
      port.tally().count(Counter.DUPLICATES_RECEIVED);
      if (!echo.wasLast(fragment.transmission())) {
        port.tally().count(Counter.NEEDLESS_RESENDS_RECEIVED);
      }
    } else if (outcome == ReceiveWindow.Outcome.DISCARDED) {
      port.tally().count(Counter.DISCARDED_OUT_OF_ORDER);
    }
    boolean fresh = outcome == ReceiveWindow.Outcome.FRESH;
    boolean inSequence = echo.onTransmission(nowNanos, fragment.transmission());
    if (!fragment.endsBurst()) {
      if (inSequence && fresh) {
        echo.acks.onMidBurst(nowNanos);
      } else {
        echo.acks.onGap(nowNanos);
      }
    } else if (!fresh || window.hasOpenVfrags() || fragment.type() == FrameType.FRAG) {
      echo.acks.onSenderWaiting();
    } else {
      echo.acks.onReplyLikely(nowNanos);
    }
  }

  boolean hasTakenFragments() {
    return hasTakenFragments;
  }

  void onPing(long nowNanos, int rail, FrameHeader ping) {
    Echo echo = echoOf(rail, ping);
    echo.onTransmission(nowNanos, ping.transmission());
    echo.acks.onSenderWaiting();
  }

  long ackDeadline() {
    long deadline = NEVER;
    for (Echo echo : echoes) {
      deadline = Math.min(deadline, echo.acks.dueNanos());
    }
    return deadline;
  }

  Echo echoOf(int rail, FrameHeader frame) {
    if (frame.rail() != latest.peerRail) {
      for (int next = echoes.length; next <= frame.rail(); next++) {
        echoes = ObjectArrays.concat(echoes, new Echo(port, next));
      }
      latest = echoes[frame.rail()];
    }
    latest.ownRail = rail;
    return latest;
  }
}
