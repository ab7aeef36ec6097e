package io.drpml.transport.tcp;

import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.transport.LoopbackJob;
import io.drpml.transport.TransportContract;
import io.drpml.transport.socket.Secret;
import io.drpml.transport.socket.Sockets;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TcpTransportTest extends TransportContract {

  @Override
  protected List<TcpTransport> open() throws IOException {
    return introduced(rank -> LoopbackJob.tcp());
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
    try (SocketChannel rankZero = dialRankOne()) {
      assertThat(greet(rankZero, LoopbackJob.SECRET, new Hello(0, 1, 0)))
          .isEqualTo(new Hello(1, 0, 0));
      rankZero.write(ByteBuffer.wrap(patterned(64)));
      awaitEnd(rankZero);
    }
    received.get(1).clear();

    send(0, 1, patterned(10));

    assertThat(receive(1, 1)).containsExactly(patterned(10));
  }

  @ParameterizedTest
  @CsvSource({"41, 0, 1, 9", "42, 0, 2, 9", "42, 7, 1, 9", "42, 1, 1, 9", "42, 0, 1, 1"})
  void aHelloOfAnotherJobOrRankOrAStragglerIsTurnedAway(
      byte key, int source, int destination, long attempt) throws IOException {
    send(0, 1, patterned(1));
    receive(1, 1);

    try (SocketChannel stranger = dialRankOne()) {
      assertThatThrownBy(
              () ->
                  greet(
                      stranger,
                      new Secret(new byte[] {key}),
                      new Hello(source, destination, attempt)))
          .isInstanceOf(EOFException.class);
    }

    send(0, 1, patterned(10));
    assertThat(receive(1, 1)).containsExactly(patterned(10));
  }

  @Test
  void aHelloThatWasSignedForAnEarlierChallengeIsTurnedAway() throws IOException {
    Proof earlier = new Proof(LoopbackJob.SECRET, true);
    try (SocketChannel first = dialRankOne();
        SocketChannel second = dialRankOne()) {
      while (!earlier.readChallenge(first)) {
        step(1);
      }

      second.write(new ByteBuffer[] {earlier.challenge(), earlier.sign(new Hello(0, 1, 1))});

      assertThat(awaitEnd(second)).isEqualTo(earlier.challenge().remaining());
    }
  }

  @Test
  void aHalfOpenConnectionGivesWayToANewOne() throws IOException {
    try (SocketChannel deaf = dialRankOne()) {
      greet(deaf, LoopbackJob.SECRET, new Hello(0, 1, 1));
      send(1, 0, patterned(5));
      step(1);

      ranks.get(1).route(0).renew(now() + 1_000_000_000);
      while (received.get(0).isEmpty()) {
        trySend(1, 0, patterned(10));
        step(1);
        step(0);
      }

      assertThat(received.get(0)).containsOnly(patterned(10));
    }
  }

  @Test
  void silentCallersHoldABoundedNumberOfSocketsAndKeepNoRankOut() throws IOException {
    List<SocketChannel> silent = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      silent.add(dialRankOne());
    }

    send(0, 1, patterned(10));

    assertThat(receive(1, 1)).containsExactly(patterned(10));
    for (SocketChannel oldest : silent.subList(0, 100)) {
      assertThat(oldest.read(ByteBuffer.allocate(100))).isPositive();
      assertThat(oldest.read(ByteBuffer.allocate(100))).isEqualTo(-1);
    }
    silent.forEach(Sockets::close);
  }

  private SocketChannel dialRankOne() throws IOException {
    SocketChannel channel = SocketChannel.open(((TcpTransport) ranks.get(1)).localAddress());
    channel.configureBlocking(false);
    return channel;
  }

  private Hello greet(SocketChannel channel, Secret secret, Hello hello) throws IOException {
    Proof proof = new Proof(secret, true);
    channel.write(proof.challenge());
    while (!proof.readChallenge(channel)) {
      step(1);
    }
    channel.write(proof.sign(hello));
    Optional<Hello> answer = Optional.empty();
    while (answer.isEmpty()) {
      step(1);
      answer = proof.readHello(channel);
    }
    return answer.get();
  }

  /** Returns how many bytes came before the close or the reset. */
  private int awaitEnd(SocketChannel channel) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(1000);
    try {
      while (channel.read(bytes) >= 0) {
        step(1);
      }
    } catch (SocketException reset) {
      assertThat(reset).hasMessageContaining("reset");
    }
    return bytes.position();
  }
}
