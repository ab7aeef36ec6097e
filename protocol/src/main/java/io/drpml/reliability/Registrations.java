package io.drpml.reliability;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.drpml.Counter;
import io.drpml.MessageBuffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The port's own cursors over users' direct buffers, which let data be sent from where it lies
 * without moving the user's position. Programs send from the same buffers again and again, so a
 * cursor is kept; but only weakly, since it would keep the user's memory from being freed.
 */
final class Registrations {
  private static final int MAX_BUFFERS = 1024;

  private final Tally tally;
  private @Nullable LoadingCache<ByteBuffer, ByteBuffer> cursors;

  Registrations(Tally tally) {
    this.tally = tally;
  }

  /** Null if the data can only be packed. */
  @Nullable ByteBuffer cursorFor(MessageBuffer data) {
    ByteBuffer owner = data.directOwner();
    if (owner == null) {
      return null;
    }
    if (cursors == null) {
      cursors =
          CacheBuilder.newBuilder()
              .concurrencyLevel(1)
              .maximumSize(MAX_BUFFERS)
              .weakKeys()
              .weakValues()
              .build(CacheLoader.from(this::register));
    }
    return cursors.getUnchecked(owner);
  }

  private ByteBuffer register(ByteBuffer owner) {
    tally.count(Counter.BUFFERS_REGISTERED);
    return owner.duplicate();
  }
}
