package io.drpml.collective;

/**
 * The tree by which reductions bracket the ranks. The first ranks pair off until a power of two of
 * <i>seats</i> is left, and then neighbouring seats combine, level by level.
 *
 * @param favoured the rank that takes its pair's seat even if it is the second of the pair
 */
record Bracket(int ranks, int favoured) {
  int seats() {
    return Integer.highestOneBit(ranks);
  }

  boolean isPaired(int rank) {
    return rank < 2 * pairs();
  }

  int seatOf(int rank) {
    return isPaired(rank) ? rank / 2 : rank - pairs();
  }

  int holderOf(int seat) {
    if (seat >= pairs()) {
      return seat + pairs();
    }
    return seat == favoured / 2 ? favoured : 2 * seat;
  }

  private int pairs() {
    return ranks - seats();
  }
}
