package io.drpml.faultinject.check;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/**
 * The bytes that each message is meant to have, which sender and receiver work out apart. They are
 * windows on one random block, so that checking costs a comparison and nothing else.
 */
public final class Payloads {
  /** How far apart two windows can start: two messages have the same bytes once in this many. */
  private static final int SPREAD_BYTES = 1 << 20;

  private final long seed;
  private final ByteBuffer block;

  public Payloads(long seed, int maxBytes) {
    this.seed = seed;
    block = ByteBuffer.allocateDirect(maxBytes + SPREAD_BYTES);
    SplittableRandom random = new SplittableRandom(seed);
    while (block.remaining() >= Long.BYTES) {
      block.putLong(random.nextLong());
    }
    block.clear();
  }

  /** A random stream that belongs to one message, for whatever else both ends must agree on. */
  public SplittableRandom randomFor(int source, int destination, long sequence) {
    return new SplittableRandom(
        Hashing.murmur3_128()
            .newHasher()
            .putLong(seed)
            .putInt(source)
            .putInt(destination)
            .putLong(sequence)
            .hash()
            .asLong());
  }

  /** Read-only. */
  public ByteBuffer of(int source, int destination, long sequence, int bytes) {
    int start = randomFor(source, destination, ~sequence).nextInt(SPREAD_BYTES);
    return block.slice(start, bytes).asReadOnlyBuffer();
  }
}
