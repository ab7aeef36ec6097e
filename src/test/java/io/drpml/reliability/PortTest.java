package io.drpml.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.faultinject.sim.VirtualTransports;
import io.drpml.transport.Rail;
import io.drpml.wire.Identity;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PortTest {
  @Test
  void freeListsStartAtTheirSizeAndGrowByTheirStep() {
    Settings settings =
        Settings.defaults().with(Setting.FREE_LIST_NUM, "2").with(Setting.FREE_LIST_INC, "5");
    Port port =
        new Port(
            new Identity(1, 0, 1),
            settings,
            List.of(new Rail("sim", 0, new VirtualTransports().next())));
    assertThat(port.receiveVfrags.spareCount()).isEqualTo(2);

    assertThat(Stream.generate(port.sendVfrags::take).limit(3).distinct()).hasSize(3);

    assertThat(port.sendVfrags.spareCount()).isEqualTo(4);
  }
}
