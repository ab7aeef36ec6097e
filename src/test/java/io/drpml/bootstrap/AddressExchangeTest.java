package io.drpml.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.PeerFailedException;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.wire.Identity;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AddressExchangeTest {
  private static final InetSocketAddress ADDRESS =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 4000);
  private static final Settings IMPATIENT =
      Settings.defaults().with(Setting.STARTUP_TIMEOUT, "100ms");

  @TempDir Path directory;

  @Test
  void ranksThatNeverStartAreNamed() {
    assertThatThrownBy(() -> exchange(1, 1, 4, IMPATIENT))
        .isInstanceOf(PeerFailedException.class)
        .hasMessageStartingWith("Rank 1 waited 100ms, and 3 of 4 ranks did not join: 0, 2, 3.");
  }

  @Test
  void aCardOfAnotherJobIsNotSeen() {
    exchange(1, 0, 1, IMPATIENT);

    assertThatThrownBy(() -> exchange(2, 1, 2, IMPATIENT)).isInstanceOf(PeerFailedException.class);
  }

  @Test
  void ranksOnDifferentTransportsSaySo() {
    exchange(1, 0, 1, IMPATIENT.with(Setting.TRANSPORT, "tcp"));

    assertThatThrownBy(() -> exchange(1, 1, 2, IMPATIENT))
        .hasMessage("Rank 1 uses transport gm, but rank 0 uses tcp.");
  }

  @Test
  void aCardThatIsDamagedOrUnfinishedIsNotBelieved() {
    Card card = new Card("gm", ADDRESS);
    byte[] bytes = card.encode();
    assertThat(Card.decode(bytes)).contains(card);

    for (int i = 0; i < bytes.length; i++) {
      byte[] damaged = bytes.clone();
      damaged[i] ^= 1;
      assertThat(Card.decode(damaged)).isEmpty();
      assertThat(Card.decode(Arrays.copyOf(bytes, i))).isEmpty();
    }
  }

  private void exchange(long job, int rank, int size, Settings settings) {
    new AddressExchange(new Placement(new Identity(job, rank, size), directory), settings)
        .exchange(ADDRESS);
  }
}
