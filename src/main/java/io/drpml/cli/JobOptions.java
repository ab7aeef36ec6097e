package io.drpml.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.bootstrap.Placement;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.Launcher;
import io.drpml.cli.launch.Program;
import io.drpml.faultinject.FaultPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that starts ranks. */
final class JobOptions {
  /** More JVMs than this on one machine is a typing mistake. */
  private static final int MAX_LOCAL_RANKS = 1024;

  /** Each takes a thread. */
  private static final int MAX_SIMULATED_RANKS = 16_384;

  @Option(
      names = "--transport",
      paramLabel = "gm|tcp|gm,tcp",
      description = "The transport (default: gm). run also takes sim, for virtual time.")
  private @Nullable String transport;

  @Option(
      names = "--faults",
      paramLabel = "PLAN",
      description =
          "Faults to inject, such as \"loss 5%% corrupt 1%% reorder 10%% duplicate 1%% delay 200us\".")
  private List<String> faults = new ArrayList<>();

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Seeds faults and traffic (default: 1).")
  private @Nullable String seed;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Changes a setting; drpml info lists them.")
  private Map<String, String> changes = new LinkedHashMap<>();

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "Goes to each rank's JVM, such as --jvm-option=-Xmx128m.")
  List<String> jvmOptions = new ArrayList<>();

  /** Checks everything that can be checked before a rank starts. */
  Settings settings(int ranks) {
    checkReal();
    return settingsForRun(ranks);
  }

  /** For a process that a scheduler has started as one of so many ranks. */
  Settings settingsAsRank(int ranks) {
    checkReal();
    checkArgument(
        jvmOptions.isEmpty(),
        "--jvm-option comes too late for a rank that a scheduler has started; set JDK_JAVA_OPTIONS");
    return gather(ranks);
  }

  private void checkReal() {
    checkArgument(
        !isSimulated(),
        "--transport sim is for run; this command measures real sockets in real time. See also drpml sim");
  }

  boolean isSimulated() {
    return transport != null && Ascii.equalsIgnoreCase(transport.strip(), "sim");
  }

  /** As {@link #settings}, for a command that can also use the simulator. */
  Settings settingsForRun(int ranks) {
    int most = isSimulated() ? MAX_SIMULATED_RANKS : MAX_LOCAL_RANKS;
    checkArgument(
        ranks >= 1 && ranks <= most, "-n %s is out of range: it must be from 1 to %s", ranks, most);
    Settings settings = gather(ranks);
    if (!isSimulated() && settings.get(Setting.INTERFACES).isEmpty()) {
      FaultPlan.parse(settings.get(Setting.FAULTS))
          .checkRails(Splitter.on(',').splitToList(settings.get(Setting.TRANSPORT)));
    }
    return settings;
  }

  private Settings gather(int ranks) {
    warnOfUnknownVariables();
    Settings settings = Settings.defaults().withEnvironment(System.getenv());
    for (Map.Entry<String, String> change : changes.entrySet()) {
      settings = settings.with(change.getKey(), change.getValue());
    }
    settings =
        transport == null || isSimulated() ? settings : settings.with(Setting.TRANSPORT, transport);
    settings = seed == null ? settings : settings.with(Setting.SEED, seed);
    settings =
        faults.isEmpty() ? settings : settings.with(Setting.FAULTS, String.join("\n", faults));
    FaultPlan.parse(settings.get(Setting.FAULTS)).checkRanks(ranks);
    return settings;
  }

  /** Runs one of drpml's own rank programs. */
  int launch(int ranks, Class<?> main, Object... arguments)
      throws IOException, InterruptedException {
    Settings settings = settings(ranks);
    try (Launcher launcher = new Launcher()) {
      return launcher
          .run(ranks, settings, Program.builtIn(jvmOptions, main, arguments))
          .map(Launcher.Exit::statusOfBuiltIn)
          .orElse(ExitStatus.OK);
    }
  }

  /** A misspelt variable would otherwise be passed over, and a soak pass with no faults. */
  private static void warnOfUnknownVariables() {
    Set<String> known = Setting.all().stream().map(Setting::variable).collect(Collectors.toSet());
    System.getenv().keySet().stream()
        .filter(
            name ->
                name.startsWith("DRPML_")
                    && !known.contains(name)
                    && !Placement.VARIABLES.contains(name))
        .sorted()
        .forEach(
            name ->
                System.err.println(
                    "drpml: "
                        + name
                        + " names no setting and is ignored; drpml info lists the variables"));
  }
}
