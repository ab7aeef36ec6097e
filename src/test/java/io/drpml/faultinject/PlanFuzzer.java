package io.drpml.faultinject;

import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.google.common.base.Splitter;
import io.drpml.faultinject.sim.VirtualTransports;
import io.drpml.transport.Priority;
import io.drpml.transport.Rail;
import io.drpml.transport.Transport;
import java.nio.ByteBuffer;
import java.util.List;

/** Any text is refused with a message that names its rule, or is a plan that can be carried out. */
public final class PlanFuzzer {
  private static final List<String> WORDS =
      Splitter.on(' ')
          .splitToList(
              "loss drop gemodel corrupt duplicate reorder delay rate partition flip split reset after for every distribution normal pareto"
                  + " bit burst swap zero truncate header payload limit nth rail gm ack frag ping 0->1 1<->* *->0 : ; # % us ms s h mbit KiB"
                  + " 0 1 3 0% 5% 100% 0.001% 0s 1ns 200us 1m 9999999h 1bit 1gbit 99999999999999999999");

  private PlanFuzzer() {}

  public static void fuzzerTestOneInput(FuzzedDataProvider input) {
    StringBuilder text = new StringBuilder();
    while (input.remainingBytes() > 0 && text.length() < 300) {
      text.append(
          input.consumeInt(0, 7) == 7 ? input.consumeString(6) : input.pickValue(WORDS) + " ");
    }
    FaultPlan plan;
    try {
      plan = FaultPlan.parse(text.toString()).checkRanks(2).checkRails(List.of("gm"));
    } catch (IllegalArgumentException refusal) {
      assertThat(refusal).hasMessageMatching("(?s)(Bad fault rule|The fault plan).*");
      return;
    }
    if (plan.isEmpty()) {
      return;
    }
    VirtualTransports network = new VirtualTransports();
    Transport plain = network.next();
    Transport faulty =
        new FaultInjector(plan, 1, 0, 0).wrap(List.of(new Rail("gm", 0, plain))).get(0).transport();
    network.next();
    for (int length : new int[] {32, 57, 1000}) {
      byte[] frame = patterned(length);
      int headerBytes = Math.min(56, length);
      faulty.trySend(
          network.now(),
          1,
          Priority.LOW,
          ByteBuffer.wrap(frame, 0, headerBytes),
          ByteBuffer.wrap(frame, headerBytes, length - headerBytes));
      network.advance(1_000_000);
      faulty.flush(network.now());
      assertThat(frame).isEqualTo(patterned(length));
    }
  }
}
