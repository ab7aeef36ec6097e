package io.drpml.faultinject.scenario;

import io.drpml.Setting;
import io.drpml.faultinject.sim.Network;
import io.drpml.wire.MatchHeader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Draws a run from a seed. Values crowd round the protocol's thresholds, where the bugs are. */
public final class Generator {
  private static final int MAX_RANKS = 5;
  private static final int MAX_FRAGMENTS_PER_MESSAGE = 200;

  private Generator() {}

  /** Draws ranks, network, settings, starting counters, messages and faults, and runs them. */
  public static Trial tryMessages(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int ranks = random.nextInt(2, MAX_RANKS + 1);
    List<Network> networks = networks(random);
    Map<String, String> settings = settings(random);
    int fragmentBytes =
        Math.min(
            Integer.parseInt(settings.getOrDefault(Setting.FRAGMENT_BYTES.name(), "1408")), 1408);
    Scenario scenario =
        new Scenario(ranks, 1, networks, settings, sends(random, ranks, fragmentBytes), List.of());
    return Subject.MESSAGES.run(
        scenario, chaos(random, random.nextInt(16) == 0 ? List.of(Action.values()) : Chaos.HIDDEN));
  }

  /** Draws the order of the ranks and faults of these kinds, and runs the program under them. */
  public static Trial tryProgram(long seed, Scenario base, Subject program, List<Action> actions) {
    return program.run(base.withSeed(seed), chaos(new SplittableRandom(seed), actions));
  }

  /** Leaves out some kinds of fault, since a run with all of them is too rough to get far. */
  static Chaos chaos(SplittableRandom random, List<Action> allowed) {
    List<Action> actions = new ArrayList<>(List.of(pick(random, allowed)));
    for (Action action : allowed) {
      boolean drastic =
          action == Action.CRASH
              || action == Action.PAUSE
              || action == Action.PARTITION
              || action == Action.NARROW;
      actions.addAll(Collections.nCopies(random.nextBoolean() ? 0 : drastic ? 1 : 4, action));
    }
    return new Chaos(
        random.nextLong(), pick(random, List.of(0.005, 0.02, 0.05, 0.1, 0.2, 0.4)), actions);
  }

  /** Mostly one rail; otherwise equal ones, which are striped, or a second in reserve. */
  private static List<Network> networks(SplittableRandom random) {
    Network first = network(random);
    return switch (random.nextInt(8)) {
      case 0, 1 -> Collections.nCopies(random.nextInt(2, 4), first);
      case 2 -> List.of(first, network(random));
      default -> List.of(first);
    };
  }

  private static Network network(SplittableRandom random) {
    if (random.nextBoolean()) {
      return Network.RACK;
    }
    return new Network(
        Duration.ofNanos(pick(random, List.of(1_000, 5_000, 100_000, 2_000_000))),
        pick(random, List.of(100_000_000L, 1_000_000_000L, 10_000_000_000L)),
        pick(random, List.of(16 << 10, 64 << 10, 1 << 20)),
        pick(random, List.of(1464, 1464, 8964)));
  }

  /** Each setting of {@link #choices} keeps its default in half of the runs. */
  private static Map<String, String> settings(SplittableRandom random) {
    Map<String, String> settings = new HashMap<>();
    choices()
        .forEach(
            (name, values) -> {
              if (random.nextBoolean()) {
                settings.put(name, pick(random, values));
              }
            });
    return settings;
  }

  /** For the settings that change the protocol's behaviour, values that bring out its corners. */
  public static Map<String, List<String>> choices() {
    Map<String, List<String>> choices = new LinkedHashMap<>();
    BiConsumer<Setting<?>, List<Number>> add =
        (setting, values) ->
            choices.put(setting.name(), values.stream().map(String::valueOf).toList());
    add.accept(Setting.FRAGMENT_BYTES, List.of(16, 64, 200));
    add.accept(Setting.EAGER_LIMIT, List.of(0, 100, 1000));
    add.accept(Setting.FIRST_FRAG_SIZE, List.of(0, 500));
    add.accept(Setting.RNDV_BURST_LIMIT, List.of(0, 3000));
    add.accept(Setting.RDMA_FRAG_SIZE, List.of(1024, 5000));
    add.accept(Setting.MIN_FRAG_SIZE, List.of(0, 700));
    add.accept(Setting.MAX_FRAG_SIZE, List.of(1000, 20_000));
    add.accept(Setting.RDMA_WINDOW, List.of(1, 10_000));
    add.accept(Setting.CREDIT_BYTES, List.of(0, 300, 3000));
    add.accept(Setting.CREDIT_ENVELOPES, List.of(1, 3));
    add.accept(Setting.FREE_LIST_NUM, List.of(0));
    add.accept(
        Setting.COUNTER_START,
        IntStream.of(8, 16, 31, 32, 62).<Number>mapToObj(bits -> (1L << bits) - 3).toList());
    choices.put(Setting.NETWORK_ORDER.name(), List.of("true"));
    return choices;
  }

  private static List<Send> sends(SplittableRandom random, int ranks, int fragmentBytes) {
    // A flood of small messages on one link fills its window of vfrags.
    boolean flood = random.nextInt(20) == 0;
    int count =
        flood ? random.nextInt(130, 300) : random.nextInt(1, pick(random, List.of(4, 12, 30)));
    List<Send> sends = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      boolean usual = flood || random.nextBoolean();
      sends.add(
          new Send(
              usual ? 0 : random.nextInt(ranks),
              usual ? 1 : random.nextInt(ranks),
              flood ? random.nextInt(40) : size(random, fragmentBytes),
              random.nextInt(4) == 0,
              random.nextInt(3) == 0,
              Duration.ofNanos(
                  1000L * pick(random, flood ? List.of(0, 1, 1) : List.of(0, 0, 1, 30, 500)))));
    }
    return sends;
  }

  private static int size(SplittableRandom random, int fragmentBytes) {
    return switch (random.nextInt(6)) {
      case 0 -> random.nextInt(3);
      case 1, 2 -> random.nextInt(200);
      case 3 -> random.nextInt(8 * fragmentBytes);
      case 4 ->
          Math.max(
              0,
              pick(random, List.of(1, 2, 32, 33, 63, 64, 65)) * fragmentBytes
                  - pick(random, List.of(0, MatchHeader.BYTES))
                  + random.nextInt(-1, 2));
      default -> random.nextInt(MAX_FRAGMENTS_PER_MESSAGE * fragmentBytes);
    };
  }

  static <T> T pick(SplittableRandom random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
