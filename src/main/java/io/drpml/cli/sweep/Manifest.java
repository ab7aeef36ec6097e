package io.drpml.cli.sweep;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Path;

/**
 * The contents of sweep.json.
 *
 * @param format of this file and of runs.csv
 * @param version of drpml
 * @param codeDigest of drpml, and of the user's program and mechanisms
 */
record Manifest(int format, String version, String codeDigest, Experiment experiment) {
  static final int FORMAT = 1;

  /** Refuses to go on with the saved sweep, unless this is the same one, or has only more seeds. */
  void checkContinues(Manifest saved, Path directory) {
    String advice = "Give another --out, or remove it.";
    checkArgument(
        saved.version.equals(version),
        "%s holds results of drpml %s, and this is %s. %s",
        directory,
        saved.version,
        version,
        advice);
    checkArgument(
        saved
            .experiment
            .withSeeds(Math.max(saved.experiment.seeds(), experiment.seeds()))
            .equals(experiment),
        "%s holds a different experiment. %s It was made by: %s",
        directory,
        advice,
        saved.experiment.command(directory));
    checkArgument(
        saved.codeDigest.equals(codeDigest),
        "%s holds results from before the program, a mechanism or drpml was changed. %s",
        directory,
        advice);
  }
}
