package io.drpml.transport.socket;

import com.google.common.net.InetAddresses;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A network interface, by one of its addresses.
 *
 * @param prefixBits how many leading bits the addresses of its subnet share
 */
public record Board(String name, InetAddress address, int prefixBits, int mtu) {
  private static final int IPV4_UDP_HEADER_BYTES = 28;
  private static final int IPV6_UDP_HEADER_BYTES = 48;

  /** Every address of every interface that is up, in the system's order. */
  public static List<Board> discover() throws SocketException {
    List<Board> boards = new ArrayList<>();
    for (NetworkInterface candidate :
        NetworkInterface.networkInterfaces()
            .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
            .toList()) {
      if (candidate.isUp()) {
        for (InterfaceAddress each : candidate.getInterfaceAddresses()) {
          boards.add(
              new Board(
                  candidate.getName(),
                  each.getAddress(),
                  each.getNetworkPrefixLength(),
                  candidate.getMTU()));
        }
      }
    }
    return boards;
  }

  public static boolean sharePrefix(InetAddress one, InetAddress other, int bits) {
    int hostBits = Byte.SIZE * one.getAddress().length - bits;
    return one.getClass() == other.getClass()
        && InetAddresses.toBigInteger(one).xor(InetAddresses.toBigInteger(other)).bitLength()
            <= hostBits;
  }

  public boolean isOnSubnetOf(InetAddress other) {
    return sharePrefix(address, other, prefixBits);
  }

  /** The largest UDP payload that leaves in one packet. */
  public int datagramBytes() {
    return mtu - (address instanceof Inet4Address ? IPV4_UDP_HEADER_BYTES : IPV6_UDP_HEADER_BYTES);
  }
}
