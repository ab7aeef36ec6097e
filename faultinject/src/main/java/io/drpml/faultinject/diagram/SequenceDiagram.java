package io.drpml.faultinject.diagram;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.xml.XmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import io.drpml.faultinject.scenario.Address;
import io.drpml.faultinject.scenario.Flight;
import io.drpml.faultinject.scenario.Trace;
import io.drpml.faultinject.scenario.Trial;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A trial as a self-contained SVG. Time runs down, one row for each frame sent and each note, so a
 * microsecond and a minute can share a page.
 */
public final class SequenceDiagram {
  private static final int MAX_ROWS = 1000;
  private static final int MAX_VERDICT_LINES = 16;
  private static final int ROW = 26;
  private static final int LINE = 17;
  private static final int COLUMN = 320;
  private static final int CLOCK = 110;

  /** The first and last ranks have their labels outside, where no arrow crosses them. */
  private static final int MARGIN = 360;

  private static final double CHARACTER = 7.25;
  private static final int BIT = 5;
  private static final String DATA = "#1f5fa8";
  private static final String ANSWER = "#5f6b76";
  private static final String RESEND = "#a35a00";
  private static final String HARM = "#c2182b";
  private static final String INK = "#1b1f23";

  /** Lines go beneath all text. */
  private final StringBuilder lines = new StringBuilder();

  private final StringBuilder texts = new StringBuilder();
  private final Trial trial;
  private final Story story;
  private final List<Row> rows;
  private final List<Integer> ranks;
  private final int width;
  private int top;

  private record Row(long nanos, IntConsumer draw) {}

  private SequenceDiagram(Trial trial) {
    this.trial = trial;
    story = new Story(trial.trace().flights());
    // A crash comes after the frame that it replaces, and any other note before what it sends.
    Map<Boolean, List<Trace.Note>> notes =
        trial.trace().notes().stream()
            .collect(Collectors.partitioningBy(note -> note.mark() == Trace.Mark.STEP));
    rows =
        Stream.of(
                rowsOf(requireNonNull(notes.get(true))),
                story.arrows.stream()
                    .map(arrow -> new Row(arrow.first().sentNanos(), y -> draw(arrow, y))),
                rowsOf(requireNonNull(notes.get(false))))
            .flatMap(some -> some)
            .sorted(Comparator.comparingLong(Row::nanos))
            .toList();
    ranks = IntStream.range(0, trial.scenario().ranks()).boxed().toList();
    width = x(ranks.size() - 1) + MARGIN;
  }

  public static String svg(Trial trial) {
    return new SequenceDiagram(trial).render();
  }

  private Stream<Row> rowsOf(List<Trace.Note> notes) {
    return notes.stream().map(note -> new Row(note.nanos(), y -> draw(note, y)));
  }

  private String render() {
    top = 8;
    Splitter wrap = Splitter.fixedLength((int) ((width - 32) / CHARACTER));
    (trial.failed() ? trial.verdict() : "Passed.")
        .lines()
        .flatMap(wrap::splitToStream)
        .limit(MAX_VERDICT_LINES)
        .forEachOrdered(line -> text(16, top += LINE, "start", trial.failed() ? HARM : INK, line));
    top += 2 * LINE;
    int shown = Math.min(rows.size(), MAX_ROWS);
    int bottom = y(shown);
    ranks.forEach(rank -> drawLifeline(rank, bottom));
    for (int i = 0; i < shown; i++) {
      if (i == 0 || rows.get(i).nanos() != rows.get(i - 1).nanos()) {
        text(CLOCK - 10, y(i) + 4, "end", ANSWER, time(rows.get(i).nanos()));
      }
      rows.get(i).draw().accept(y(i));
    }
    text(
        16,
        bottom + LINE + 8,
        "start",
        ANSWER,
        "Blue: data. Orange: resent. Grey: answers; squares: fragments held. Red: a fault. Rows are not to scale.");
    text(
        16,
        bottom + 2 * LINE + 8,
        "start",
        ANSWER,
        (story.idleFrames == 0 ? "" : "Left out: " + story.idleFrames + " idle pings and answers. ")
            + (shown == rows.size()
                ? ""
                : "Cut off after " + shown + " of " + rows.size() + " rows."));
    return format(
"""
<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='DejaVu Sans Mono,Menlo,Consolas,monospace' font-size='12' xml:space='preserve'>
<rect width='100%%' height='100%%' fill='white'/>
%s%s</svg>
""",
        width, bottom + 3 * LINE + 4, lines, texts);
  }

  private void drawLifeline(int rank, int bottom) {
    int end =
        trial.trace().notes().stream()
            .filter(
                note ->
                    note.rank() == rank
                        && (note.mark() == Trace.Mark.CRASH || note.mark() == Trace.Mark.EXIT))
            .findFirst()
            .map(note -> Math.min(bottom, y(rowsUpTo(note.nanos()) - 1)))
            .orElse(bottom);
    text(x(rank), top, "middle", INK, "rank " + rank);
    lines.append(
        format("<path d='M%d %dV%d' stroke='#aab2ba' stroke-width='2'/>\n", x(rank), top + 8, end));
  }

  private void draw(Trace.Note note, int y) {
    boolean harm = note.mark() == Trace.Mark.CRASH || note.mark() == Trace.Mark.FAULT;
    double half = note.text().length() * CHARACTER / 2 + 6;
    double middle = x(note.rank()) + outward(note.rank()) * (half + 6);
    texts.append(
        format(
            "<rect x='%.0f' y='%d' width='%.0f' height='18' rx='4' fill='%s'/>\n",
            middle - half, y - 10, 2 * half, harm ? "#fde3e5" : "#e9f3e6"));
    texts.append(
        format(
            "<text x='%.0f' y='%d' text-anchor='middle' fill='%s'>%s</text>\n",
            middle, y + 3, harm ? HARM : INK, escape(note.text())));
  }

  private void draw(Arrow arrow, int y) {
    Flight flight = arrow.first();
    int from = x(arrow.source());
    int to = x(arrow.destination());
    int outward = outward(arrow.source());
    int way = outward == 0 ? Integer.signum(to - from) : outward;
    String colour =
        flight.isResend() ? RESEND : flight.address().kind() == Address.Kind.VFRAG ? DATA : ANSWER;
    String stroke =
        flight.fate() != Flight.Fate.INTACT || flight.fault().isPresent() ? HARM : colour;

    int baseline = outward == 0 ? y - 5 : y + 4;
    if (flight.fate() == Flight.Fate.LOST) {
      int end = from + (to - from) * 4 / 5;
      lines.append(
          format(
              "<path d='M%d %dH%dm-5 -5l10 10m0 -10l-10 10' stroke='%s' stroke-width='1.5' fill='none'/>\n",
              from, y, end, stroke));
    } else {
      int end = Math.max(y, yAt(arrow.last().arrivedNanos()));
      lines.append(
          format(
              "<path d='M%d %dL%d %d' stroke='%s' stroke-width='%s'%s/>\n",
              from,
              y,
              to,
              end,
              stroke,
              arrow.last().address().equals(flight.address()) ? "1.2" : "3",
              flight.fate() == Flight.Fate.DAMAGED ? " stroke-dasharray='5 3'" : ""));
      lines.append(
          format(
              "<path d='M0 0l-10 -4v8z' fill='%s' transform='translate(%d %d) rotate(%.1f)'/>\n",
              stroke, to, end, Math.toDegrees(Math.atan2(end - y, to - from))));
    }
    String label = arrow.label(trial.scenario().networks().size() > 1);
    double at = from + way * 10;
    text(at, baseline, way > 0 ? "start" : "end", colour, label);
    at = drawMasks(arrow.masks(), at + way * (label.length() * CHARACTER + 8), way, baseline);
    text(at, baseline, way > 0 ? "start" : "end", HARM, arrow.mishap());
  }

  /** Returns where the next thing may start. */
  private double drawMasks(List<List<Boolean>> masks, double at, int way, int y) {
    List<List<Boolean>> shown = new ArrayList<>();
    int length = 0;
    for (int i = 0;
        i < masks.size() && (i == 0 || length + BIT * masks.get(i).size() < COLUMN / 2);
        i++) {
      shown.add(masks.get(i));
      length += BIT * (masks.get(i).size() + 1);
    }
    double left = way > 0 ? at : at - length;
    for (List<Boolean> mask : shown) {
      for (boolean held : mask) {
        texts.append(
            format(
                "<rect x='%.0f' y='%d' width='%d' height='9' fill='%s' stroke='%s' stroke-width='.5'/>",
                left, y - 9, BIT - 1, held ? ANSWER : "white", held ? ANSWER : HARM));
        left += BIT;
      }
      left += BIT;
    }
    return at + way * length;
  }

  /** On a white ground, since arrows cross it. */
  private void text(double x, int y, String anchor, String colour, String content) {
    if (!content.isEmpty()) {
      texts.append(
          format(
              "<text x='%.0f' y='%d' text-anchor='%s' fill='%s' stroke='white' stroke-width='4' paint-order='stroke'>%s</text>\n",
              x, y, anchor, colour, escape(content)));
    }
  }

  /** Between the rows before and after that time, in proportion. */
  private int yAt(long nanos) {
    int next = rowsUpTo(nanos - 1);
    if (next == 0 || next >= Math.min(rows.size(), MAX_ROWS)) {
      return y(Math.min(next, MAX_ROWS)) - ROW / 2;
    }
    long before = rows.get(next - 1).nanos();
    return y(next - 1)
        + (int) (ROW * (0.2 + 0.7 * (nanos - before) / (rows.get(next).nanos() - before)));
  }

  private int rowsUpTo(long nanos) {
    int count = 0;
    while (count <= MAX_ROWS && count < rows.size() && rows.get(count).nanos() <= nanos) {
      count++;
    }
    return count;
  }

  private int outward(int rank) {
    return rank == 0 ? -1 : rank == ranks.size() - 1 ? 1 : 0;
  }

  private static int x(int rank) {
    return CLOCK + MARGIN + COLUMN * rank;
  }

  private int y(int row) {
    return top + ROW * (row + 1);
  }

  private static String time(long nanos) {
    return nanos < 1_000_000 ? format("%.1f µs", nanos / 1e3) : format("%.3f ms", nanos / 1e6);
  }

  private static String escape(String text) {
    return XmlEscapers.xmlContentEscaper().escape(text);
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
