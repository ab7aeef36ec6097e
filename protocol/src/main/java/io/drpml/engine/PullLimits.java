package io.drpml.engine;

import io.drpml.Setting;
import io.drpml.Settings;

/**
 * How a receiver asks for large messages.
 *
 * @param burstBytes up to this, a message is granted whole and at once
 * @param pieceBytes above it, a message is pulled in pieces of this size
 * @param minPieceBytes a last piece smaller than this joins the one before
 * @param windowBytes how much may be pulled from one peer and not yet have come
 */
record PullLimits(long burstBytes, long pieceBytes, long minPieceBytes, long windowBytes) {
  static PullLimits of(Settings settings) {
    return new PullLimits(
        settings.get(Setting.RNDV_BURST_LIMIT),
        settings.get(Setting.RDMA_FRAG_SIZE),
        settings.get(Setting.MIN_FRAG_SIZE),
        settings.get(Setting.RDMA_WINDOW));
  }

  long nextPiece(long bytesLeft) {
    return bytesLeft <= pieceBytes || bytesLeft - pieceBytes < minPieceBytes
        ? bytesLeft
        : pieceBytes;
  }
}
