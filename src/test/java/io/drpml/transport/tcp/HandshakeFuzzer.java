package io.drpml.transport.tcp;

import static io.drpml.TestData.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.drpml.bootstrap.Cards;
import io.drpml.transport.LoopbackJob;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

/**
 * A handshake, at TCP or at start-up, passes exactly when it is what a holder of the secret sent.
 */
public final class HandshakeFuzzer {
  private HandshakeFuzzer() {}

  public static void fuzzerTestOneInput(FuzzedDataProvider input) throws IOException {
    boolean dialling = input.consumeBoolean();
    boolean sameRole = input.consumeBoolean();
    Proof own = new Proof(LoopbackJob.SECRET, dialling);
    Proof other = new Proof(LoopbackJob.SECRET, sameRole == dialling);
    assertThat(other.readChallenge(Trickle.of(bytesOf(own.challenge()), 100))).isTrue();
    Hello hello = new Hello(input.consumeInt(), input.consumeInt(), input.consumeLong());
    byte[] challenge = bytesOf(other.challenge());
    byte[] signed = bytesOf(other.sign(hello));
    byte[] sent = altered(com.google.common.primitives.Bytes.concat(challenge, signed), input);

    Optional<Hello> heard = hear(own, Trickle.of(sent, input.consumeInt(1, 80)));

    // The other's nonce is its own affair: changing it spoils only our answer.
    boolean genuine =
        !sameRole
            && sent.length >= challenge.length + signed.length
            && Arrays.equals(sent, 0, 8, challenge, 0, 8)
            && Arrays.equals(
                sent, challenge.length, challenge.length + signed.length, signed, 0, signed.length);
    assertThat(heard).isEqualTo(genuine ? Optional.of(hello) : Optional.empty());
    Cards.assertOnlyTheGenuineOpens(input.consumeString(20), text -> altered(text, input));
  }

  private static Optional<Hello> hear(Proof proof, Trickle socket) {
    try {
      Optional<Hello> hello = Optional.empty();
      while (hello.isEmpty()) {
        hello = proof.readChallenge(socket) ? proof.readHello(socket) : hello;
      }
      return hello;
    } catch (IOException refused) {
      return Optional.empty();
    }
  }

  private static byte[] altered(byte[] bytes, FuzzedDataProvider input) {
    byte[] copy =
        Arrays.copyOf(
            bytes, input.consumeBoolean() ? input.consumeInt(1, 2 * bytes.length) : bytes.length);
    for (int changes = input.consumeInt(0, 8); changes > 0; changes--) {
      copy[input.consumeInt(0, copy.length - 1)] ^= input.consumeByte();
    }
    return copy;
  }
}
