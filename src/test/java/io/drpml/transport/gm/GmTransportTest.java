package io.drpml.transport.gm;

import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import io.drpml.transport.LoopbackJob;
import io.drpml.transport.TransportContract;
import io.drpml.transport.socket.Readiness;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

class GmTransportTest {
  private abstract static class Contract extends TransportContract {
    private final GmOptions options;

    Contract(int segmentBytes, boolean offload) {
      options = new GmOptions(1, 28_000, 2048, segmentBytes, 1 << 20, 16, 8, offload);
    }

    @Override
    protected List<GmTransport> open() throws IOException {
      return introduced(
          rank -> GmTransport.open(List.of(LoopbackJob.BOARD), 1, options, new Readiness()).get(0));
    }

    @Test
    void aPeerThatIsGoneIsLossAndItsHostsRefusalIsNoted() {
      boolean offloading = ((GmTransport) ranks.get(0)).isOffloading(2);
      ranks.get(2).close();
      for (int i = 0; i < 10; i++) {
        send(0, 2, patterned(100));
        step(0);
      }

      send(0, 1, patterned(10));
      while (received.get(1).isEmpty()) {
        step(0);
        step(1);
      }
      assertThat(((GmTransport) ranks.get(0)).isOffloading(2)).isEqualTo(offloading);
      assertThat(ranks.get(0).route(2).isRefused()).isTrue();
      assertThat(ranks.get(0).route(1).isRefused()).isFalse();
    }
  }

  @Nested
  class AtEthernetSizeWithOffload extends Contract {
    AtEthernetSizeWithOffload() {
      super(1472, true);
    }

    @Test
    @EnabledOnOs(LINUX)
    void fortyFourDatagramsCrossInOneRead() {
      IntStream.range(0, 44).forEach(i -> send(0, 1, patterned(1464)));
      step(0);

      while (received.get(1).isEmpty()) {
        step(1);
      }

      assertThat(received.get(1)).hasSize(44);
    }
  }

  @Nested
  class AtEthernetSizeWithoutOffload extends Contract {
    AtEthernetSizeWithoutOffload() {
      super(1472, false);
    }
  }

  @Nested
  class AtTheLargestSize extends Contract {
    AtTheLargestSize() {
      super(32 << 10, true);
    }
  }
}
