package io.drpml.faultinject.scenario;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.io.MoreFiles;
import io.drpml.Quantities;
import io.drpml.Settings;
import io.drpml.faultinject.program.Main;
import io.drpml.faultinject.program.RankProgram;
import io.drpml.faultinject.sim.Network;
import io.drpml.faultinject.sim.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * All that decides one simulated run. Its text is the scenario file of docs/scenarios.md.
 *
 * @param seed decides the order in which a program's ranks run
 * @param networks one for each rail
 * @param settings by name, as a user would type them
 * @param sends the workload; empty if a program is run in its place
 * @param faults of several for one frame, only the first is kept
 */
public record Scenario(
    int ranks,
    long seed,
    List<Network> networks,
    Map<String, String> settings,
    List<Send> sends,
    List<Fault> faults) {
  public static final int MAX_RANKS = 4096;

  private static final Duration MAX_TIME = Duration.ofMinutes(10);
  private static final long MAX_TOTAL_BYTES = 256 << 20;

  /** In a comment, these would end the line early or make the file unreadable as text. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}&&[^\\t\\r\\n]]");

  public Scenario {
    checkArgument(ranks >= 1 && ranks <= MAX_RANKS, "a scenario has from 1 to %s ranks", MAX_RANKS);
    settings = ImmutableSortedMap.copyOf(settings);
    networks = List.copyOf(networks);
    sends = List.copyOf(sends);
    Set<Address> hit = new HashSet<>();
    faults = faults.stream().filter(fault -> hit.add(fault.address())).toList();
    sends.forEach(send -> checkLink(send.source(), send.destination(), ranks));
    faults.forEach(
        fault -> checkLink(fault.address().source(), fault.address().destination(), ranks));
    checkArgument(
        sends.stream().mapToLong(Send::bytes).sum() <= MAX_TOTAL_BYTES,
        "a scenario's messages have at most %s MiB in all",
        MAX_TOTAL_BYTES >> 20);
  }

  /** On default settings in a rack, with no messages and no faults. */
  public static Scenario ofRanks(int ranks) {
    return new Scenario(ranks, 1, List.of(Network.RACK), Map.of(), List.of(), List.of());
  }

  /** Throws an IllegalArgumentException that gives the line and the cause. */
  public static Scenario parse(String text) {
    return ScenarioParser.parse(text);
  }

  /** Sends the messages under the faults, and checks all that drpml promises about them. */
  public Trial run() {
    return Subject.MESSAGES.run(this);
  }

  /** Runs the program on every rank, under the faults. */
  public Trial run(RankProgram program) {
    return Subject.of(Main.of(program)).run(this);
  }

  public Scenario withSeed(long newSeed) {
    return new Scenario(ranks, newSeed, networks, settings, sends, faults);
  }

  public Scenario withNetworks(List<Network> newNetworks) {
    return new Scenario(ranks, seed, newNetworks, settings, sends, faults);
  }

  public Scenario withSettings(Map<String, String> newSettings) {
    return new Scenario(ranks, seed, networks, newSettings, sends, faults);
  }

  public Scenario withSends(List<Send> newSends) {
    return new Scenario(ranks, seed, networks, settings, newSends, faults);
  }

  public Scenario withFaults(List<Fault> newFaults) {
    return new Scenario(ranks, seed, networks, settings, sends, newFaults);
  }

  /** Writes the file, with the comment above it, and makes its directory if need be. */
  public void save(Path file, String comment) throws IOException {
    MoreFiles.createParentDirectories(file);
    String above =
        UNPRINTABLE
            .matcher(comment)
            .replaceAll(" ")
            .lines()
            .map(line -> ("# " + line).strip() + "\n")
            .collect(Collectors.joining());
    Files.writeString(file, above + this);
  }

  @Override
  public String toString() {
    List<Object> lines =
        new ArrayList<>(List.of("drpml scenario " + ScenarioParser.VERSION, "ranks " + ranks));
    if (seed != 1) {
      lines.add("seed " + seed);
    }
    if (!networks.equals(List.of(Network.RACK))) {
      networks.forEach(network -> lines.add("network " + network));
    }
    settings.forEach((name, value) -> lines.add("set " + name + " " + value));
    lines.addAll(sends);
    lines.addAll(faults);
    return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
  }

  Simulation.Builder builder() {
    Settings parsed = Settings.defaults();
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      parsed = parsed.with(setting.getKey(), setting.getValue());
    }
    return Simulation.ofRanks(ranks)
        .settings(parsed)
        .rails(networks.toArray(Network[]::new))
        .seed(seed);
  }

  static void checkLink(int source, int destination, int ranks) {
    checkArgument(
        Math.min(source, destination) >= 0 && Math.max(source, destination) < ranks,
        "the link %s->%s is not among ranks 0 to %s",
        source,
        destination,
        ranks - 1);
  }

  static void checkTime(Duration time) {
    checkArgument(
        !time.isNegative() && time.compareTo(MAX_TIME) <= 0,
        "a time is from 0 to %s",
        Quantities.format(MAX_TIME));
  }
}
