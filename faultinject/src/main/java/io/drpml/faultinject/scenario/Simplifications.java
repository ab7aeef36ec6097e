package io.drpml.faultinject.scenario;

import com.google.common.collect.Maps;
import io.drpml.faultinject.sim.Network;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scenarios that are one step simpler than a given one, the boldest steps first. */
public final class Simplifications {
  private Simplifications() {}

  /**
   * Each has a lower {@link #weight}. A program keeps its ranks, so that it stays the same program.
   */
  public static Stream<Scenario> of(Scenario scenario) {
    long[] weight = weight(scenario);
    return Stream.<Function<Scenario, Stream<Scenario>>>of(
            Simplifications::withFewerSends,
            from -> withoutSome(from.faults()).map(from::withFaults),
            Simplifications::withFewerRanks,
            Simplifications::withPlainerSetup,
            from ->
                withOneChanged(from.sends(), Simplifications::simplerSends).map(from::withSends),
            from ->
                withOneChanged(from.faults(), Simplifications::simplerFaults).map(from::withFaults))
        .flatMap(step -> step.apply(scenario))
        .filter(simpler -> Arrays.compare(weight(simpler), weight) < 0);
  }

  /** To be compared from the first number on. */
  public static long[] weight(Scenario scenario) {
    return new long[] {
      scenario.sends().size(),
      scenario.faults().size(),
      scenario.ranks(),
      scenario.settings().size()
          + (scenario.seed() == 1 ? 0 : 1)
          + scenario.networks().stream()
              .mapToInt(network -> network.equals(Network.RACK) ? 1 : 2)
              .sum(),
      scenario.sends().stream()
          .mapToLong(
              send ->
                  send.bytes()
                      + (send.synchronous() ? 1 : 0)
                      + (send.late() ? 1 : 0)
                      + send.pause().toNanos())
          .sum(),
      scenario.faults().stream()
          .mapToLong(
              fault ->
                  (fault.action() == Action.DROP ? 0 : 1)
                      + fault.time().toNanos()
                      + fault.address().number()
                      + fault.address().fragment()
                      + fault.address().attempt())
          .sum()
    };
  }

  /**
   * A message that goes takes vfrags with it, so the faults on later ones are also tried earlier.
   */
  static Stream<Scenario> withFewerSends(Scenario scenario) {
    return withoutSome(scenario.sends())
        .filter(sends -> !sends.isEmpty())
        .map(scenario::withSends)
        .flatMap(
            fewer ->
                scenario.sends().size() - fewer.sends().size() > 1 || scenario.faults().isEmpty()
                    ? Stream.of(fewer)
                    : IntStream.rangeClosed(0, 2)
                        .mapToObj(
                            vfrags ->
                                fewer.withFaults(
                                    fewer.faults().stream()
                                        .map(fault -> earlier(fault, vfrags))
                                        .toList()))
                        .distinct());
  }

  private static Fault earlier(Fault fault, int vfrags) {
    Address address = fault.address();
    return address.number() < vfrags
        ? fault
        : fault.at(address.at(address.number() - vfrags, address.fragment(), address.attempt()));
  }

  /** Leaves out all, each half, each quarter and so on. */
  private static <T> Stream<List<T>> withoutSome(List<T> items) {
    return IntStream.iterate(items.size(), length -> length > 0, length -> length / 2)
        .boxed()
        .flatMap(
            length ->
                IntStream.iterate(0, from -> from < items.size(), from -> from + length)
                    .mapToObj(
                        from ->
                            Stream.concat(
                                    items.stream().limit(from),
                                    items.stream().skip((long) from + length))
                                .toList()));
  }

  private static <T> Stream<List<T>> withOneChanged(List<T> items, Function<T, Stream<T>> changes) {
    return IntStream.range(0, items.size())
        .boxed()
        .flatMap(
            i ->
                changes
                    .apply(items.get(i))
                    .distinct()
                    .map(
                        changed -> {
                          List<T> copy = new ArrayList<>(items);
                          copy.set(i, changed);
                          return copy;
                        }));
  }

  /** Leaves out the ranks that nothing names. */
  private static Stream<Scenario> withFewerRanks(Scenario scenario) {
    if (scenario.sends().isEmpty()) {
      return Stream.of();
    }
    List<Integer> used =
        Stream.concat(
                scenario.sends().stream()
                    .flatMap(send -> Stream.of(send.source(), send.destination())),
                scenario.faults().stream()
                    .map(Fault::address)
                    .flatMap(address -> Stream.of(address.source(), address.destination())))
            .distinct()
            .toList();

    return Stream.of(
        new Scenario(
            used.size(),
            scenario.seed(),
            scenario.networks(),
            scenario.settings(),
            scenario.sends().stream()
                .map(
                    send ->
                        send.between(used.indexOf(send.source()), used.indexOf(send.destination())))
                .toList(),
            scenario.faults().stream()
                .map(
                    fault ->
                        fault.at(
                            fault
                                .address()
                                .between(
                                    used.indexOf(fault.address().source()),
                                    used.indexOf(fault.address().destination()))))
                .toList()));
  }

  private static Stream<Scenario> withPlainerSetup(Scenario scenario) {
    return Stream.concat(
        Stream.of(
            scenario.withSettings(Map.of()),
            scenario.withSeed(1),
            scenario.withNetworks(List.of(Network.RACK)),
            scenario.withNetworks(scenario.networks().subList(0, 1)),
            scenario.withNetworks(Collections.nCopies(2, Network.RACK))),
        scenario.settings().keySet().stream()
            .map(
                name ->
                    scenario.withSettings(
                        Maps.filterKeys(scenario.settings(), other -> !other.equals(name)))));
  }

  private static Stream<Send> simplerSends(Send send) {
    return Stream.concat(
        Stream.of(
            new Send(
                send.source(), send.destination(), send.bytes(), false, send.late(), send.pause()),
            new Send(
                send.source(),
                send.destination(),
                send.bytes(),
                send.synchronous(),
                false,
                send.pause()),
            new Send(
                send.source(),
                send.destination(),
                send.bytes(),
                send.synchronous(),
                send.late(),
                Duration.ZERO)),
        lower(send.bytes(), 0).mapToObj(send::withBytes));
  }

  private static Stream<Fault> simplerFaults(Fault fault) {
    Address at = fault.address();
    return Stream.of(
            Stream.of(new Fault(Action.DROP, at, Duration.ZERO)),
            Stream.of(fault.time().dividedBy(10))
                .filter(time -> time.toNanos() >= 1000)
                .map(time -> new Fault(fault.action(), at, time)),
            lower(at.number(), 0)
                .mapToObj(number -> fault.at(at.at(number, at.fragment(), at.attempt()))),
            lower(at.fragment(), 0)
                .mapToObj(fragment -> fault.at(at.at(at.number(), fragment, at.attempt()))),
            lower(at.attempt(), 1)
                .mapToObj(attempt -> fault.at(at.at(at.number(), at.fragment(), attempt))))
        .flatMap(faults -> faults);
  }

  /** From the least value towards this one, halving the distance. */
  private static IntStream lower(int value, int least) {
    return IntStream.iterate(value - least, step -> step > 0, step -> step / 2)
        .map(step -> value - step);
  }
}
