package io.drpml.reliability;

import io.drpml.wire.AckHeader;
import io.drpml.wire.FragHeader;
import org.jspecify.annotations.Nullable;

/** What has come from one of the peer's rails, and so what that rail's next ACK will say. */
final class Echo {
  final int peerRail;
  final AckSchedule acks = new AckSchedule();

  /** Our rail that its frames arrive on, and that its ACKs therefore leave by. */
  int ownRail;

  private final Port port;
  private @Nullable Splicer splicer;
  private long last;
  private long highest;
  private long highestReadNanos;
  private long highestUnreadNanos;
  private long lowestLate;
  private long countedInEpoch;

  Echo(Port port, int peerRail) {
    this.port = port;
    this.peerRail = peerRail;
    highest = port.limits().counterStart();
  }

  /** Returns the whole fragment, once there is one. */
  @Nullable FragHeader splice(FragHeader slice) {
    if (splicer == null) {
      splicer = new Splicer();
    }
    return splicer.add(slice);
  }

  void countAsSender(long nowNanos) {
    countedInEpoch = port.receiveBudgets[ownRail].countSender(nowNanos, countedInEpoch);
  }

  /** A copy that the network made has the number of the frame that it follows. */
  boolean wasLast(long number) {
    return number == last;
  }

  /** Returns whether it directly follows the one before. */
  boolean onTransmission(long nowNanos, long number) {
    boolean inSequence = number == highest + 1;
    last = number;
    if (number > highest) {
      highest = number;
      highestReadNanos = nowNanos;
      highestUnreadNanos = port.unreadNanos(nowNanos);
    } else if (number < highest) {
      lowestLate = lowestLate == 0 ? number : Math.min(lowestLate, number);
    }
    return inSequence;
  }

  void describe(long nowNanos, AckHeader ack) {
    ack.setEcho(highest, lowestLate, Math.max(0, nowNanos - highestReadNanos), highestUnreadNanos);
    ack.setWindowBytes(port.receiveBudgets[ownRail].windowBytes());
  }

  void onAckSent(long nowNanos) {
    acks.onSent(nowNanos);
    lowestLate = 0;
  }
}
