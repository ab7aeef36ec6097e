package io.drpml.cli.page;

/** A picture that can stand in a page or in a file of its own. */
public sealed interface Figure permits LinePlot, HeatMap {
  String svg();
}
