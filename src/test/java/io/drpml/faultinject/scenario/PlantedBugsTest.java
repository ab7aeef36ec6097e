package io.drpml.faultinject.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shows that {@code drpml sim} finds bugs, by putting them into copies of the engine. */
class PlantedBugsTest {
  enum Bug {
    STATE_ADVANCES_BEFORE_THE_PAYLOAD_IS_VERIFIED(
        "engine/Inbound",
        "if (!intact) {",
        "if (!intact) { peer.link.onFragment(latestNanos, rail, gate.frag());"),
    A_DUPLICATE_IS_NOT_ACKNOWLEDGED_AGAIN(
        "reliability/Receiver",
        "count(Counter.DUPLICATES_RECEIVED);",
        "count(Counter.DUPLICATES_RECEIVED); if (true) { return; }"),
    A_BUFFER_IS_FREED_BEFORE_THE_ACK(
        "engine/Outgoing",
        "if (!send.matched || send.awaitedReceipts > 0) {",
        "if (!send.matched || send.isDone()) {"),
    A_SYNCHRONOUS_SEND_ENDS_ON_DELIVERY(
        "engine/Outgoing",
        "send.handle, send.data, send);",
        "EnvelopeHeader.NO_HANDLE, send.data, send); send.matched = true;"),
    A_MASK_IS_SHIFTED_IN_32_BITS(
        "reliability/ReceiveVfrag",
        "held |= 1L << fragment.index();",
        "held |= 1 << fragment.index();"),
    A_DUPLICATE_IS_DELIVERED_AGAIN(
        "reliability/ReceiveWindow",
        "if (id < cumulative) {",
        "if (id < cumulative) { if (fragment.type() == FrameType.MATCH && isWholeBundle(fragment)) { inlet.onBundle(fragment.type(), fragment.isNetworkOrder(), fragment.memory(), fragment.payloadOffset(), fragment.vfragBytes()); }"),
    A_VFRAG_OVERTAKES_A_LOST_ONE(
        "reliability/ReceiveWindow",
        "vfrag == null && id == cumulative && isWholeBundle(fragment)",
        "vfrag == null && isWholeBundle(fragment)"),
    A_VFRAG_ID_IS_CUT_TO_32_BITS(
        "reliability/ReceiveWindow", "(int) id & (SIZE - 1)", "(int) id % SIZE"),
    A_BLOCK_LEAKS("reliability/ReceiveVfrag", "port.pool().release(bundle);", ""),
    THE_64TH_FRAGMENT_IS_NEVER_SENT_AGAIN(
        "reliability/SendWindow",
        "vfrag.due |= 1L << index;",
        "if (index == 63) { return; } vfrag.due |= 1L << index;");

    final String className;
    final String right;
    final String wrong;

    Bug(String className, String right, String wrong) {
      this.className = className;
      this.right = right;
      this.wrong = wrong;
    }
  }

  /** Runs inside the mutant. Returns the first failure, shrunk. */
  public static final class Hunt implements Supplier<Optional<String>> {
    @Override
    public Optional<String> get() {
      return LongStream.rangeClosed(1, 1000)
          .mapToObj(Generator::tryMessages)
          .filter(Trial::failed)
          .findFirst()
          .map(failure -> Shrinker.shrink(Subject.MESSAGES, failure).scenario().toString())
          .filter(text -> Scenario.parse(text).run().failed());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPlantedBugIsFoundInAThousandSeedsAndShrinksToThreeMessagesAndThreeFaults(
      Bug bug, @TempDir Path directory) throws Exception {
    try (Mutant mutant = Mutant.of(bug.className, bug.right, bug.wrong, directory)) {
      Supplier<?> hunt =
          (Supplier<?>) mutant.loadClass(Hunt.class.getName()).getConstructor().newInstance();

      Scenario found = Scenario.parse((String) ((Optional<?>) hunt.get()).orElseThrow());

      assertThat(found.sends()).as("%s", found).hasSizeBetween(1, 3);
      assertThat(found.faults()).as("%s", found).hasSizeLessThanOrEqualTo(3);
      found.run().assertPassed();
    }
  }
}
