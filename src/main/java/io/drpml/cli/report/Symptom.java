package io.drpml.cli.report;

/**
 * Something wrong on one directed path between two ranks.
 *
 * @param rail empty if it concerns all
 * @param count damaged frames, or fragments sent again
 * @param among the bytes received, or the fragments sent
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
    ABANDONED,
    LOSS
  }
}
