package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * One thing that a user can set. The declarations here serve {@link Settings}, {@code --set}, the
 * {@code DRPML_*} variables, {@code drpml info} and docs/settings.md.
 */
public final class Setting<T> {
  public static final Setting<String> TRANSPORT =
      choice("transport", "The transport between ranks.", "gm", "tcp");

  public static final Setting<String> FAULTS =
      new Setting<>(
          "faults",
          "",
          "A fault plan, applied to every frame that a rank sends to another.",
          text -> text);

  public static final Setting<Long> SEED =
      number(
          "seed", "1", Long.MIN_VALUE, Long.MAX_VALUE, "Seeds the faults and the soak's traffic.");

  public static final Setting<Duration> PEER_TIMEOUT =
      time(
          "peer.timeout",
          "30s",
          "100ms",
          "How long a rank that is needed may be silent before it counts as failed.");

  public static final Setting<Duration> STARTUP_TIMEOUT =
      time("startup.timeout", "60s", "100ms", "How long a rank waits for the others to join.");

  public static final Setting<Integer> EAGER_LIMIT =
      size(
          "eager.limit",
          "64KiB",
          "0",
          "1MiB",
          "The largest message that is copied and sent before its receive is posted.");

  public static final Setting<Integer> CREDIT_BYTES =
      size(
          "credit.bytes",
          "4MiB",
          "0",
          "1GiB",
          "How much unreceived data a rank holds for each sender; past it, only envelopes come.");

  public static final Setting<Long> CREDIT_ENVELOPES =
      number(
          "credit.envelopes",
          "1048576",
          1,
          1 << 30,
          "How many unreceived messages a rank holds for each sender; past it, sends wait.");

  public static final Setting<Integer> FRAGMENT_BYTES =
      size(
          "fragment.bytes",
          "1MiB",
          "16",
          "1MiB",
          "The largest payload of a frame, where the transport allows it.");

  public static final Setting<Boolean> NETWORK_ORDER =
      flag(
          "wire.network_order", false, "Send headers big-endian. Either order is always accepted.");

  public static final Setting<Long> COUNTER_START =
      number(
          "wire.counter_start",
          "0",
          0,
          1L << 62,
          "Where sequence numbers start, to test their wrap-around. The same on all ranks.");

  public static final Setting<Duration> SPIN =
      time(
          "progress.spin",
          "500us",
          "0",
          "How long a waiting thread polls before it sleeps, when each rank has a core.");

  public static final Setting<Integer> GM_SEGMENT_SIZE =
      size(
          "gm.segment_size",
          "32KiB",
          "1200",
          "32KiB",
          "The largest datagram, where the interface's MTU allows it.");

  public static final Setting<Integer> GM_SOCKET_BUFFER =
      size(
          "gm.socket_buffer",
          "4MiB",
          "128KiB",
          "1GiB",
          "The kernel buffer to ask for; net.core.rmem_max and wmem_max cap it.");

  public static final Setting<Boolean> GM_OFFLOAD =
      flag("gm.offload", true, "Use UDP segmentation offload where the system has it.");

  private static final ImmutableList<Setting<?>> ALL =
      ImmutableList.of(
          TRANSPORT,
          FAULTS,
          SEED,
          PEER_TIMEOUT,
          STARTUP_TIMEOUT,
          EAGER_LIMIT,
          CREDIT_BYTES,
          CREDIT_ENVELOPES,
          FRAGMENT_BYTES,
          NETWORK_ORDER,
          COUNTER_START,
          SPIN,
          GM_SEGMENT_SIZE,
          GM_SOCKET_BUFFER,
          GM_OFFLOAD);

  private final String name;
  private final String defaultText;
  private final String help;
  private final Function<String, T> parser;

  private Setting(String name, String defaultText, String help, Function<String, T> parser) {
    this.name = name;
    this.defaultText = defaultText;
    this.help = help;
    this.parser = parser;
  }

  public static List<Setting<?>> all() {
    return ALL;
  }

  public String name() {
    return name;
  }

  /** The environment variable that sets it. */
  public String variable() {
    return "DRPML_" + Ascii.toUpperCase(name).replace('.', '_');
  }

  public String defaultText() {
    return defaultText;
  }

  public String help() {
    return help;
  }

  T parse(String text) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("Bad value for " + name + ": " + e.getMessage(), e);
    }
  }

  private static Setting<String> choice(String name, String help, String... choices) {
    return new Setting<>(name, choices[0], help, text -> oneOf(text, choices));
  }

  private static Setting<Boolean> flag(String name, boolean byDefault, String help) {
    return new Setting<>(
        name, String.valueOf(byDefault), help, text -> oneOf(text, "true", "false").equals("true"));
  }

  private static String oneOf(String text, String... choices) {
    String word = Ascii.toLowerCase(text);
    checkArgument(
        List.of(choices).contains(word), "'%s' is not one of %s", text, String.join(", ", choices));
    return word;
  }

  private static Setting<Long> number(
      String name, String defaultText, long min, long max, String help) {
    return new Setting<>(
        name,
        defaultText,
        help,
        text -> {
          Long value = Longs.tryParse(text);
          if (value == null || value < min || value > max) {
            throw new IllegalArgumentException(
                "'%s' is not a whole number from %s to %s".formatted(text, min, max));
          }
          return value;
        });
  }

  private static Setting<Integer> size(
      String name, String defaultText, String min, String max, String help) {
    return new Setting<>(
        name,
        defaultText,
        help,
        text -> {
          long bytes = Quantities.parseBytes(text);
          checkArgument(
              bytes >= Quantities.parseBytes(min) && bytes <= Quantities.parseBytes(max),
              "'%s' is not a size from %s to %s",
              text,
              min,
              max);
          return (int) bytes;
        });
  }

  private static Setting<Duration> time(String name, String defaultText, String min, String help) {
    return new Setting<>(
        name,
        defaultText,
        help,
        text -> {
          Duration time = Quantities.parseDuration(text);
          checkArgument(
              time.compareTo(Quantities.parseDuration(min)) >= 0,
              "'%s' is less than %s",
              text,
              min);
          return time;
        });
  }
}
