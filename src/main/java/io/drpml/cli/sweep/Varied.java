package io.drpml.cli.sweep;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** A parameter, and the values that it takes. */
public record Varied(String name, List<String> values) {
  private static final CSVFormat LIST =
      CSVFormat.DEFAULT.builder().setIgnoreSurroundingSpaces(true).get();

  /** Reads {@code name=one,two}. A value that holds a comma stands in double quotes. */
  public static Varied parse(String text) {
    List<String> sides = Splitter.on('=').limit(2).trimResults().splitToList(text);
    checkArgument(
        sides.size() == 2 && !sides.get(1).isEmpty(),
        "'%s' is not NAME=VALUE,VALUE..., such as loss=0%,1%",
        text);
    List<String> values;
    try (CSVParser parser = CSVParser.parse(sides.get(1), LIST)) {
      values = parser.stream().flatMap(CSVRecord::stream).toList();
    } catch (IOException | UncheckedIOException e) {
      throw new IllegalArgumentException(
          "The quotes in '" + text + "' do not enclose whole values", e);
    }
    checkArgument(!values.contains(""), "'%s' has an empty value", text);
    checkArgument(Set.copyOf(values).size() == values.size(), "'%s' has a value twice", text);
    return new Varied(Parameters.tidy(sides.get(0)), values);
  }

  String asTyped() {
    return name + "=" + LIST.format(values.toArray());
  }
}
