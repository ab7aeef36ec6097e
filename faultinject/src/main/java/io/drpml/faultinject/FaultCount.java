package io.drpml.faultinject;

/**
 * How one kind of fault has fared.
 *
 * @param chances how often a rule had to decide on it
 * @param expected how many faults the rules' rates make of those chances
 * @param applied how many there were
 */
public record FaultCount(long chances, double expected, long applied) {
  public static final FaultCount NONE = new FaultCount(0, 0, 0);

  public FaultCount plus(FaultCount other) {
    return new FaultCount(
        chances + other.chances, expected + other.expected, applied + other.applied);
  }

  public double requestedRate() {
    return expected / chances;
  }

  public double realisedRate() {
    return (double) applied / chances;
  }
}
