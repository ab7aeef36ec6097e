package io.drpml.reliability;

/**
 * One kind of room for unreceived messages, in both directions of a link. Limits count from the
 * start of the link and only rise, so an update that is lost, late or repeated does no harm.
 */
final class Credit {
  private final long room;
  private long used;
  private long peerLimit;
  private long taken;
  private long ownLimit;
  private long toldLimit;

  Credit(long start, long room) {
    this.room = room;
    used = start;
    taken = start;
    peerLimit = start + room;
    ownLimit = peerLimit;
    toldLimit = peerLimit;
  }

  boolean allows(long amount) {
    return amount <= peerLimit - used;
  }

  long left() {
    return peerLimit - used;
  }

  /** Returns whether the peer had the right to send this much. */
  boolean take(long amount) {
    taken += amount;
    return taken <= ownLimit;
  }

  void use(long amount) {
    used += amount;
  }

  void onPeerLimit(long limit) {
    peerLimit = Math.max(peerLimit, limit);
  }

  /** Returns whether so much is now free that the peer should hear of it. */
  boolean release(long amount) {
    ownLimit += amount;
    return ownLimit - toldLimit > room / 4;
  }

  long ownLimit() {
    return ownLimit;
  }

  void onTold() {
    toldLimit = ownLimit;
  }
}
