package io.drpml.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.VerifyException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  private final Memory memory = Memory.allocate(16);

  @ParameterizedTest
  @ValueSource(ints = {-1, 9, Integer.MAX_VALUE, Integer.MIN_VALUE})
  void noAccessReachesPastEitherEnd(int offset) {
    assertThatThrownBy(() -> memory.getLong(offset)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> memory.putLong(offset, 1))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> memory.zero(offset, 8)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> memory.put(offset, ByteBuffer.allocate(8)))
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> memory.view(offset, 8)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aReleasedBlockIsLentAgainAndCannotBeReleasedTwice() {
    BlockPool pool = new BlockPool();
    Block block = pool.take(100);
    pool.release(block);

    assertThatThrownBy(() -> pool.release(block)).isInstanceOf(VerifyException.class);
    assertThat(pool.take(128)).isSameAs(block);
    assertThat(pool.take(129).capacity()).isEqualTo(256);
  }
}
