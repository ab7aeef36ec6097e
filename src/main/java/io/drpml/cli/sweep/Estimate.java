package io.drpml.cli.sweep;

import io.drpml.cli.page.LinePlot;
import io.drpml.cli.page.Text;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.StatisticalSummary;

/**
 * A mean over seeds, which is not a number if no run had a value.
 *
 * @param margin half the width of Student's 95% interval; not a number for fewer than two runs
 */
record Estimate(double mean, double margin) {
  static Estimate of(StatisticalSummary sample) {
    long runs = sample.getN();
    return new Estimate(
        sample.getMean(),
        runs < 2
            ? Double.NaN
            : new TDistribution(null, runs - 1.0).inverseCumulativeProbability(0.975)
                * sample.getStandardDeviation()
                / Math.sqrt((double) runs));
  }

  Estimate times(double factor) {
    return new Estimate(mean * factor, margin * factor);
  }

  /** No measure can be negative, so neither is its interval. */
  LinePlot.Point at(double x) {
    return Double.isNaN(margin)
        ? new LinePlot.Point(x, mean)
        : new LinePlot.Point(x, mean, Math.max(0, mean - margin), mean + margin);
  }

  String text() {
    return !Double.isFinite(mean)
        ? ""
        : Text.number(mean) + (margin > 0 ? " ± " + Text.number(margin) : "");
  }
}
