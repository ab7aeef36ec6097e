package io.drpml.cli.sweep;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.faultinject.FaultKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The names that a sweep can set or vary: its own, the faults, the settings, and placeholders. */
public final class Parameters {
  public static final String WORKLOAD = "workload";
  public static final String SIZE = "size";
  static final String MESSAGES = "messages";
  public static final String RANKS = "ranks";
  public static final String NETWORK = "network";
  static final String BURST = "burst";
  static final String WARMUP = "warmup";

  static final List<String> OWN = List.of(WORKLOAD, SIZE, MESSAGES, RANKS, NETWORK, BURST, WARMUP);
  static final List<FaultKind> FAULTS =
      Arrays.stream(FaultKind.values()).filter(kind -> kind != FaultKind.CUSTOM).toList();
  static final List<String> KNOWN =
      Stream.of(
              OWN.stream(),
              FAULTS.stream().map(FaultKind::word),
              Setting.all().stream().map(Setting::name))
          .flatMap(names -> names)
          .toList();

  private Parameters() {}

  /** Letter case makes no difference, and {@code drop} means {@code loss}, as in a fault plan. */
  public static String tidy(String name) {
    String word = Ascii.toLowerCase(name.strip());
    return word.equals("drop") ? FaultKind.LOSS.word() : word;
  }

  /** Refuses a name that would make no difference to any run. */
  static void checkUsed(String name, List<Configuration> all) {
    if (all.stream().anyMatch(each -> each.hasPlaceholder(name))) {
      checkArgument(
          !Row.isReserved(name), "{%s} has the name of a column of results; choose another", name);
      return;
    }
    if (!KNOWN.contains(name)) {
      throw new IllegalArgumentException(
          "Unknown parameter '%s'. Did you mean '%s'? A name of your own needs a {%s} in the faults, the network or the program's arguments."
              .formatted(name, Settings.nearest(name, KNOWN), name));
    }
    switch (name) {
      case SIZE, MESSAGES, WARMUP ->
          checkArgument(
              all.stream().anyMatch(each -> each.workload() != Workload.PROGRAM),
              "%s is for the built-in workloads; to pass it to the program, write {%s} among its arguments",
              name,
              name);
      case NETWORK ->
          checkArgument(
              all.stream().anyMatch(Configuration::simulated),
              "--network is for the simulator; on real sockets, use --faults");
      case BURST ->
          checkArgument(
              all.get(0).values().containsKey(FaultKind.LOSS.word()),
              "burst needs a loss rate, such as --set loss=1%");
      default -> {}
    }
  }
}
