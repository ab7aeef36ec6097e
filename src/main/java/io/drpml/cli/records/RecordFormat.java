package io.drpml.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.google.common.hash.Hashing;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** How the files of a soak are named, and how their lines are written and read. */
public final class RecordFormat {
  public static final int VERSION = 1;

  /** The page that {@code drpml report} writes beside the records. */
  public static final String PAGE = "report.html";

  private static final Pattern FILE_NAME = Pattern.compile("rank-\\d+-\\p{XDigit}{12}\\.jsonl");

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private RecordFormat() {}

  public static boolean holdsRecords(Path file) {
    return FILE_NAME.matcher(file.getFileName().toString()).matches();
  }

  /** Returns nothing for a line that is torn or damaged. */
  public static Optional<Line> parse(String line) {
    try {
      return Optional.ofNullable(JSON.readValue(line, Line.class));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  /** The version that a first line states, whatever else it holds. */
  public static int versionOf(String firstLine) {
    try {
      return JSON.readTree(firstLine).at("/soak/version").asInt(VERSION);
    } catch (JsonProcessingException e) {
      return VERSION;
    }
  }

  static String format(Line line) {
    try {
      return JSON.writeValueAsString(line) + "\n";
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  static String fileName(RankInfo writer) {
    return String.format(Locale.ROOT, "rank-%04d%s", writer.rank(), suffix(writer.run()));
  }

  /** The name tells a file's run from the moment that it exists, before anything is in it. */
  static String suffix(String run) {
    return "-" + Hashing.sha256().hashString(run, UTF_8).toString().substring(0, 12) + ".jsonl";
  }
}
