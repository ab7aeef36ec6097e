package io.drpml.progress;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.engine.Engine;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.faultinject.sim.VirtualTransports;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class HelperTest {
  @Test
  void aStopEndsAHelperThatWaitsForTheLockOfABrokenEngine() throws InterruptedException {
    Engine engine = Simulation.ofRanks(1).build().engine(0);
    Pump pump = new Pump(engine, new VirtualTransports().next());
    Thread helper = new Thread(new Helper(pump, new Waiters(pump, 0)));
    helper.setDaemon(true);
    pump.lock.lock();
    try {
      helper.start();
      while (!pump.lock.hasQueuedThread(helper)) {
        Thread.onSpinWait();
      }
      engine.onBreakdown(new IllegalStateException("planted"));
      pump.stop();
    } finally {
      // No unpark follows, as when the wait for the lock has used up that of the close.
      pump.lock.unlock();
    }

    helper.join(Duration.ofSeconds(30).toMillis());

    assertThat(helper.isAlive()).isFalse();
  }
}
