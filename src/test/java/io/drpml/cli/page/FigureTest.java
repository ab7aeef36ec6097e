package io.drpml.cli.page;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.cli.page.LinePlot.Point;
import io.drpml.cli.page.LinePlot.Series;
import java.io.StringReader;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class FigureTest {
  private static final String MARKUP = "<a>&\"{{x}}";

  @Test
  void aPlotIsAnSvgFileInWhichTextStaysText() throws Exception {
    Series line = new Series(MARKUP + "\u0007", List.of(new Point(1, 5, 4, 6), new Point(100, 10)));
    Document svg =
        parse(
            new LinePlot(
                MARKUP, Axis.log("Size (B)"), Axis.linear("Rate (MB/s)"), List.of(line, line)));

    assertThat(svg.getElementsByTagName("a").getLength()).isZero();
    assertThat(svg.getDocumentElement().getTextContent())
        .contains(MARKUP, "Size (B)", "Rate (MB/s)");
  }

  @Test
  void pointsAndIntervalsLieWhereTheAxesSayAndWhatALogAxisCannotShowIsAGap() {
    List<Point> points =
        List.of(new Point(1, 0), new Point(10, 5, 0, 10), new Point(0, 3), new Point(100, 10));

    String svg =
        new LinePlot("", Axis.log(""), Axis.linear(""), List.of(new Series("", points))).svg();

    assertThat(svg).contains("\"M68.0 256.0L344.0 146.0M620.0 36.0\"", "\"M344.0 256.0L344.0 36.0");
  }

  @Test
  void ticksAreRoundAndEncloseTheValues() {
    assertThat(Axis.linear("").ticks(DoubleStream.of(3, 72)))
        .containsExactly(0.0, 20.0, 40.0, 60.0, 80.0);
    assertThat(Axis.log("").ticks(DoubleStream.of(0, 3, 720)))
        .containsExactly(1.0, 10.0, 100.0, 1000.0);
    assertThat(Axis.linear("").ticks(DoubleStream.of(Double.NaN))).startsWith(0.0).endsWith(1.0);
    assertThat(Axis.log("").ticks(DoubleStream.of(1e-9, 1e9))).hasSizeLessThan(9);
  }

  @Test
  void aHeatMapsRowsAreSenders() throws Exception {
    HeatMap map =
        new HeatMap(
            "", List.of(MARKUP, "b"), List.of(Double.NaN, 412.0, 0.0, Double.NaN), 1, Set.of());

    assertThat(parse(map).getDocumentElement().getTextContent())
        .contains("from " + MARKUP + " to b: 412", "from b to " + MARKUP + ": 0");
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "0.30000001, 0.3",
    "999.6, 1k",
    "12500, 12.5k",
    "-2000000, -2M",
    "0.001, 0.001"
  })
  void numbersHaveThreeDigits(double value, String text) {
    assertThat(Text.number(value)).isEqualTo(text);
  }

  private static Document parse(Figure figure) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new InputSource(new StringReader(figure.svg())));
  }
}
