package io.drpml.transport.socket;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import io.drpml.transport.Memory;
import io.drpml.transport.RawMemory;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SocketChannel;
import net.openhft.chronicle.core.UnsafeMemory;
import org.slf4j.LoggerFactory;

/** What Linux offers for sockets and the JDK does not. */
public final class Linux {
  public static final boolean AVAILABLE = link();

  private static final int SOL_TCP = 6;
  private static final int TCP_MAXSEG = 2;
  private static final int SOL_UDP = 17;
  private static final int UDP_SEGMENT = 103;
  private static final int UDP_GRO = 104;

  private Linux() {}

  /** JNA unpacks a library to load, which fails where the temporary directory is mounted noexec. */
  private static boolean link() {
    if (!Platform.isLinux() || !Platform.is64Bit()) {
      return false;
    }
    try {
      Native.register(Linux.class, Platform.C_LIBRARY_NAME);
      return true;
    } catch (LinkageError e) {
      LoggerFactory.getLogger(Linux.class)
          .warn(
              "GM runs without offload, and so slowly. To have it, point -Djna.tmpdir at a directory that allows execution. {}",
              e.toString());
      return false;
    }
  }

  public static int descriptorOf(NetworkChannel channel) {
    return UnsafeMemory.unsafeGetInt(channel, RawMemory.fieldOffset(channel.getClass(), "fdVal"));
  }

  /** Makes the kernel cut each write into datagrams of this size; zero turns that off. */
  public static boolean segmentWrites(DatagramChannel channel, int segmentBytes) {
    return set(channel, SOL_UDP, UDP_SEGMENT, segmentBytes);
  }

  /** Lets one read return several datagrams, end to end. */
  public static void coalesceReads(DatagramChannel channel) {
    set(channel, SOL_UDP, UDP_GRO, 1);
  }

  /** Before the connect, so that the other end is told and keeps to it too. */
  public static void limitSegments(SocketChannel channel, int segmentBytes) {
    set(channel, SOL_TCP, TCP_MAXSEG, segmentBytes);
  }

  /** Fills up to this many of the segments that the headers describe. Returns how many, or -1. */
  public static int readMany(int descriptor, Memory headers, int count) {
    return recvmmsg(descriptor, RawMemory.offsetOf(headers.buffer()), count, 0, 0);
  }

  private static boolean set(NetworkChannel channel, int level, int option, int value) {
    return AVAILABLE
        && setsockopt(descriptorOf(channel), level, option, new int[] {value}, Integer.BYTES) == 0;
  }

  private static native int setsockopt(
      int descriptor, int level, int option, int[] value, int valueBytes);

  private static native int recvmmsg(
      int descriptor, long headers, int count, int flags, long timeout);
}
