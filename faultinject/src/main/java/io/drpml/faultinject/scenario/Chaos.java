package io.drpml.faultinject.scenario;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes up faults as frames are sent. Each frame's fate depends on the seed and its address alone.
 *
 * @param rate the share of frames that are hit
 * @param actions what may happen to them; one that is listed twice is twice as likely
 */
public record Chaos(long seed, double rate, List<Action> actions) {
  public static final Chaos NONE = new Chaos(0, 0, List.of(Action.DROP));

  /** The faults that drpml hides from a program. */
  public static final List<Action> HIDDEN =
      Arrays.stream(Action.values()).filter(action -> action != Action.CRASH).toList();

  /** The faults end here, so that progress can be demanded afterwards. */
  private static final int MAX_ATTEMPT = 6;

  private static final ImmutableList<Duration> TIMES =
      LongStream.of(3, 20, 20, 100, 100, 500, 2_000, 10_000, 300_000)
          .mapToObj(micros -> Duration.ofNanos(1000 * micros))
          .collect(ImmutableList.toImmutableList());

  public Chaos {
    checkArgument(!actions.isEmpty(), "chaos needs at least one action");
    actions = List.copyOf(actions);
  }

  @Nullable Fault faultAt(Address address) {
    if (rate == 0 || address.attempt() > MAX_ATTEMPT) {
      return null;
    }
    SplittableRandom random =
        new SplittableRandom(new SplittableRandom(seed).nextLong() ^ address.fingerprint());
    if (random.nextDouble() >= rate) {
      return null;
    }
    Action action = Generator.pick(random, actions);
    return new Fault(
        action, address, action.isTimed() ? Generator.pick(random, TIMES) : Duration.ZERO);
  }
}
