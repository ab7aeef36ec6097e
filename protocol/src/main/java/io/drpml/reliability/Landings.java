package io.drpml.reliability;

import org.jspecify.annotations.Nullable;

/** The ranges granted on a link and not yet filled. They fill in the order granted. */
final class Landings {
  private @Nullable Landing first;
  private @Nullable Landing last;
  private long nextPosition;

  Landings(long firstPosition) {
    nextPosition = firstPosition;
  }

  void add(Landing landing) {
    landing.position = nextPosition;
    nextPosition += landing.bytes;
    if (last == null) {
      first = landing;
    } else {
      last.next = landing;
    }
    last = landing;
  }

  /** The landing that holds the whole range, if there is one. */
  @Nullable Landing find(long position, int bytes) {
    Landing landing = first;
    while (landing != null && position - landing.position >= landing.bytes) {
      landing = landing.next;
    }
    boolean fits =
        landing != null
            && position >= landing.position
            && bytes <= landing.bytes - (position - landing.position);
    return fits ? landing : null;
  }

  /** Returns false if the range is not the next one, which no correct sender brings about. */
  boolean onFilled(long position, int bytes) {
    Landing landing = first;
    if (landing == null || position != landing.position + landing.landedBytes) {
      return false;
    }
    landing.landedBytes += bytes;
    if (landing.landedBytes == landing.bytes) {
      first = landing.next;
      last = first == null ? null : last;
      landing.onLanded(landing.bytes);
    }
    return true;
  }

  void clear() {
    first = null;
    last = null;
  }
}
