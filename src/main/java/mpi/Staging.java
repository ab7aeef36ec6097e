package mpi;

import com.google.common.math.LongMath;
import io.drpml.MessageBuffer;
import java.math.RoundingMode;
import java.nio.Buffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies what a call sends if the same call receives into the same memory. The standard forbids
 * such calls, but Open MPI copies every array, so there they work and programs make them.
 */
final class Staging {
  private Staging() {}

  static MessageBuffer ifShared(
      @Nullable Object sendbuf, @Nullable Object recvbuf, MessageBuffer data) {
    return areShared(sendbuf, recvbuf) ? copyOf(data) : data;
  }

  static List<MessageBuffer> ifShared(
      @Nullable Object sendbuf, @Nullable Object recvbuf, List<MessageBuffer> parts) {
    return areShared(sendbuf, recvbuf) ? parts.stream().map(Staging::copyOf).toList() : parts;
  }

  /** The copy is held in longs, since it may pass 2 GiB. */
  static MessageBuffer copyOf(MessageBuffer items) {
    long words = LongMath.divide(items.bytes(), Long.BYTES, RoundingMode.CEILING);
    MessageBuffer copy = MessageBuffer.of(new long[Math.toIntExact(words)]).slice(0, items.bytes());
    items.copyTo(copy);
    return copy;
  }

  private static boolean areShared(@Nullable Object sendbuf, @Nullable Object recvbuf) {
    return memoryOf(sendbuf) == memoryOf(recvbuf);
  }

  private static @Nullable Object memoryOf(@Nullable Object buffer) {
    return buffer instanceof Buffer view && view.hasArray() ? view.array() : buffer;
  }
}
