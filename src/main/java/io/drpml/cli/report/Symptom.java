package io.drpml.cli.report;

/**
 * Something wrong on one directed path between two ranks.
 *
 * @param rail empty if it concerns all
 * @param count damaged frames, lost fragments or outages
 * @param among the bytes received, the fragments sent, or the milliseconds of the longest outage
 * @param since zero if it is not known
 */
record Symptom(
    Kind kind,
    int sender,
    int receiver,
    String rail,
    long count,
    long among,
    long since,
    String detail) {
  /** The gravest first. */
  enum Kind {
    WRONG_MESSAGES,
    CUT_OFF,
    CORRUPTION,
    PREFLIGHT_FAILED,
    SILENT,
    OUTAGE,
    ABANDONED,
    LOSS;

    /** Whether nothing got through, for a while or for good. */
    boolean isBreak() {
      return this == CUT_OFF || this == PREFLIGHT_FAILED || this == SILENT || this == OUTAGE;
    }
  }

  /** This symptom, dated from another sign of the same break if that came earlier. */
  Symptom absorbing(Symptom lesser) {
    boolean earlier = lesser.kind != Kind.OUTAGE && lesser.since > 0 && lesser.since < since;
    return earlier
        ? new Symptom(kind, sender, receiver, rail, count, among, lesser.since, detail)
        : this;
  }
}
