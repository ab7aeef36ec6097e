package io.drpml.bootstrap;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.transport.socket.Board;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterfacesTest {
  private static final List<Board> HOST =
      List.of(
          board("lo", "127.0.0.1", 8),
          board("docker0", "172.17.0.1", 16),
          board("nic0", "fe80::1", 64),
          board("nic0", "fd00::1", 64),
          board("nic0", "10.0.0.1", 24),
          board("fast0", "10.1.0.1", 16));

  @ParameterizedTest
  @CsvSource({
    "'', '', 10.0.0.1 10.1.0.1",
    "'', nic0, 10.1.0.1",
    "'', 10.0.0.0/8, fd00::1",
    "'', 'nic*, fast*', 172.17.0.1",
    "'fast*,docker0', '', 172.17.0.1 10.1.0.1",
    "fd00::/8, '', fd00::1",
    "10.0.0.0/8, 10.1.0.1, 10.0.0.1",
    "lo, '', 127.0.0.1"
  })
  void realInterfacesAreChosenUnlessTheSettingsSayOtherwise(
      String included, String excluded, String addresses) {
    Settings settings =
        Settings.defaults()
            .with(Setting.INTERFACES, included)
            .with(Setting.INTERFACES_EXCLUDED, excluded);

    assertThat(
            Interfaces.choose(HOST, settings).stream()
                .map(board -> InetAddresses.toAddrString(board.address()))
                .collect(joining(" ")))
        .isEqualTo(addresses);
  }

  @Test
  void aChoiceThatFitsNothingListsWhatThereIs() {
    assertThatThrownBy(
            () -> Interfaces.choose(HOST, Settings.defaults().with(Setting.INTERFACES, "ib0")))
        .hasMessageContaining("interfaces=ib0")
        .hasMessageContaining("fast0 10.1.0.1");
  }

  @Test
  void anInterfaceTriesItsOwnSubnetThenRoutedAddressesAndLeavesItsSiblingsTheirs() {
    List<Board> own = HOST.subList(4, 6);
    List<InetSocketAddress> published =
        Stream.of("192.168.0.9", "10.1.0.9", "fd00::9", "10.0.0.9")
            .map(host -> new InetSocketAddress(InetAddresses.forString(host), 1))
            .toList();

    assertThat(Routing.candidates(own.get(0), own, published))
        .containsExactly(published.get(3), published.get(0));
    assertThat(Routing.candidates(own.get(1), own, published))
        .containsExactly(published.get(1), published.get(0));
  }

  private static Board board(String name, String address, int prefixBits) {
    return new Board(name, InetAddresses.forString(address), prefixBits, 1500);
  }
}
