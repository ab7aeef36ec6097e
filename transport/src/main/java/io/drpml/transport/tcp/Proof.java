package io.drpml.transport.tcp;

import static com.google.common.primitives.Bytes.concat;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.drpml.transport.socket.Secret;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;
import java.util.Optional;

/**
 * One end's part in showing that both ends of a connection know the job's secret. Each sends a
 * random challenge, and later a {@link Hello} that is signed together with the other's challenge.
 */
final class Proof {
  private static final byte[] MAGIC = "drpml/1\n".getBytes(UTF_8);
  private static final int CHALLENGE_BYTES = MAGIC.length + 16;

  private final Secret secret;
  private final boolean dialling;
  private final byte[] ownChallenge =
      concat(MAGIC, Secret.randomBytes(CHALLENGE_BYTES - MAGIC.length));
  private final ByteBuffer otherChallenge = ByteBuffer.allocate(CHALLENGE_BYTES);
  private final ByteBuffer otherHello = ByteBuffer.allocate(Hello.BYTES + Secret.SIGNATURE_BYTES);

  Proof(Secret secret, boolean dialling) {
    this.secret = secret;
    this.dialling = dialling;
  }

  ByteBuffer challenge() {
    return ByteBuffer.wrap(ownChallenge.clone());
  }

  /** Returns whether all of it has come. */
  boolean readChallenge(ReadableByteChannel channel) throws IOException {
    boolean whole = fill(otherChallenge, channel);
    if (!startsWithMagic()) {
      throw new IOException("it does not speak drpml");
    }
    return whole;
  }

  /**
   * Whether all that has come is a sound challenge, as from a rank that then had no need to dial.
   */
  boolean stoppedAfterChallenge() {
    return !otherChallenge.hasRemaining() && startsWithMagic() && otherHello.position() == 0;
  }

  /** Follows the other's challenge. */
  ByteBuffer sign(Hello hello) {
    byte[] signature =
        secret.sign(purpose(dialling), concat(otherChallenge.array(), hello.encode()));
    return ByteBuffer.wrap(concat(hello.encode(), signature));
  }

  /** Empty until all of it has come. */
  Optional<Hello> readHello(ReadableByteChannel channel) throws IOException {
    if (!fill(otherHello, channel)) {
      return Optional.empty();
    }
    Hello hello = Hello.decode(otherHello);
    byte[] signature = Arrays.copyOfRange(otherHello.array(), Hello.BYTES, otherHello.capacity());
    if (!secret.verifies(purpose(!dialling), concat(ownChallenge, hello.encode()), signature)) {
      throw new IOException("it does not know the job's secret");
    }
    return Optional.of(hello);
  }

  private boolean startsWithMagic() {
    int length = Math.min(MAGIC.length, otherChallenge.position());
    return Arrays.equals(MAGIC, 0, length, otherChallenge.array(), 0, length);
  }

  private static String purpose(boolean ofDialler) {
    return ofDialler ? "dial" : "accept";
  }

  private static boolean fill(ByteBuffer part, ReadableByteChannel channel) throws IOException {
    if (part.hasRemaining() && channel.read(part) < 0) {
      throw new EOFException("it closed before its hello");
    }
    return !part.hasRemaining();
  }
}
