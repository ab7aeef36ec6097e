package io.drpml.cli.sweep;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.drpml.Quantities;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.FaultPlan;
import io.drpml.faultinject.Speeds;
import io.drpml.faultinject.sim.Network;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One point of the grid, and what its parameters mean.
 *
 * @param values as typed, by parameter
 */
record Configuration(Map<String, String> values, List<String> program) {
  private static final String SIMULATOR = "sim";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([\\w.-]+)}");

  /** In a rule with no selector. */
  private static final Pattern THROTTLE =
      Pattern.compile("(?im)(?:^|;)[^:;#\\n]*\\brate\\s+([\\d.]+[kmg]?bit)");

  private static final int MAX_BYTES = 256 << 20;
  private static final int MAX_MESSAGES = 10_000_000;
  private static final int MAX_SIMULATED_RANKS = 4096;
  private static final int MAX_REAL_RANKS = 256;
  private static final int MAX_BURST_FRAMES = 1_000_000;

  /** Enough that the start of a run does not dominate it. */
  private static final int USUAL_BYTES_PER_RUN = 32 << 20;

  private static final int MIN_USUAL_MESSAGES = 8;
  private static final int MAX_USUAL_MESSAGES = 10_000;

  void check() {

    checkArgument(
        simulated()
            || !Settings.nearest(transport(), List.of("gm", "tcp", SIMULATOR)).equals(SIMULATOR),
        "Unknown transport '%s'. Did you mean '%s'?",
        transport(),
        SIMULATOR);
    FaultPlan plan = FaultPlan.parse(settings().get(Setting.FAULTS)).checkRanks(ranks());
    if (simulated() || settings().get(Setting.INTERFACES).isEmpty()) {
      plan.checkRails(
          simulated()
              ? List.of("sim0")
              : Splitter.on(',').splitToList(settings().get(Setting.TRANSPORT)));
    }
    var unusedNetwork = network();
    var unusedWarmup = warmup();
    checkArgument(
        workload() != Workload.PROGRAM || !program.isEmpty(),
        "The workload 'program' needs a main class or a source file");
    checkArgument(
        workload().deliveries(this) <= MAX_MESSAGES,
        "A run has at most %s messages, from all ranks together",
        MAX_MESSAGES);
  }

  String transport() {
    return values.getOrDefault(Setting.TRANSPORT.name(), SIMULATOR);
  }

  boolean simulated() {
    return Ascii.equalsIgnoreCase(transport(), SIMULATOR);
  }

  Workload workload() {
    return Workload.named(
        values.getOrDefault(Parameters.WORKLOAD, program.isEmpty() ? "stream" : "program"));
  }

  int ranks() {
    return count(
        Parameters.RANKS,
        2,
        workload() == Workload.PROGRAM ? 1 : 2,
        simulated() ? MAX_SIMULATED_RANKS : MAX_REAL_RANKS);
  }

  int bytes() {
    long bytes = Quantities.parseBytes(values.getOrDefault(Parameters.SIZE, "64KiB"));
    checkArgument(
        bytes <= MAX_BYTES,
        "size %s is out of range: it must be from 0 to 256MiB",
        values.get(Parameters.SIZE));
    return (int) bytes;
  }

  /** From each sender. */
  int messages() {
    int usual =
        Math.min(MAX_USUAL_MESSAGES, USUAL_BYTES_PER_RUN / Math.max(1, bytes())) / (ranks() - 1);
    return count(Parameters.MESSAGES, Math.max(MIN_USUAL_MESSAGES, usual), 1, MAX_MESSAGES);
  }

  /** Virtual time does not wait for the JIT compiler. */
  Duration warmup() {
    Duration time = Quantities.parseDuration(values.getOrDefault(Parameters.WARMUP, "2s"));
    return simulated() ? Duration.ZERO : time;
  }

  Network network() {
    return Network.parse(filled(values.getOrDefault(Parameters.NETWORK, "")));
  }

  List<String> arguments() {
    return program.stream().skip(1).map(this::filled).toList();
  }

  Settings settings() {
    Settings settings = Settings.defaults();
    for (Setting<?> setting : Setting.all()) {
      String value = values.get(setting.name());
      if (value != null && !(setting == Setting.TRANSPORT && simulated())) {
        settings = settings.with(setting, value);
      }
    }
    return settings.with(Setting.FAULTS, plan());
  }

  /**
   * The goodput, in bytes a second, of a protocol that costs nothing on this link without faults.
   */
  OptionalDouble capacity() {
    boolean described = simulated() || values.containsKey(Parameters.NETWORK);
    OptionalLong bitsPerSecond =
        LongStream.concat(
                THROTTLE.matcher(plan()).results().mapToLong(rule -> Speeds.parse(rule.group(1))),
                described ? LongStream.of(network().bitsPerSecond()) : LongStream.empty())
            .min();
    if (bitsPerSecond.isEmpty() || workload() == Workload.PROGRAM) {
      return OptionalDouble.empty();
    }
    double rate = bitsPerSecond.getAsLong() / 8.0;
    double latency = described ? network().latency().toNanos() / 1e9 : 0;
    return OptionalDouble.of(
        workload() == Workload.STREAM ? rate : bytes() / (latency + bytes() / rate));
  }

  boolean hasPlaceholder(String name) {
    return Stream.concat(
            program.stream().skip(1),
            Stream.of(Setting.FAULTS.name(), Parameters.NETWORK)
                .map(key -> values.getOrDefault(key, "")))
        .flatMap(text -> PLACEHOLDER.matcher(text).results())
        .anyMatch(found -> Parameters.tidy(found.group(1)).equals(name));
  }

  /** The given plan, and a rule for each fault that is a parameter and has no place in it. */
  private String plan() {
    Stream<String> rules =
        Parameters.FAULTS.stream()
            .filter(kind -> values.containsKey(kind.word()) && !hasPlaceholder(kind.word()))
            .map(kind -> kind.word() + " " + amount(kind.word()));
    return Stream.concat(rules, Stream.of(filled(values.getOrDefault(Setting.FAULTS.name(), ""))))
        .filter(rule -> !rule.isBlank())
        .collect(joining("; "));
  }

  /** Loss in bursts is a Gilbert chain with the same mean rate. */
  private String amount(String name) {
    String value = requireNonNull(values.get(name));
    int burst =
        name.equals(FaultKind.LOSS.word()) ? count(Parameters.BURST, 1, 1, MAX_BURST_FRAMES) : 1;
    if (burst == 1) {
      return value;
    }
    double loss = Quantities.parsePercent(value);
    double toBad = loss / (1 - loss) / burst;
    checkArgument(toBad <= 1, "Bursts of %s frames cannot make a loss of %s", burst, value);
    return "gemodel " + percent(toBad) + " " + percent(1.0 / burst);
  }

  private static String percent(double share) {
    return BigDecimal.valueOf(100 * share)
            .setScale(9, RoundingMode.HALF_EVEN)
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }

  private String filled(String text) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            found -> {
              String name = Parameters.tidy(found.group(1));
              return Matcher.quoteReplacement(
                  values.containsKey(name) ? amount(name) : found.group());
            });
  }

  private int count(String name, int absent, int least, int most) {
    String text = values.getOrDefault(name, String.valueOf(absent));
    Integer count = Ints.tryParse(text);
    if (count == null || count < least || count > most) {
      throw new IllegalArgumentException(
          "Bad value for %s: '%s' is not a whole number from %s to %s"
              .formatted(name, text, least, most));
    }
    return count;
  }
}
