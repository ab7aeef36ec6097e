package mpi;

import static mpi.OnRanks.assertError;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.drpml.MessageBuffer;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;

class RepeatedItemsTest {
  private final RepeatedItems items = new RepeatedItems(Role.DATA);
  private final int[] numbers = {1, 2, 3, 4};

  @Test
  void namingTheSameItemsAgainAllocatesNextToNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    MessageBuffer[] wrapped = new MessageBuffer[10_000];
    items.of(numbers, 4, MPI.INT);

    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < wrapped.length; i++) {
      wrapped[i] = items.of(numbers, 4, MPI.INT);
    }

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(wrapped.length);
  }

  @Test
  void anotherBufferCountOrTypeIsWrappedAnewAndAFreedTypeIsRefused() {
    Datatype pair = RankTest.committed(Datatype.createContiguous(2, MPI.INT));

    assertThat(items.of(numbers, 2, pair).bytes()).isEqualTo(16);
    assertThat(items.of(numbers, 1, pair).bytes()).isEqualTo(8);
    assertThat(items.of(numbers, 2, MPI.INT).bytes()).isEqualTo(8);
    assertError(MPI.ERR_BUFFER, "cannot hold", () -> items.of(new int[3], 2, pair));
    pair.free();
    assertError(MPI.ERR_TYPE, "was freed", () -> items.of(numbers, 2, pair));
  }

  @Test
  void aBufferIsNotKeptAlive() {
    int[] buffer = new int[4];
    WeakReference<int[]> watched = new WeakReference<>(buffer);
    items.of(buffer, 4, MPI.INT);

    buffer = null;
    System.gc();

    assertThat(watched.get()).isNull();
  }
}
