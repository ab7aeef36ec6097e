package io.drpml.cli.page;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;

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
      List<? extends Figure> figures,
      List<String> columns,
      List<List<String>> rows) {
    public static Section ofText(String heading, List<String> paragraphs, List<String> alerts) {
      return new Section(heading, paragraphs, alerts, List.of(), List.of(), List.of());
    }

    public static Section ofFigures(String heading, String text, List<? extends Figure> figures) {
      return new Section(heading, List.of(text), List.of(), figures, List.of(), List.of());
    }

    public static Section ofTable(String heading, List<String> columns, List<List<String>> rows) {
      return new Section(heading, List.of(), List.of(), List.of(), columns, rows);
    }
  }

  public String html() {
    return Templates.fill("page", this);
  }

  /** Replaces the file in one step, so that a reader or a full disk never finds half a page. */
  public void write(Path file) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID());
    try {
      Files.writeString(draft, html());
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
