package io.drpml.engine;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Numbers for the sends that wait for a grant. Grants come exactly once, so reuse is safe. */
final class Handles {
  private final List<@Nullable SendOperation> byHandle = new ArrayList<>(0);
  private int[] free = {};
  private int freeCount;

  boolean isEmpty() {
    return freeCount == byHandle.size();
  }

  void add(SendOperation send) {
    if (freeCount == 0) {
      byHandle.add(send);
      send.handle = byHandle.size();
    } else {
      send.handle = free[--freeCount];
      byHandle.set(send.handle - 1, send);
    }
  }

  @Nullable SendOperation get(int handle) {
    return handle <= byHandle.size() ? byHandle.get(handle - 1) : null;
  }

  void remove(SendOperation send) {
    byHandle.set(send.handle - 1, null);
    free = Ints.ensureCapacity(free, freeCount + 1, freeCount);
    free[freeCount++] = send.handle;
  }

  List<SendOperation> all() {
    return byHandle.stream().filter(Objects::nonNull).toList();
  }
}
