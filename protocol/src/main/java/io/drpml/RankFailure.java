package io.drpml;

/**
 * Word that another rank is lost. A rank that has closed its job has not failed.
 *
 * @param host where it ran; empty in a simulation
 * @param reason the sentence that operations with it now fail with
 */
public record RankFailure(int rank, String host, Sign sign, String reason) {
  /** What showed the failure. */
  public enum Sign {
    /** Its host says that nothing listens at its address. */
    GONE,
    /** Nothing has come from it. It may be running beyond a broken network. */
    SILENT,
    /** It is heard from, but acknowledges nothing. */
    DEAF,
    /** It has sent what no correct rank sends, or damage has passed a weak checksum. */
    CONFUSED
  }
}
