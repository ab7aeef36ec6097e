package io.drpml.transport.tcp;

import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.transport.TransportContract;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TcpTransportTest extends TransportContract {
  private static final long JOB = 42;

  @Override
  protected List<TcpTransport> open() throws IOException {
    return introduced(rank -> new TcpTransport(InetAddress.getLoopbackAddress(), JOB, rank));
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 100_000})
  void aFullSocketRefusesFramesAndThoseTakenArriveInOrder(int length) {
    send(0, 1, patterned(1));
    receive(1, 1);
    List<byte[]> taken = new ArrayList<>();
    for (int i = 0; trySend(0, 1, patterned(length + i % 7)); i++) {
      taken.add(patterned(length + i % 7));
    }

    List<byte[]> arrived = receive(1, taken.size());

    assertThat(Arrays.deepEquals(arrived.toArray(), taken.toArray())).isTrue();
  }

  @Test
  void damagedFramingEndsTheConnectionAndTheNextDialMendsIt() throws IOException {
    try (SocketChannel rankZero = dial(1)) {
      rankZero.write(new Hello(JOB, 0, 1, 0).encode());
      rankZero.write(ByteBuffer.wrap(patterned(64)));

      assertThat(readToEnd(rankZero, 1)).isEqualTo(bytesOf(new Hello(JOB, 1, 0, 0).encode()));
    }
    received.get(1).clear();

    send(0, 1, patterned(10));
    assertThat(receive(1, 1)).containsExactly(patterned(10));
  }

  @ParameterizedTest
  @CsvSource({"41, 0, 1, 9", "42, 0, 2, 9", "42, 7, 1, 9", "42, 0, 1, 1"})
  void aHelloOfAnotherJobOrRankOrAStragglerIsTurnedAway(
      long job, int source, int destination, long attempt) throws IOException {
    send(0, 1, patterned(1));
    receive(1, 1);

    try (SocketChannel stranger = dial(1)) {
      stranger.write(new Hello(job, source, destination, attempt).encode());
      assertThat(readToEnd(stranger, 1)).isEmpty();
    }

    send(0, 1, patterned(10));
    assertThat(receive(1, 1)).containsExactly(patterned(10));
  }

  private SocketChannel dial(int rank) throws IOException {
    SocketChannel channel = SocketChannel.open(((TcpTransport) ranks.get(rank)).localAddress());
    channel.configureBlocking(false);
    return channel;
  }

  private byte[] readToEnd(SocketChannel channel, int servedBy) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(1000);
    while (channel.read(bytes) >= 0) {
      step(servedBy);
    }
    return bytesOf(bytes.flip());
  }
}
