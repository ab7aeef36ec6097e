package io.drpml.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;

/**
 * What a rank tells the others at the start. As text it has no space and no equals sign, which PMI
 * cannot carry.
 *
 * @param nonce random, so that a rank knows its card from one of an earlier launch
 * @param terms the values of the settings that all ranks must share
 */
record Card(
    String nonce, Whereabouts whereabouts, List<String> terms, List<Card.Address> addresses) {
  /** Where one of its rails listens. */
  record Address(String transport, InetSocketAddress socket) {}

  /** Takes only what {@link #encode} gave, which a seal or the scheduler vouches for. */
  static Card decode(String text) {
    List<List<String>> groups =
        Splitter.on('/')
            .splitToStream(text)
            .map(
                group ->
                    Splitter.on(',')
                        .splitToStream(group)
                        .map(word -> URLDecoder.decode(word, UTF_8))
                        .toList())
            .toList();
    List<String> head = groups.get(0);
    return new Card(
        head.get(0),
        new Whereabouts(head.get(1), head.get(2), head.get(3), Long.parseLong(head.get(4))),
        groups.get(1),
        groups.stream()
            .skip(2)
            .map(
                words ->
                    new Address(
                        words.get(0),
                        new InetSocketAddress(
                            InetAddresses.forString(words.get(1)), Integer.parseInt(words.get(2)))))
            .toList());
  }

  String encode() {
    List<List<?>> groups = new ArrayList<>();
    groups.add(
        List.of(
            nonce,
            whereabouts.host(),
            whereabouts.machine(),
            whereabouts.pidSpace(),
            whereabouts.pid()));
    groups.add(terms);
    for (Address address : addresses) {
      // An IPv6 scope names an interface of this host, and means nothing on another.
      String host = InetAddresses.toAddrString(address.socket().getAddress()).replaceAll("%.*", "");
      groups.add(List.of(address.transport(), host, address.socket().getPort()));
    }
    return groups.stream()
        .map(
            group ->
                group.stream()
                    .map(word -> URLEncoder.encode(word.toString(), UTF_8))
                    .collect(joining(",")))
        .collect(joining("/"));
  }
}
