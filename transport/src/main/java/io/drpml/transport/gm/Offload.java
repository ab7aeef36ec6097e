package io.drpml.transport.gm;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import io.drpml.transport.RawMemory;
import java.nio.channels.DatagramChannel;
import net.openhft.chronicle.core.UnsafeMemory;

/** Linux's UDP segmentation offload, which moves many datagrams in one system call. */
final class Offload {
  private static final int SOL_UDP = 17;
  private static final int UDP_SEGMENT = 103;
  private static final int UDP_GRO = 104;

  private Offload() {}

  /** Makes the kernel cut each write into datagrams of this size; zero turns that off. */
  static boolean segmentWrites(DatagramChannel channel, int segmentBytes) {
    return set(channel, UDP_SEGMENT, segmentBytes);
  }

  /** Lets one read return several datagrams, end to end. */
  static void coalesceReads(DatagramChannel channel) {
    set(channel, UDP_GRO, 1);
  }

  private static boolean set(DatagramChannel channel, int option, int value) {
    if (!Platform.isLinux()) {
      return false;
    }
    int fd = UnsafeMemory.unsafeGetInt(channel, RawMemory.fieldOffset(channel.getClass(), "fdVal"));
    return LibC.INSTANCE.setsockopt(fd, SOL_UDP, option, new int[] {value}, Integer.BYTES) == 0;
  }

  interface LibC extends Library {
    LibC INSTANCE = Native.load(Platform.C_LIBRARY_NAME, LibC.class);

    int setsockopt(int fd, int level, int option, int[] value, int valueBytes);
  }
}
