package io.drpml;

/**
 * Word that another rank is lost. A rank that has closed its job has not failed.
 *
 * @param host where it ran; empty in a simulation
 * @param reason the sentence that operations with it now fail with
 * @param gone whether its host has said so; if not, it may be running beyond a broken network
 */
public record RankFailure(int rank, String host, String reason, boolean gone) {}
