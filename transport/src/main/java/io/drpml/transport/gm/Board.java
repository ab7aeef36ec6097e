package io.drpml.transport.gm;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A network interface, by the address that a port on it is bound to. */
public record Board(String name, InetAddress address, int mtu) {
  private static final int IPV4_UDP_HEADER_BYTES = 28;
  private static final int IPV6_UDP_HEADER_BYTES = 48;

  /** The interfaces that are up and have such an address, in the system's order. */
  public static List<Board> discover(Predicate<InetAddress> usable) throws SocketException {
    List<Board> boards = new ArrayList<>();
    for (NetworkInterface candidate :
        NetworkInterface.networkInterfaces()
            .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
            .toList()) {
      Optional<InetAddress> address = candidate.inetAddresses().filter(usable).findFirst();
      if (address.isPresent() && candidate.isUp()) {
        boards.add(new Board(candidate.getName(), address.get(), candidate.getMTU()));
      }
    }
    return boards;
  }

  /** The largest UDP payload that leaves in one packet. */
  int datagramBytes() {
    return mtu - (address instanceof Inet4Address ? IPV4_UDP_HEADER_BYTES : IPV6_UDP_HEADER_BYTES);
  }
}
