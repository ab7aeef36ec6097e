package io.drpml.faultinject;

/**
 * How often a fault strikes, as a Gilbert-Elliott chain of a good and a bad state.
 *
 * @param toBad the chance, at each frame, of leaving the good state; likewise {@code toGood}
 * @param whenBad the share of frames hit in the bad state; likewise {@code whenGood}
 */
record Odds(double toBad, double toGood, double whenBad, double whenGood) {
  static final Odds ALWAYS = independent(1);

  static Odds independent(double rate) {
    return new Odds(0, 1, 0, rate);
  }

  /** The share of frames hit in the long run. */
  double rate() {
    return toBad == 0 ? whenGood : (toBad * whenBad + toGood * whenGood) / (toBad + toGood);
  }
}
