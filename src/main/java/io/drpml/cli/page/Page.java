package io.drpml.cli.page;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One HTML file that needs no other. */
public record Page(String title, List<Section> sections) {
  /**
   * A heading and what stands under it, in this order. Any list may be empty.
   *
   * @param alerts a list that catches the eye
   * @param columns the headings of a table of {@code rows}
   */
  public record Section(
      String heading,
      List<String> paragraphs,
      List<String> alerts,
      List<String> code,
      List<? extends Figure> figures,
      List<String> columns,
      List<List<String>> rows) {
    public static Section ofText(String heading, List<String> paragraphs, List<String> alerts) {
      return new Section(heading, paragraphs, alerts, List.of(), List.of(), List.of(), List.of());
    }

    public static Section ofFigures(String heading, String text, List<? extends Figure> figures) {
      return new Section(
          heading, List.of(text), List.of(), List.of(), figures, List.of(), List.of());
    }

    public static Section ofTable(String heading, List<String> columns, List<List<String>> rows) {
      return new Section(heading, List.of(), List.of(), List.of(), List.of(), columns, rows);
    }

    public static Section ofCode(String heading, String code) {
      return new Section(
          heading, List.of(), List.of(), List.of(code), List.of(), List.of(), List.of());
    }
  }

  public String html() {
    return Templates.fill("page", this);
  }

  public void write(Path file) throws IOException {
    WholeFile.write(file, html());
  }
}
