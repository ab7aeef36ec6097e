package io.drpml.cli.sweep;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.drpml.Quantities;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.cli.page.Text;
import io.drpml.faultinject.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One line of runs.csv: what was run, what came of it, and then every setting. */
record Row(Map<String, String> cells) {
  static final String RUN = "run";
  static final String OUTCOME = "outcome";
  static final String DETAIL = "detail";

  private static final List<String> OTHERS =
      List.of("format", "version", RUN, "size_bytes", "program", "clock", OUTCOME, DETAIL);
  private static final int MAX_DETAIL_CHARS = 500;

  /** More than any measurement has, and few enough to hide the errors of rounding. */
  private static final MathContext DIGITS = new MathContext(9);

  /** What a spreadsheet would evaluate. A plain negative number is harmless. */
  private static final Pattern FORMULA = Pattern.compile("(?!-\\d+(\\.\\d+)?$)\\s*[=+@-].*");

  static boolean isReserved(String name) {
    return OTHERS.contains(name) || Result.COLUMNS.contains(name);
  }

  /** All rows of an experiment have the same columns, in the same order. */
  static Row of(String version, Run run, Result result) {
    Configuration configuration = run.configuration();
    boolean builtIn = configuration.workload() != Workload.PROGRAM;
    Map<String, String> cells = new LinkedHashMap<>();
    cells.put("format", String.valueOf(Manifest.FORMAT));
    cells.put("version", version);
    cells.put(RUN, String.valueOf(run.number()));
    cells.putAll(new TreeMap<>(configuration.values()));
    cells.put(Setting.SEED.name(), String.valueOf(run.seed()));
    cells.put(Setting.TRANSPORT.name(), configuration.transport());
    cells.put(Setting.FAULTS.name(), run.settings().text(Setting.FAULTS));
    cells.put(
        Parameters.NETWORK, configuration.simulated() ? configuration.network().toString() : "");
    cells.put(Parameters.RANKS, String.valueOf(configuration.ranks()));
    cells.put(Parameters.WORKLOAD, Words.wordFor(configuration.workload()));
    cells.put("size_bytes", builtIn ? String.valueOf(configuration.bytes()) : "");
    cells.put(Parameters.MESSAGES, builtIn ? String.valueOf(configuration.messages()) : "");
    cells.put(Parameters.WARMUP, builtIn ? Quantities.format(configuration.warmup()) : "");
    cells.put(
        "program",
        builtIn
            ? ""
            : Text.shellWords(
                Lists.asList(
                    configuration.program().get(0),
                    configuration.arguments().toArray(String[]::new))));
    cells.put("clock", configuration.simulated() ? "virtual" : "wall");
    cells.put(OUTCOME, result.ending().word());
    cells.put(DETAIL, Ascii.truncate(result.detail(), MAX_DETAIL_CHARS, "..."));
    Result.COLUMNS.forEach(
        column ->
            cells.put(
                column,
                result.numbers().containsKey(column) ? plain(result.numbers().get(column)) : ""));
    Settings settings = run.settings();
    Setting.all().forEach(setting -> cells.putIfAbsent(setting.name(), settings.text(setting)));
    cells.replaceAll((column, cell) -> inert(cell));
    return new Row(cells);
  }

  String text(String column) {
    return cells.getOrDefault(column, "");
  }

  /** Not a number if the cell is empty. */
  double number(String column) {
    return text(column).isEmpty() ? Double.NaN : Double.parseDouble(text(column));
  }

  int run() {
    return Integer.parseInt(text(RUN));
  }

  boolean succeeded() {
    return text(OUTCOME).equals(RunOutcome.OK.word());
  }

  private static String plain(double number) {
    BigDecimal exact = BigDecimal.valueOf(number).stripTrailingZeros();
    return (exact.scale() <= 0 ? exact : exact.round(DIGITS).stripTrailingZeros()).toPlainString();
  }

  /** A cell stays on one line, so that a line is a run. */
  private static String inert(String cell) {
    String line = Text.printable(cell.replaceAll("\\R\\s*", "; "));
    return FORMULA.matcher(line).matches() ? "'" + line : line;
  }
}
