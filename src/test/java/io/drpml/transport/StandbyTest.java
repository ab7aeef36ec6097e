package io.drpml.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.faultinject.sim.VirtualTransports;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class StandbyTest {
  private final VirtualTransports network = new VirtualTransports();
  private final Transport standby = new Standby(network.next());
  private final Transport sender = network.next();

  @Test
  void aQuietRailIsReadEveryTwentyMicrosecondsAndABusyOneAtEveryPoll() {
    assertThat(microsUntilRead()).isEqualTo(20);
    assertThat(microsUntilRead()).isEqualTo(6);

    network.advance(1_000_000);
    assertThat(microsUntilRead()).isEqualTo(20);
  }

  private int microsUntilRead() {
    sender.trySend(network.now(), 0, Priority.LOW, ByteBuffer.allocate(8), ByteBuffer.allocate(0));
    int micros = 0;
    for (; standby.poll(network.now(), (nanos, memory, offset, length) -> {}) == 0; micros++) {
      network.advance(1000);
    }
    return micros;
  }
}
