package io.drpml.reliability;

/** What has crossed one path, in both directions. */
final class PathCounts {
  long fragmentsSent;
  long bytesSent;

  /** Fragments that were found missing, and that the peer reported damaged. */
  long lost;

  long nacked;

  long framesReceived;
  long bytesReceived;
  long damagedReceived;

  long failures() {
    return lost + nacked;
  }
}
