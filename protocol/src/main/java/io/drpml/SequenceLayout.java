package io.drpml;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Layouts at offsets of their own, one after the other in the message. A plain run has no parts.
 */
final class SequenceLayout extends Layout {
  private final Layout[] parts;
  private final long[] offsets;

  /** Strictly ascending, because empty parts are left out. */
  private final long[] bytesBefore;

  private SequenceLayout(Shape shape, Layout[] parts, long[] offsets, long[] bytesBefore) {
    super(shape);
    this.parts = parts;
    this.offsets = offsets;
    this.bytesBefore = bytesBefore;
  }

  static Layout run(long bytes) {
    return new SequenceLayout(
        new Shape(bytes, 0, bytes, 0, bytes, true, 0), new Layout[0], new long[0], new long[0]);
  }

  static Layout of(Layout[] blocks, long[] byteOffsets) {
    int[] kept = IntStream.range(0, blocks.length).filter(i -> blocks[i].size() > 0).toArray();
    if (kept.length == 0) {
      return run(0);
    }
    Layout[] parts = Arrays.stream(kept).mapToObj(i -> blocks[i]).toArray(Layout[]::new);
    long[] offsets = Arrays.stream(kept).mapToLong(i -> byteOffsets[i]).toArray();
    long[] bytesBefore = new long[parts.length];
    Shape shape = moved(parts[0].shape, offsets[0]);
    for (int i = 1; i < parts.length; i++) {
      bytesBefore[i] = shape.size();
      shape = joined(shape, moved(parts[i].shape, offsets[i]));
    }
    return new SequenceLayout(shape, parts, offsets, bytesBefore);
  }

  @Override
  long partAt(long messageByte) {
    int found = Arrays.binarySearch(bytesBefore, messageByte);
    return found >= 0 ? found : -found - 2;
  }

  @Override
  long bytesBefore(long part) {
    return bytesBefore[(int) part];
  }

  @Override
  long offsetOf(long part) {
    return offsets[(int) part];
  }

  @Override
  Layout part(long part) {
    return parts[(int) part];
  }

  private static Shape moved(Shape part, long offset) {
    return new Shape(
        part.size(),
        sum(part.first(), offset),
        sum(part.end(), offset),
        sum(part.lowerBound(), offset),
        sum(part.upperBound(), offset),
        part.dense(),
        part.depth() + 1);
  }

  private static Shape joined(Shape before, Shape next) {
    return new Shape(
        sum(before.size(), next.size()),
        Math.min(before.first(), next.first()),
        Math.max(before.end(), next.end()),
        Math.min(before.lowerBound(), next.lowerBound()),
        Math.max(before.upperBound(), next.upperBound()),
        before.dense() && next.dense() && before.end() == next.first(),
        Math.max(before.depth(), next.depth()));
  }
}
