package io.drpml.mechanism;

import io.drpml.Settings;

/**
 * What a mechanism is made with.
 *
 * @param frameBytes the length of a full fragment with its header
 * @param firstTransmission the number of each path's first transmission
 */
public record Setup(Settings settings, int frameBytes, long firstTransmission) {}
