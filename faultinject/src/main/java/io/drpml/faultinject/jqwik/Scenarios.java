package io.drpml.faultinject.jqwik;

import static com.google.common.base.Preconditions.checkArgument;

import io.drpml.faultinject.program.Main;
import io.drpml.faultinject.program.RankProgram;
import io.drpml.faultinject.scenario.Action;
import io.drpml.faultinject.scenario.Address;
import io.drpml.faultinject.scenario.Fault;
import io.drpml.faultinject.scenario.Generator;
import io.drpml.faultinject.scenario.Scenario;
import io.drpml.faultinject.scenario.Send;
import io.drpml.faultinject.scenario.Simplifications;
import io.drpml.faultinject.scenario.Subject;
import io.drpml.faultinject.scenario.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;

/**
 * Whole scenarios, and their parts for those who combine their own. The faults of a whole scenario
 * all strike, and shrink together with its workload.
 */
public final class Scenarios {
  private Scenarios() {}

  /** Messages, settings, network and faults, as {@code drpml sim} draws them. */
  public static Arbitrary<Scenario> ofMessages() {
    return bySeed(Generator::tryMessages);
  }

  /** Orders of ranks, and faults of these kinds on the frames that the program really sends. */
  public static Arbitrary<Scenario> ofProgram(
      int ranks, RankProgram program, List<Action> actions) {
    return bySeed(
        seed ->
            Generator.tryProgram(
                seed, Scenario.ofRanks(ranks), Subject.of(Main.of(program)), actions));
  }

  /** From 1 to 40 messages. */
  public static Arbitrary<List<Send>> workloads(int ranks) {
    Arbitrary<Boolean> flag = Arbitraries.of(false, true);
    Arbitrary<Integer> bytes = Arbitraries.oneOf(upTo(100), upTo(5000), upTo(150_000));
    Arbitrary<Duration> pause = Arbitraries.of(0, 1, 30, 500).map(Scenarios::micros);
    return Combinators.combine(upTo(ranks - 1), upTo(ranks - 1), bytes, flag, flag, pause)
        .as(Send::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(40);
  }

  /** Values by name. They shrink towards the defaults. */
  public static Arbitrary<Map<String, String>> settings() {
    List<Map.Entry<String, String>> choices = new ArrayList<>();
    Generator.choices()
        .forEach((name, values) -> values.forEach(value -> choices.add(Map.entry(name, value))));
    return Arbitraries.of(choices)
        .list()
        .ofMaxSize(8)
        .map(
            chosen ->
                chosen.stream()
                    .collect(
                        Collectors.toMap(
                            Map.Entry::getKey, Map.Entry::getValue, (first, second) -> first)));
  }

  /** Faults of these kinds on the first frames of each link, which a run may or may not send. */
  public static Arbitrary<List<Fault>> faults(int ranks, List<Action> actions) {
    checkArgument(ranks >= 2, "faults need a link, and so at least 2 ranks");
    Arbitrary<Address> address =
        Combinators.combine(
                upTo(ranks - 1),
                upTo(ranks - 2),
                Arbitraries.of(true, true, false),
                upTo(6),
                Arbitraries.oneOf(Arbitraries.just(0), upTo(63)),
                Arbitraries.of(1, 1, 2, 3))
            .as(
                (source, step, data, number, fragment, attempt) ->
                    new Address(
                        source,
                        (source + 1 + step) % ranks,
                        data ? Address.Kind.VFRAG : Address.Kind.ACK,
                        number,
                        data ? fragment : 0,
                        attempt));
    return Combinators.combine(Arbitraries.of(actions), address, Arbitraries.of(10, 100, 2000))
        .as((action, frame, time) -> new Fault(action, frame, micros(action.isTimed() ? time : 0)))
        .list()
        .ofMaxSize(40)
        .uniqueElements(Fault::address);
  }

  /** Fault plans, as text, with rates of up to a half. */
  public static Arbitrary<String> plans() {
    Arbitrary<Integer> percent = Arbitraries.of(0, 5, 10, 20, 35, 50);
    return Combinators.combine(
            percent,
            percent,
            Arbitraries.of("bit", "burst", "swap", "zero", "truncate"),
            percent,
            percent,
            Arbitraries.of(0, 10, 500))
        .as(
            (loss, corrupt, shape, reorder, duplicate, delay) ->
                String.format(
                    Locale.ROOT,
                    "loss %d%% corrupt %d%% %s reorder %d%% duplicate %d%% delay %dus %dus",
                    loss,
                    corrupt,
                    shape,
                    reorder,
                    duplicate,
                    delay,
                    delay / 2));
  }

  private static Arbitrary<Integer> upTo(int most) {
    return Arbitraries.integers().between(0, most);
  }

  private static Duration micros(int micros) {
    return Duration.ofNanos(1000L * micros);
  }

  private static Arbitrary<Scenario> bySeed(LongFunction<Trial> draw) {
    return Arbitraries.fromGenerator(
        random -> new Shrinking(draw.apply(random.nextLong()).scenario()));
  }

  private record Shrinking(Scenario value) implements Shrinkable<Scenario> {
    @Override
    public Stream<Shrinkable<Scenario>> shrink() {
      return Simplifications.of(value).map(Shrinking::new);
    }

    @Override
    public ShrinkingDistance distance() {
      return ShrinkingDistance.of(Simplifications.weight(value));
    }
  }
}
