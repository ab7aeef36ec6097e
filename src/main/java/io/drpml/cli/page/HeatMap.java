package io.drpml.cli.page;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/**
 * A value for each sender, in rows, and each receiver, in columns, on a logarithmic colour scale.
 *
 * @param values row after row; not a number where there is none
 * @param alarming the scale reaches at least this far, so that small values stay pale
 * @param ringed indexes into {@code values}, of cells that are to be found even when they are tiny
 */
public record HeatMap(
    String title, List<String> names, List<Double> values, double alarming, Set<Integer> ringed)
    implements Figure {
  private static final int MAX_SIDE = 512;
  private static final int MAX_CELL = 64;
  private static final int MIN_CELL_WITH_NUMBER = 40;
  private static final int MIN_CELL_WITH_HINT = 16;
  private static final int MAX_NAME_CHARS = 18;
  private static final int MAX_NAMES = 32;
  private static final int LEGEND_WIDTH = 40;
  private static final String NO_VALUE = "#ffffff";
  private static final String ZERO = "#e8eef2";

  /** ColorBrewer's yellow to red, which darkens steadily and so also reads in grey. */
  private static final List<String> COLOURS =
      List.of("#ffffb2", "#fed976", "#feb24c", "#fd8d3c", "#fc4e2a", "#e31a1c", "#b10026");

  @Override
  public String svg() {
    int size = names.size();
    int cell = Math.max(1, Math.min(MAX_CELL, MAX_SIDE / size));
    int longest = names.stream().mapToInt(name -> shorten(name).length()).max().orElse(0);
    int left = 30 + Drawing.CHAR_WIDTH * longest;
    boolean upright = Drawing.CHAR_WIDTH * longest < cell;
    int top = upright ? 66 : left + 26;
    Grid grid = new Grid(left, top, cell, size);
    List<Double> bounds =
        Axis.log("")
            .ticks(
                DoubleStream.concat(
                    values.stream().mapToDouble(v -> v), DoubleStream.of(alarming)));
    Drawing drawing = new Drawing();
    drawCells(drawing, grid, bounds);
    drawNames(drawing, grid, upright);
    int legendEnd = drawLegend(drawing, left, top + grid.side() + 14, bounds);
    int width = Math.max(Math.max(left + grid.side(), legendEnd) + 20, 9 * title.length());
    return drawing.svg(title, width, top + grid.side() + 52);
  }

  private record Grid(int left, int top, int cell, int size) {
    int side() {
      return cell * size;
    }

    int x(int index) {
      return left + index % size * cell;
    }

    int y(int index) {
      return top + index / size * cell;
    }
  }

  private void drawCells(Drawing drawing, Grid grid, List<Double> bounds) {
    if (grid.cell >= MIN_CELL_WITH_HINT) {
      for (int index = 0; index < values.size(); index++) {
        drawLargeCell(drawing, grid, index, colour(values.get(index), bounds));
      }
    } else {
      drawSmallCells(drawing, grid, values.stream().map(value -> colour(value, bounds)).toList());
      for (int index : ringed) {
        String ring =
            Drawing.circle(
                grid.x(index) + grid.cell / 2.0, grid.y(index) + grid.cell / 2.0, grid.cell + 6);
        drawing.stroke(ring, Drawing.INK, 1.5, Drawing.SOLID);
      }
    }
  }

  private void drawLargeCell(Drawing drawing, Grid grid, int index, String colour) {
    double value = values.get(index);
    if (Double.isNaN(value)) {
      return;
    }
    String hint =
        "from %s to %s: %s"
            .formatted(
                names.get(index / grid.size), names.get(index % grid.size), Text.number(value));
    drawing.boxes(
        Drawing.box(grid.x(index), grid.y(index), grid.cell - 1L, grid.cell - 1L), colour, hint);
    if (grid.cell >= MIN_CELL_WITH_NUMBER) {
      String ink = COLOURS.indexOf(colour) >= COLOURS.size() - 2 ? "#ffffff" : Drawing.INK;
      double middle = grid.cell / 2.0;
      drawing.label(
          grid.x(index) + middle, grid.y(index) + middle, 0, "middle", ink, Text.number(value));
    }
  }

  /** One shape for each colour, with neighbours joined, keeps 65,536 cells light. */
  private static void drawSmallCells(Drawing drawing, Grid grid, List<String> colours) {
    Map<String, StringBuilder> outlines = new TreeMap<>();
    int start = 0;
    for (int end = 1; end <= colours.size(); end++) {
      if (end % grid.size == 0 || !colours.get(end).equals(colours.get(start))) {
        outlines
            .computeIfAbsent(colours.get(start), colour -> new StringBuilder())
            .append(
                Drawing.box(
                    grid.x(start), grid.y(start), (long) (end - start) * grid.cell, grid.cell));
        start = end;
      }
    }
    outlines.forEach((colour, outline) -> drawing.boxes(outline.toString(), colour, null));
  }

  private void drawNames(Drawing drawing, Grid grid, boolean upright) {
    for (int i = 0; i < grid.size; i += (grid.size + MAX_NAMES - 1) / MAX_NAMES) {
      double middle = (i + 0.5) * grid.cell;
      String name = shorten(names.get(i));
      drawing.label(grid.left - 5, grid.top + middle, "end", name);
      if (upright) {
        drawing.label(grid.left + middle, grid.top - 11, "middle", name);
      } else {
        drawing.label(grid.left + middle, grid.top - 5, -90, "start", Drawing.INK, name);
      }
    }
    drawing.label(grid.left + grid.side() / 2.0, 37, "middle", "Receiver");
    drawing.label(12, grid.top + grid.side() / 2.0, -90, "middle", Drawing.INK, "Sender");
  }

  /** Returns where it ends on the right. */
  private int drawLegend(Drawing drawing, int left, int y, List<Double> bounds) {
    drawing.boxes(Drawing.box(left, y, 20, 12), ZERO, null);
    drawing.label(left + 10, y + 23, "middle", "0");
    int x = left + LEGEND_WIDTH;
    for (int i = 0; i < bounds.size() - 1; i++, x += LEGEND_WIDTH) {
      drawing.boxes(Drawing.box(x, y, LEGEND_WIDTH, 12), colour(bounds.get(i), bounds), null);
      drawing.label(x, y + 23, "middle", Text.number(bounds.get(i)));
    }
    drawing.label(x, y + 23, "middle", Text.number(bounds.get(bounds.size() - 1)));
    return x;
  }

  private static String colour(double value, List<Double> bounds) {
    if (!(value > 0)) {
      return Double.isNaN(value) ? NO_VALUE : ZERO;
    }
    int steps = bounds.size() - 1;
    int step = 0;
    while (step < steps - 1 && value >= bounds.get(step + 1)) {
      step++;
    }
    int darkest = COLOURS.size() - 1;
    return COLOURS.get(steps == 1 ? darkest : step * darkest / (steps - 1));
  }

  private static String shorten(String name) {
    return Text.shorten(name, MAX_NAME_CHARS);
  }
}
