package io.drpml.cli.page;

import java.util.List;
import java.util.stream.DoubleStream;

/**
 * Lines over two labelled axes, with a legend if there are several. Over categories, they are bars.
 */
public record LinePlot(String title, Axis x, Axis y, List<Series> series) implements Figure {
  private static final int WIDTH = 640;
  private static final int LEFT = 68;
  private static final int RIGHT = WIDTH - 20;
  private static final int TOP = 36;
  private static final int BOTTOM = 256;
  private static final int LEGEND_LINE = 18;
  private static final int MAX_DOTS = 30;
  private static final double GROUP_WIDTH = 0.8;
  private static final String IDEAL = "#57606a";
  private static final String DASHED = "6 4";
  private static final String GRID = "#e3e7eb";

  /** Okabe and Ito's, which stay apart for colour-blind readers. */
  private static final String[] COLOURS = {
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"
  };

  /** A value, and an interval around it. A value that is not a number leaves a gap in its line. */
  public record Point(double x, double y, double low, double high) {
    public Point(double x, double y) {
      this(x, y, y, y);
    }
  }

  /**
   * One line.
   *
   * @param dashed for a line to compare with, such as an ideal
   */
  public record Series(String name, List<Point> points, boolean dashed) {
    public Series(String name, List<Point> points) {
      this(name, points, false);
    }
  }

  @Override
  public String svg() {
    List<Point> shown =
        series.stream().flatMap(s -> s.points.stream()).filter(this::shows).toList();
    Frame frame =
        new Frame(
            x,
            x.ticks(shown.stream().mapToDouble(Point::x)),
            y,
            y.ticks(shown.stream().flatMapToDouble(p -> DoubleStream.of(p.y, p.low, p.high))));
    Drawing drawing = new Drawing();
    frame.draw(drawing);
    long solid = series.stream().filter(line -> !line.dashed).count();
    int legendX = LEFT;
    int legendY = BOTTOM + 54;
    for (int i = 0; i < series.size(); i++) {
      Series line = series.get(i);
      String colour =
          line.dashed && solid == series.size() - 1 ? IDEAL : COLOURS[i % COLOURS.length];
      String dashes = line.dashed ? DASHED : i < COLOURS.length ? Drawing.SOLID : "2 3";
      if (x.categorical()) {
        double width = line.dashed ? GROUP_WIDTH : GROUP_WIDTH / solid;
        double offset =
            series.stream().limit(line.dashed ? 0 : i).filter(each -> !each.dashed).count() * width
                - GROUP_WIDTH / 2;
        drawBars(drawing, frame, line, colour, offset, width);
      } else {
        draw(drawing, frame, line, colour, dashes);
      }
      if (series.size() > 1) {
        int width = 46 + Drawing.CHAR_WIDTH * line.name.length();
        if (legendX > LEFT && legendX + width > WIDTH) {
          legendX = LEFT;
          legendY += LEGEND_LINE;
        }
        drawing.stroke(Drawing.segment(legendX, legendY, legendX + 22, legendY), colour, 2, dashes);
        drawing.label(legendX + 28, legendY, "start", line.name);
        legendX += width;
      }
    }
    return drawing.svg(title, WIDTH, legendY + 12);
  }

  private boolean shows(Point point) {
    return x.shows(point.x) && y.shows(point.y);
  }

  private void draw(Drawing drawing, Frame frame, Series line, String colour, String dashes) {
    StringBuilder path = new StringBuilder();
    StringBuilder intervals = new StringBuilder();
    StringBuilder dots = new StringBuilder();
    boolean joined = false;
    for (Point point : line.points) {
      if (shows(point)) {
        double across = frame.across(point.x);
        path.append(joined ? "L" : "M").append(Drawing.point(across, frame.down(point.y)));
        dots.append(Drawing.circle(across, frame.down(point.y), 3));
        intervals.append(frame.interval(across, point));
      }
      joined = shows(point);
    }
    drawing.stroke(path.toString(), colour, 1.8, dashes);
    drawing.stroke(intervals.toString(), colour, 1.2, Drawing.SOLID);
    if (!line.dashed && line.points.size() <= MAX_DOTS) {
      drawing.dots(dots.toString(), colour);
    }
  }

  /** The offset and the width are in categories. A dashed series is a level over each group. */
  private void drawBars(
      Drawing drawing, Frame frame, Series line, String colour, double offset, double width) {
    for (Point point : line.points.stream().filter(this::shows).toList()) {
      long left = Math.round(frame.across(point.x + offset));
      long right = Math.round(frame.across(point.x + offset + width)) - 2;
      long top = Math.min(BOTTOM - 1, Math.round(frame.down(point.y)));
      if (line.dashed) {
        drawing.stroke(
            Drawing.segment((double) left, (double) top, (double) right, (double) top),
            colour,
            1.8,
            DASHED);
      } else {
        drawing.boxes(
            Drawing.box(left, top, Math.max(1, right - left), BOTTOM - top),
            colour,
            line.name + ": " + Text.number(point.y));
        drawing.stroke(
            frame.interval((left + right) / 2.0, point), Drawing.INK, 1.2, Drawing.SOLID);
      }
    }
  }

  private record Frame(Axis x, List<Double> xTicks, Axis y, List<Double> yTicks) {
    double across(double value) {
      return LEFT + (RIGHT - LEFT) * x.share(value, xTicks);
    }

    double down(double value) {
      return BOTTOM - (BOTTOM - TOP) * y.share(value, yTicks);
    }

    String interval(double across, Point point) {
      double low = down(point.low);
      double high = down(point.high);
      return point.high > point.low
          ? Drawing.segment(across, low, across, high)
              + Drawing.segment(across - 4, low, across + 4, low)
              + Drawing.segment(across - 4, high, across + 4, high)
          : "";
    }

    void draw(Drawing drawing) {
      StringBuilder grid = new StringBuilder();
      double taken = Double.NEGATIVE_INFINITY;
      for (Axis.Mark mark : x.marksAt(xTicks)) {
        double at = across(mark.at());
        double half = Drawing.CHAR_WIDTH * mark.text().length() / 2.0;
        if (x.categorical()) {
          drawing.label(
              at,
              BOTTOM + 14,
              "middle",
              Text.shorten(mark.text(), (RIGHT - LEFT) / x.marks().size() / Drawing.CHAR_WIDTH));
        } else if (at - half > taken) {
          grid.append(Drawing.segment(at, TOP, at, BOTTOM));
          drawing.label(at, BOTTOM + 14, "middle", mark.text());
          taken = at + half;
        }
      }
      for (double tick : yTicks) {
        grid.append(Drawing.segment(LEFT, down(tick), RIGHT, down(tick)));
        drawing.label(LEFT - 6, down(tick), "end", Text.number(tick));
      }
      drawing.stroke(grid.toString(), GRID, 1, Drawing.SOLID);
      drawing.label((LEFT + RIGHT) / 2.0, BOTTOM + 33, "middle", x.label());
      drawing.label(14, (TOP + BOTTOM) / 2.0, -90, "middle", Drawing.INK, y.label());
    }
  }
}
