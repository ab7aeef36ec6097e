package io.drpml.faultinject;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.drpml.Quantities;
import io.drpml.faultinject.Rule.Fault;
import io.drpml.transport.Transport;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads one rule: {@code [SELECTOR:] FAULT... [after TIME] [every TIME] [for TIME]}. */
final class RuleParser {
  private static final Duration MAX_DELAY = Duration.ofMinutes(1);
  private static final long DEFAULT_QUEUE_BYTES = 1 << 20;
  private static final ImmutableList<FaultKind> KINDS =
      Arrays.stream(FaultKind.values())
          .filter(kind -> kind != FaultKind.CUSTOM)
          .collect(ImmutableList.toImmutableList());

  private enum Timing {
    AFTER,
    EVERY,
    FOR
  }

  private final Words words;
  private final Map<FaultKind, Fault> faults = new EnumMap<>(FaultKind.class);
  private final Map<Timing, Long> times = new EnumMap<>(Timing.class);

  private RuleParser(String text) {
    words = new Words(text);
  }

  static Rule parse(String text) {
    // The last colon, because an interface's name may have one.
    int colon = text.lastIndexOf(':');
    Selector selector = SelectorParser.parse(text.substring(0, Math.max(0, colon)));
    RuleParser parser = new RuleParser(text.substring(colon + 1));
    parser.readAll();
    Rule rule = new Rule(selector, parser.schedule(), ImmutableMap.copyOf(parser.faults));
    checkArgument(
        !rule.isBeneathFraming() || selector.types().isEmpty(),
        "flip, split and reset strike beneath the framing, where there are no frame types");
    return rule;
  }

  private void readAll() {
    while (!words.isEmpty()) {
      Optional<Timing> timing = words.choice(List.of(Timing.values()));
      if (timing.isPresent()) {
        String word = Words.wordFor(timing.get());
        checkArgument(
            times.put(timing.get(), words.time(word).toNanos()) == null,
            "'%s' is given twice",
            word);
      } else {
        readFault();
      }
    }
    checkArgument(!faults.isEmpty(), "it names no fault");
  }

  private void readFault() {
    checkArgument(
        !words.peek().contains("->"), "a link stands before a colon, as in '0->1: loss 5%'");
    FaultKind kind =
        words.skip("drop") ? FaultKind.LOSS : words.oneOf(KINDS, "a fault; the faults are");
    checkArgument(!faults.containsKey(kind), "'%s' is given twice", kind.word());
    faults.put(
        kind,
        switch (kind) {
          case PARTITION -> new Fault(Odds.ALWAYS, PlainFault.DROP);
          case CORRUPT -> new Fault(odds(kind), damage());
          case DUPLICATE -> new Fault(odds(kind), PlainFault.DUPLICATE);
          case REORDER -> new Fault(odds(kind), Delay.REORDERING);
          case DELAY -> new Fault(Odds.ALWAYS, delay());
          case RATE -> new Fault(Odds.ALWAYS, throttle());
          case LOSS, CUSTOM, FLIP, SPLIT, RESET -> new Fault(odds(kind), PlainFault.DROP);
        });
    checkArgument(
        kind != FaultKind.PARTITION || !words.isAtNumber(),
        "'partition' takes no number; write 'loss RATE' or 'partition for TIME'");
    checkArgument(
        !words.isAtNumber(),
        "'%s' would be netem's correlation, which does not yield the stated rate; for bursts, use 'loss gemodel'",
        words.peek());
  }

  private Odds odds(FaultKind kind) {
    if (!words.skip("gemodel")) {
      words.skip("random");
      return Odds.independent(words.rate(kind.word()));
    }
    double toBad = words.rate("gemodel");
    return new Odds(toBad, rateOr(1 - toBad), rateOr(1), rateOr(0));
  }

  private double rateOr(double absent) {
    return words.isAtNumber() ? words.rate("gemodel") : absent;
  }

  private Damage damage() {
    Optional<Damage.Aim> aim = words.choice(List.of(Damage.Aim.values()));
    Damage.Shape shape = words.choice(List.of(Damage.Shape.values())).orElse(Damage.Shape.BIT);
    return new Damage(
        shape,
        aim.or(() -> words.choice(List.of(Damage.Aim.values()))).orElse(Damage.Aim.ANYWHERE));
  }

  private Delay delay() {
    long nanos = holdNanos();
    long jitterNanos = words.isAtNumber() ? holdNanos() : 0;
    if (!words.skip("distribution")) {
      return new Delay(nanos, jitterNanos, Delay.Distribution.UNIFORM);
    }
    checkArgument(jitterNanos > 0, "'distribution' needs a jitter, as in 'delay 200us 50us'");
    return new Delay(
        nanos,
        jitterNanos,
        words.oneOf(List.of(Delay.Distribution.values()), "one of the distributions"));
  }

  private long holdNanos() {
    String word = words.peek();
    Duration time = words.time("delay");
    checkArgument(
        time.compareTo(MAX_DELAY) <= 0,
        "'%s' is over the limit of %s",
        word,
        Quantities.format(MAX_DELAY));
    return time.toNanos();
  }

  private Throttle throttle() {
    long bitsPerSecond = Speeds.parse(words.next("rate", "a speed, such as 100mbit"));
    if (!words.skip("limit")) {
      return new Throttle(bitsPerSecond, DEFAULT_QUEUE_BYTES);
    }
    String size = words.next("limit", "a size, such as 64KiB");
    checkArgument(
        size.endsWith("b"),
        "'limit %s' needs a unit, such as KiB: it counts bytes, where netem's counts packets",
        size);
    long bytes = Quantities.parseBytes(size);
    checkArgument(
        bytes <= HeldFrames.MAX_BYTES,
        "'limit %s' is over the %s MiB that a rank can hold",
        size,
        HeldFrames.MAX_BYTES >> 20);
    return new Throttle(bitsPerSecond, bytes);
  }

  private Schedule schedule() {
    long period = times.getOrDefault(Timing.EVERY, 0L);
    long length = times.getOrDefault(Timing.FOR, Transport.NEVER);
    checkArgument(
        !times.containsKey(Timing.EVERY) || length < period,
        "'every' needs a shorter 'for', as in 'every 5s for 500ms'");
    return new Schedule(times.getOrDefault(Timing.AFTER, period), length, period);
  }
}
