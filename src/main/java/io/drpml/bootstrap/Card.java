package io.drpml.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;

/** How to reach one rank: a line of text, {@code TRANSPORT HOST PORT CRC32C}. */
record Card(String transport, InetSocketAddress address) {
  /** Empty if the line is unfinished or damaged. */
  static Optional<Card> decode(byte[] bytes) {
    String line = new String(bytes, UTF_8);
    List<String> words = Splitter.on(' ').splitToList(line);
    if (words.size() != 4 || !line.equals(sealed(String.join(" ", words.subList(0, 3))))) {
      return Optional.empty();
    }
    InetAddress host = InetAddresses.forString(words.get(1));
    return Optional.of(
        new Card(words.get(0), new InetSocketAddress(host, Integer.parseInt(words.get(2)))));
  }

  byte[] encode() {
    return sealed(
            transport
                + " "
                + InetAddresses.toAddrString(address.getAddress())
                + " "
                + address.getPort())
        .getBytes(UTF_8);
  }

  private static String sealed(String text) {
    return text + " " + Hashing.crc32c().hashString(text, UTF_8) + "\n";
  }
}
