package io.drpml.cli.launch;

import com.google.common.collect.ImmutableList;
import java.util.List;

/** The JVM flags of a launched rank. A rank needs none of them; they make it quiet and quick. */
final class JvmFlags {
  /**
   * The seams of the fast path. Left alone, the JIT compiler inlines the whole path again under
   * each of its entry points, and takes seconds of a core that the ranks are using.
   */
  private static final ImmutableList<String> COMPILED_APART =
      ImmutableList.of(
          "io.drpml.progress.Waiters::await",
          "io.drpml.progress.Pump::run",
          "io.drpml.engine.Engine::progress",
          "io.drpml.engine.Engine::transmit",
          "io.drpml.engine.Inbound::onFrame",
          "io.drpml.engine.Inbound::readBundle",
          "io.drpml.engine.Peer::onAck",
          "io.drpml.engine.Endpoint::start",
          "io.drpml.engine.Endpoint::post",
          "io.drpml.reliability.Path::send*",
          "io.drpml.reliability.Link::sendAck",
          "io.drpml.reliability.Link::onFragment",
          "io.drpml.reliability.Port::trySend",
          "io.drpml.wire.Gate::check",
          "io.drpml.transport.gm.GmTransport::flush",
          "io.drpml.transport.gm.GmTransport::poll",
          "io.drpml.transport.tcp.TcpTransport::flush",
          "io.drpml.transport.tcp.TcpTransport::poll");

  /** With so many, the optimising compilers would take most of the cores for a minute. */
  private static final int CROWDED_RANKS_PER_CORE = 4;

  private JvmFlags() {}

  /**
   * drpml's own rank programs keep almost nothing on the heap, so a nursery that stays in the
   * processor's cache suits them. A user who chooses a collector gets that instead.
   */
  static List<String> forBuiltIn(List<String> userOptions) {
    if (userOptions.stream().anyMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
      return userOptions;
    }
    return ImmutableList.<String>builder()
        .add("-XX:+UseSerialGC", "-Xmn16m")
        .addAll(userOptions)
        .build();
  }

  static List<String> forRank(int ranks) {
    ImmutableList.Builder<String> flags = ImmutableList.builder();
    boolean crowded = ranks >= CROWDED_RANKS_PER_CORE * Runtime.getRuntime().availableProcessors();
    // Unscaled, much of a rank's start runs just often enough to be compiled, and never again.
    flags.add(crowded ? "-XX:TieredStopAtLevel=1" : "-XX:CompileThresholdScaling=5");
    // Without these, Chronicle and newer JDKs print warnings in every rank's output.
    flags.add(
        "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
        "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
        "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED");
    if (Runtime.version().feature() >= 23) {
      flags.add("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow");
    }
    // The JVM's own warnings would otherwise go to standard output. One about an archive that does
    // not fit is of no use.
    flags.add("-Xlog:disable", "-Xlog:all=warning,cds*=off:stderr");
    String archive = System.getProperty("drpml.archive");
    if (archive != null) {
      flags.add("-XX:SharedArchiveFile=" + archive);
    }
    flags.add("-XX:CompileCommand=quiet");
    COMPILED_APART.forEach(method -> flags.add("-XX:CompileCommand=dontinline," + method));
    return flags.build();
  }
}
