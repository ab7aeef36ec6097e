package io.drpml.reliability;

import io.drpml.Counter;
import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import io.drpml.wire.FrameType;

/** The receiving half of a link: takes verified frames, and keeps what the next ACK will say. */
final class Receiver {
  final ReceiveWindow window;
  final AckSchedule acks = new AckSchedule();

  private final Port port;
  private long highest;
  private long highestReadNanos;
  private long highestUnreadNanos;
  private long lowestLate;
  private long countedInEpoch;

  Receiver(Port port, Inlet inlet) {
    this.port = port;
    window = new ReceiveWindow(port, inlet);
    highest = port.limits().counterStart();
  }

  void onFragment(long nowNanos, FragHeader fragment) {
    ReceiveWindow.Outcome outcome = window.onFragment(fragment);
    if (outcome == ReceiveWindow.Outcome.REFUSED) {
      port.tally().count(Counter.FRAMES_REFUSED);
      return;
    }
    countedInEpoch = port.receiveBudget.countSender(nowNanos, countedInEpoch);
    boolean duplicate = outcome == ReceiveWindow.Outcome.DUPLICATE;
    if (duplicate) {
      port.tally().count(Counter.DUPLICATES_RECEIVED);
    }
    boolean inSequence = onTransmission(nowNanos, fragment.transmission());
    if (!fragment.endsBurst()) {
      if (inSequence && !duplicate) {
        acks.onMidBurst(nowNanos);
      } else {
        acks.onGap(nowNanos);
      }
    } else if (duplicate || window.hasOpenVfrags() || fragment.type() == FrameType.FRAG) {
      acks.onSenderWaiting();
    } else {
      acks.onReplyLikely(nowNanos);
    }
  }

  boolean hasTakenFragments() {
    return countedInEpoch != 0;
  }

  void onPing(long nowNanos, long transmission) {
    onTransmission(nowNanos, transmission);
    acks.onSenderWaiting();
  }

  void describe(long nowNanos, AckHeader ack) {
    window.describe(ack);
    ack.setEcho(highest, lowestLate, Math.max(0, nowNanos - highestReadNanos), highestUnreadNanos);
    ack.setWindowBytes(port.receiveBudget.windowBytes());
  }

  void onAckSent(long nowNanos) {
    acks.onSent(nowNanos);
    lowestLate = 0;
  }

  /** Returns whether it directly follows the one before. */
  private boolean onTransmission(long nowNanos, long number) {
    boolean inSequence = number == highest + 1;
    if (number > highest) {
      highest = number;
      highestReadNanos = nowNanos;
      highestUnreadNanos = port.unreadNanos(nowNanos);
    } else if (number < highest) {
      lowestLate = lowestLate == 0 ? number : Math.min(lowestLate, number);
    }
    return inSequence;
  }
}
