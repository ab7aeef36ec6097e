package io.drpml.transport.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;

/** A key that nothing can print. Everything made with it is an HMAC-SHA256. */
public final class Secret {
  public static final int SIGNATURE_BYTES = 32;

  private static final SecureRandom RANDOM = new SecureRandom();

  private final HashFunction hmac;

  public Secret(byte[] key) {

    hmac = Hashing.hmacSha256(key);
  }

  public static Secret random() {
    return new Secret(randomBytes(SIGNATURE_BYTES));
  }

  public static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  /** The purpose keeps a signature made for one use from passing in another. */
  public byte[] sign(String purpose, byte[] message) {
    return hmac.newHasher()
        .putString(purpose, UTF_8)
        .putByte((byte) 0)
        .putBytes(message)
        .hash()
        .asBytes();
  }

  public boolean verifies(String purpose, byte[] message, byte[] signature) {
    return MessageDigest.isEqual(sign(purpose, message), signature);
  }

  /** The number that frames between two ranks carry. */
  public long passFor(int rank, int peer) {
    ByteBuffer pair =
        ByteBuffer.allocate(2 * Integer.BYTES)
            .putInt(Math.min(rank, peer))
            .putInt(Math.max(rank, peer));
    return Longs.fromByteArray(sign("pass", pair.array()));
  }
}
