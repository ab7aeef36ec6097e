package io.drpml.cli.page;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shapes and labels of one figure, in pixels from its top left corner. */
final class Drawing {
  static final String INK = "#1f2328";
  static final String SOLID = "none";

  /** Wide enough for most letters, since the reader's font is not known. */
  static final int CHAR_WIDTH = 7;

  record Shape(
      String outline,
      String fill,
      String stroke,
      double strokeWidth,
      String dashes,
      boolean crisp,
      @Nullable String hint) {}

  record Label(long x, long y, int degrees, String anchor, String colour, String text) {}

  private final List<Shape> shapes = new ArrayList<>();
  private final List<Label> labels = new ArrayList<>();

  static String point(double x, double y) {
    return Math.round(x * 10) / 10.0 + " " + Math.round(y * 10) / 10.0;
  }

  static String segment(double x1, double y1, double x2, double y2) {
    return "M" + point(x1, y1) + "L" + point(x2, y2);
  }

  static String box(long x, long y, long width, long height) {
    return "M" + x + " " + y + "h" + width + "v" + height + "h" + -width + "z";
  }

  static String circle(double x, double y, int radius) {
    return "M" + point(x, y - radius) + "a" + radius + " " + radius + " 0 1 0 .01 0z";
  }

  void stroke(String outline, String colour, double width, String dashes) {
    shapes.add(new Shape(outline, "none", colour, width, dashes, false, null));
  }

  void dots(String outline, String colour) {
    shapes.add(new Shape(outline, colour, "none", 0, SOLID, false, null));
  }

  /** The hint shows while the pointer is over the boxes. */
  void boxes(String outline, String colour, @Nullable String hint) {
    shapes.add(new Shape(outline, colour, "none", 0, SOLID, true, hint));
  }

  /** The anchor is {@code start}, {@code middle} or {@code end}. */
  void label(double x, double y, String anchor, String text) {
    label(x, y, 0, anchor, INK, text);
  }

  void label(double x, double y, int degrees, String anchor, String colour, String text) {
    labels.add(new Label(Math.round(x), Math.round(y), degrees, anchor, colour, text));
  }

  String svg(String title, int width, int height) {
    return Templates.fill(
        "figure",
        Map.of(
            "title", title, "width", width, "height", height, "shapes", shapes, "labels", labels));
  }
}
