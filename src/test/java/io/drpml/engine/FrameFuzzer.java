package io.drpml.engine;

import static io.drpml.TestData.buffer;
import static io.drpml.TestData.bytesOf;
import static io.drpml.TestData.patterned;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.Request;
import io.drpml.Setting;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.wire.Forgery;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Rank 2 sends rank 1 anything at all, mostly with sound checksums, while rank 1 has every kind of
 * operation open with it. Rank 1 must keep to its buffers, serve rank 0, and let go of it all in
 * the end.
 */
public final class FrameFuzzer {
  private static final int ROOM = 3000;
  private static final int GUARD = 64;

  private FrameFuzzer() {}

  public static void fuzzerTestOneInput(FuzzedDataProvider input) {
    Simulation sim =
        Simulation.ofRanks(3)
            .rails(Network.RACK, Network.RACK)
            .set(Setting.EAGER_LIMIT, 100)
            .set(Setting.FREE_LIST_NUM, 0)
            .set(Setting.FREE_LIST_INC, 1)
            .set(Setting.PEER_TIMEOUT, "100ms")
            .build();
    sim.pause(2);
    Communicator victim = sim.world(1);
    byte[] guarded = new byte[ROOM + 2 * GUARD];
    List<Request> requests =
        List.of(
            victim.irecv(MessageBuffer.of(guarded).slice(GUARD, ROOM), 2, 0),
            victim.irecv(MessageBuffer.of(guarded).slice(GUARD, 10), 2, 1),
            victim.issend(buffer(10), 2, 0),
            victim.isend(buffer(ROOM), 2, 0));

    for (int frames = 0; frames < 40 && input.remainingBytes() > 0; frames++) {
      sim.runFor(Duration.ofNanos(input.consumeInt(0, 3) * 20_000L));
      sim.link(2, 1, input.consumeInt(0, 1))
          .inject(input.consumeInt(0, 15) == 15 ? input.consumeBytes(100) : hostile(input));
    }

    assertThat(sim.transfer(0, 1, patterned(500))).isEqualTo(patterned(500));
    sim.beginClose(1);
    assertThat(sim.runUntil(sim.engine(1).closed()::isDone, Duration.ofSeconds(3))).isTrue();
    assertThat(requests).allMatch(Request::test);
    assertThat(Arrays.copyOf(guarded, GUARD)).containsOnly(0);
    assertThat(Arrays.copyOfRange(guarded, GUARD + ROOM, guarded.length)).containsOnly(0);
    sim.assertNothingRetained();
  }

  private static byte[] hostile(FuzzedDataProvider input) {
    int type = input.consumeInt(1, 7);
    int detail = input.consumeInt(0, 3);
    int flags = input.consumeBoolean() ? 0 : input.consumeByte() & 0x76;
    ByteBuffer frame = ByteBuffer.allocate(1400).order(ByteOrder.LITTLE_ENDIAN);
    frame.putInt(0).put((byte) 1).put((byte) type).put((byte) flags).put((byte) detail);
    frame
        .putLong(Simulation.JOB)
        .putShort((short) 2)
        .putShort((short) 1)
        .putInt(0)
        .putLong(number(input));
    if (type <= 4) {
      byte[] payload = type == 4 ? patterned(input.consumeInt(1, 1028)) : records(type, input);
      if ((flags & 4) != 0 && payload.length > 4) {
        ByteBuffer.wrap(payload).order(ByteOrder.LITTLE_ENDIAN).putInt((int) number(input));
      }
      boolean fits = input.consumeBoolean();
      frame
          .putLong(number(input))
          .putInt(
              fits ? payload.length * (detail + 1 + input.consumeInt(0, 1)) : (int) number(input))
          .putInt(fits ? payload.length : (int) number(input))
          .putLong(number(input))
          .put(payload);
    } else if (type == 5) {
      frame
          .putLong(number(input))
          .putLong(number(input))
          .putInt((int) number(input))
          .putInt((int) number(input));
      frame
          .putLong(number(input))
          .putLong(number(input))
          .putInt((int) number(input))
          .putInt(input.consumeInt(0, 4));
      IntStream.range(0, detail).forEach(i -> frame.putLong(number(input)));
    }
    return Forgery.resealed(bytesOf(frame.flip()));
  }

  private static byte[] records(int type, FuzzedDataProvider input) {
    ByteBuffer records = ByteBuffer.allocate(200).order(ByteOrder.LITTLE_ENDIAN);
    for (int count = input.consumeInt(1, 3); count > 0; count--) {
      if (type == 3) {
        records.putInt((int) number(input)).putInt(input.consumeInt(0, 4)).putLong(number(input));
        continue;
      }
      records
          .putLong(input.consumeInt(0, 1))
          .putInt((int) number(input))
          .putInt((int) number(input));
      long length = number(input);
      if (type == 2) {
        records.putLong(length);
      } else {
        records.putInt((int) length).put(patterned((int) (length & 31)));
      }
    }
    return bytesOf(records.flip());
  }

  /** Mostly near what a true peer would send, and sometimes at the edge of its type. */
  private static long number(FuzzedDataProvider input) {
    return switch (input.consumeInt(0, 7)) {
      case 5 -> input.consumeInt(0, 2 * ROOM);
      case 6 -> (1L << input.consumeInt(0, 63)) - input.consumeInt(0, 2);
      case 7 -> input.consumeLong();
      default -> input.consumeInt(0, 4);
    };
  }
}
