package io.drpml.cli.records;

/**
 * Who writes a file of records.
 *
 * @param run the same for all ranks of a job, and different for every job
 * @param settings a description for the reader of the report
 * @param injectsFaults whether this rank has a fault plan, even one that has done nothing yet
 */
public record RankInfo(
    String run, int rank, int size, String host, String settings, boolean injectsFaults) {}
