package io.drpml;

/**
 * The message that an operation carried.
 *
 * @param source the rank that sent it
 * @param bytes its length
 */
public record Status(int source, int tag, long bytes) {}
