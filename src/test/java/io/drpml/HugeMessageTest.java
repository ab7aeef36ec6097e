package io.drpml;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class HugeMessageTest {
  private static final int SOURCE_BYTES = 1 << 20;
  private static final int BLOCKS = 4200;
  private static final int BLOCK_BYTES = SOURCE_BYTES - BLOCKS;

  /**
   * Needs no memory of its size: each block starts a byte after the last, so no two are alike, and
   * the receiver lays them over each other except for the last few, which lie beyond 4 GiB.
   */
  @Test
  void aMessageOfOverFourGibibytesArrivesRightInBoundedMemory() throws Exception {
    byte[] source = TestData.patterned(SOURCE_BYTES);
    int kept = 8;
    byte[] received = new byte[(1 + kept) * BLOCK_BYTES];
    Layout overlaid = Layout.hvector(BLOCKS - kept, BLOCK_BYTES, 0, Layout.BYTE);
    Layout into =
        Layout.struct(
            new int[] {1, kept * BLOCK_BYTES},
            new long[] {0, BLOCK_BYTES},
            List.of(overlaid, Layout.BYTE));
    assertThat(overlaid.size()).isGreaterThan(4L << 30);

    LocalJobs.run(
        2,
        Settings.defaults().with(Setting.FAULTS, "loss 0.1% corrupt 0.1%"),
        job -> {
          job.world().barrier();
          long before = memoryTaken();
          if (job.world().rank() == 0) {
            job.world()
                .send(
                    MessageBuffer.of(source)
                        .withLayout(Layout.hvector(BLOCKS, BLOCK_BYTES, 1, Layout.BYTE)),
                    1,
                    0);
            assertThat(job.counters().retransmitted()).isPositive();
          } else {
            assertThat(job.world().recv(MessageBuffer.of(received).withLayout(into), 0, 0).bytes())
                .isEqualTo((long) BLOCKS * BLOCK_BYTES);
          }
          assertThat(memoryTaken() - before).isLessThan(64 << 20);
        });

    for (int i = 1; i <= kept; i++) {
      int block = BLOCKS - kept - 1 + i;
      assertThat(
              Arrays.mismatch(
                  received,
                  i * BLOCK_BYTES,
                  (i + 1) * BLOCK_BYTES,
                  source,
                  block,
                  block + BLOCK_BYTES))
          .isEqualTo(-1);
    }
  }

  private static long memoryTaken() {
    long direct =
        ManagementFactory.getPlatformMXBeans(java.lang.management.BufferPoolMXBean.class).stream()
            .mapToLong(pool -> pool.getMemoryUsed())
            .sum();
    return direct
        + ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
  }
}
