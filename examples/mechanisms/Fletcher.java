import io.drpml.mechanism.Checksum;
import java.nio.ByteBuffer;

/** A checksum of one's own: {@code --set checksum=Fletcher}. See docs/mechanisms.md. */
public final class Fletcher implements Checksum {
  @Override
  public int of(ByteBuffer bytes) {
    int sum = 0;
    int sumOfSums = 0;
    while (bytes.hasRemaining()) {
      sum = (sum + Byte.toUnsignedInt(bytes.get())) % 255;
      sumOfSums = (sumOfSums + sum) % 255;
    }
    return sumOfSums << 8 | sum;
  }
}
