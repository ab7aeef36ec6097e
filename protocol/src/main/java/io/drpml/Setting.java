package io.drpml;

import static io.drpml.SettingKinds.choice;
import static io.drpml.SettingKinds.count;
import static io.drpml.SettingKinds.flag;
import static io.drpml.SettingKinds.mechanism;
import static io.drpml.SettingKinds.number;
import static io.drpml.SettingKinds.size;
import static io.drpml.SettingKinds.time;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * One thing that a user can set. The declarations here serve {@link Settings}, {@code --set}, the
 * {@code DRPML_*} variables, {@code drpml info} and docs/settings.md.
 */
public final class Setting<T> {
  /** In the order of their declarations. */
  private static final List<Setting<?>> ALL = new ArrayList<>();

  public static final Setting<String> TRANSPORT =
      new Setting<>(
          "transport",
          "gm",
          "The transport between ranks: gm, tcp, or both. With gm,tcp the first carries the traffic, and the second takes over when it fails.",
          text -> Values.listOf(text, "gm", "tcp", "gm,tcp", "tcp,gm"));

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

  public static final Setting<List<String>> INTERFACES =
      new Setting<>(
          "interfaces",
          "",
          "The interfaces to use, by name or subnet, such as eth0,ib*,10.1.0.0/16. With none, a local job uses loopback, and any other all but loopback and container bridges.",
          Values::interfaces);
  public static final Setting<List<String>> INTERFACES_EXCLUDED =
      new Setting<>(
          "interfaces.exclude",
          "",
          "The interfaces not to use, in the same form.",
          Values::interfaces);
  public static final Setting<Integer> MAX_PTL_MODULES =
      count(
          "max_ptl_modules",
          "4",
          1,
          4,
          "How many interfaces each transport uses at once. Each is a rail.");
  public static final Setting<List<Integer>> PORT_RANGE =
      new Setting<>(
          "port_range",
          "",
          "The ports to listen on, such as 40000-40099. With none, GM starts at 28000 and TCP takes any.",
          Values::portRange);

  public static final Setting<Integer> EAGER_LIMIT =
      size(
          "eager_limit",
          "256KiB",
          "0",
          "1MiB",
          "The largest message that is copied and sent before its receive is posted. At most one vfrag: 90,092 bytes on GM at MTU 1500.");

  public static final Setting<Integer> FIRST_FRAG_SIZE =
      size(
          "first_frag_size",
          "128KiB",
          "0",
          "1MiB",
          "How many bytes of small messages may share a vfrag. The first waits for the last.");

  public static final Setting<Integer> RNDV_BURST_LIMIT =
      size(
          "rndv_burst_limit",
          "1MiB",
          "0",
          "1GiB",
          "The largest message that a receiver asks for whole. It pulls larger ones in pieces.");

  public static final Setting<Integer> RDMA_FRAG_SIZE =
      size("rdma_frag_size", "1MiB", "1KiB", "1GiB", "The size of a pulled piece.");

  public static final Setting<Integer> MIN_FRAG_SIZE =
      size(
          "min_frag_size",
          "64KiB",
          "0",
          "1GiB",
          "A last piece smaller than this is pulled together with the one before.");

  public static final Setting<Integer> MAX_FRAG_SIZE =
      size(
          "max_frag_size",
          "1MiB",
          "16",
          "2MiB",
          "The largest vfrag of a large message, which a small one may have to wait for.");

  public static final Setting<Integer> RDMA_WINDOW =
      size(
          "rdma_window",
          "16MiB",
          "1",
          "1GiB",
          "A receiver pulls further pieces from a peer while less than this is on its way.");

  public static final Setting<Integer> FREE_LIST_NUM =
      count(
          "free_list_num",
          "32",
          0,
          4096,
          "How many records of vfrags a rank makes at the start, for each direction.");

  public static final Setting<Integer> FREE_LIST_INC =
      count("free_list_inc", "32", 1, 4096, "How many more it makes when they run out.");

  public static final Setting<Integer> CREDIT_BYTES =
      size(
          "credit.bytes",
          "4MiB",
          "0",
          "1GiB",
          "How much unreceived data, plus 128 bytes a message, a rank holds for each sender; past it, only envelopes come.");

  public static final Setting<Integer> CREDIT_ENVELOPES =
      count(
          "credit.envelopes",
          "1048576",
          1,
          1 << 30,
          "How many unreceived messages a rank holds for each sender; past it, sends wait.");

  public static final Setting<Integer> MAX_PENDING =
      count(
          "max_pending",
          "4194304",
          1,
          1 << 30,
          "How many receives may wait for a message, and how many sends to one rank for credit; past it, the call throws.");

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

  public static final Setting<String> PROGRESS =
      choice(
          "progress",
          "What sends ACKs and resends between calls: a helper thread (assisted), nothing (manual), or a thread that polls in their place (dedicated).",
          "assisted",
          "manual",
          "dedicated");

  public static final Setting<Duration> SPIN =
      time(
          "progress.spin",
          "500us",
          "0",
          "How long a waiting thread polls before it sleeps, when each rank has a core.");

  public static final Setting<Integer> GM_MAX_BOARDS =
      count(
          "gm.max_boards_number",
          "4",
          1,
          1024,
          "How many network interfaces are tried for a free port.");

  public static final Setting<Integer> GM_MAX_PORTS =
      count(
          "gm.max_ports_number",
          "2048",
          3,
          65_535,
          "How many ports a board has, the reserved 0, 1 and 3 included. Each rank on a host takes one.");

  public static final Setting<Integer> GM_SEND_TOKENS =
      count(
          "gm.send_tokens",
          "16",
          3,
          1024,
          "How many batches of 64 KiB may wait for full sockets. Two are reserved for ACKs.");

  public static final Setting<Integer> GM_RECEIVE_TOKENS =
      count(
          "gm.receive_tokens",
          "8",
          1,
          1024,
          "How many segments of 64 KiB are posted for one read.");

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

  public static final Setting<String> CHECKSUM =
      mechanism(
          "checksum",
          "The checksum: crc32c, additive (the 2006 design's), internet, none, or a class. Any but the first may let damage through.",
          "crc32c",
          "additive",
          "internet",
          "none");

  public static final Setting<String> RECOVERY =
      mechanism(
          "recovery",
          "The loss-recovery policy: selective, timer (the 2006 design's), go-back-n, or a class.",
          "selective",
          "timer",
          "go-back-n");

  public static final Setting<Duration> RECOVERY_TIMER =
      time(
          "recovery.timer",
          "100ms",
          "10us",
          "How long recovery=timer waits before it resends a vfrag.");

  public static final Setting<String> CONGESTION =
      mechanism(
          "congestion",
          "The congestion policy, except over TCP: delay, reno, fixed, or a class.",
          "delay",
          "reno",
          "fixed");

  public static final Setting<Integer> CONGESTION_WINDOW =
      size(
          "congestion.window",
          "256KiB",
          "1",
          "1GiB",
          "The bytes in flight under congestion=fixed.");

  public static final Setting<String> TRACE =
      new Setting<>("trace", "", "A directory in which each rank writes its trace.", text -> text);

  public static final Setting<String> TRACE_FORMAT =
      new Setting<>(
          "trace.format",
          "jsonl,pcapng",
          "What is traced: events (jsonl), frames (pcapng), or both.",
          text -> Values.listOf(text, "jsonl", "pcapng", "jsonl,pcapng", "pcapng,jsonl"));

  public static final Setting<Long> TRACE_LIMIT =
      new Setting<>(
          "trace.limit",
          "64MiB",
          "The size at which each trace file ends.",
          text -> Values.longSize(text, "4KiB", "1024GiB"));

  public static final Setting<Integer> TRACE_PAYLOAD =
      size(
          "trace.payload",
          "128",
          "0",
          "128KiB",
          "How much of each frame's payload the pcapng file keeps.");

  private final String name;
  private final String defaultText;
  private final String help;
  private final Function<String, T> parser;
  private final List<String> choices;

  Setting(String name, String defaultText, String help, Function<String, T> parser) {
    this(name, defaultText, help, parser, List.of());
  }

  Setting(
      String name,
      String defaultText,
      String help,
      Function<String, T> parser,
      List<String> choices) {
    this.name = name;
    this.defaultText = defaultText;
    this.help = help;
    this.parser = parser;
    this.choices = choices;
    ALL.add(this);
  }

  public static List<Setting<?>> all() {
    return Collections.unmodifiableList(ALL);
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

  /** The built-in names of a mechanism. Empty for any other setting. */
  public List<String> choices() {
    return choices;
  }

  T parse(String text) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("Bad value for " + name + ": " + e.getMessage(), e);
    }
  }
}
