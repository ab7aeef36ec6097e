package mpi;

import io.drpml.MessageBuffer;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Spares a loop that names the same items in every call from wrapping them each time.
 *
 * <p>One wrapping is remembered, and weakly, so no buffer is kept alive. Only the garbage collector
 * makes room for another: a call with other items pays for one comparison, and the garbage of many
 * such calls brings the next collection.
 */
final class RepeatedItems {
  private final Role role;
  private volatile WeakReference<@Nullable Wrapping> remembered = new WeakReference<>(null);

  private record Wrapping(@Nullable Object buffer, int count, Datatype type, MessageBuffer items) {}

  RepeatedItems(Role role) {
    this.role = role;
  }

  /** As {@link Role#of}. Being freed is all that can happen to a committed datatype. */
  MessageBuffer of(@Nullable Object buffer, int count, Datatype type) {
    Wrapping known = remembered.get();
    if (known != null
        && known.buffer == buffer
        && known.count == count
        && known.type == type
        && !type.isNull()) {
      return known.items;
    }
    MessageBuffer items = role.of(buffer, count, type);
    if (known == null && items.bytes() > 0) {
      remembered = new WeakReference<>(new Wrapping(buffer, count, type, items));
    }
    return items;
  }
}
