package io.drpml;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which bytes of a buffer make up a message, and in what order: MPI's derived datatypes. Immutable.
 *
 * <p>A layout's <i>size</i> is the bytes that it picks, and its <i>extent</i> the distance from one
 * copy of it to the next. A layout takes memory for its description, not for its size, and is
 * packed piece by piece from any offset. Blocks of a receive's layout should not overlap.
 */
@SuppressWarnings("ClassInitializationDeadlock") // Its subclasses are reached only through it.
public abstract sealed class Layout permits StridedLayout, SequenceLayout {
  public static final Layout BYTE = bytes(Byte.BYTES);
  public static final Layout CHAR = bytes(Character.BYTES);
  public static final Layout SHORT = bytes(Short.BYTES);
  public static final Layout INT = bytes(Integer.BYTES);
  public static final Layout LONG = bytes(Long.BYTES);
  public static final Layout FLOAT = bytes(Float.BYTES);
  public static final Layout DOUBLE = bytes(Double.BYTES);

  /** Packing recurses, and this stays far within any thread's stack. */
  private static final int MAX_DEPTH = 256;

  final Shape shape;

  /**
   * The bytes picked lie from {@code first} up to {@code end}; the bounds are where copies meet.
   *
   * @param dense whether the bytes picked are one ascending run
   */
  record Shape(
      long size, long first, long end, long lowerBound, long upperBound, boolean dense, int depth) {

    Shape {
      checkArgument(depth <= MAX_DEPTH, "the layout is nested more than %s deep", MAX_DEPTH);
    }
  }

  Layout(Shape shape) {
    this.shape = shape;
  }

  /** One run of bytes. */
  public static Layout bytes(long count) {
    return SequenceLayout.run(checkCount(count, "count"));
  }

  /** Copies of the element, each an extent after the last. */
  public static Layout contiguous(long count, Layout element) {
    return hvector(count, 1, element.extent(), element);
  }

  /** Evenly spaced blocks of elements. The stride, from start to start, is in elements. */
  public static Layout vector(long count, long blockLength, long stride, Layout element) {
    return hvector(count, blockLength, product(stride, element.extent()), element);
  }

  /** Like {@link #vector}, with the stride in bytes. */
  public static Layout hvector(long count, long blockLength, long strideBytes, Layout element) {
    Layout block =
        StridedLayout.of(checkCount(blockLength, "blockLength"), element.extent(), element);
    return StridedLayout.of(checkCount(count, "count"), strideBytes, block);
  }

  /** Blocks of elements, each with its own length and displacement in elements. */
  public static Layout indexed(int[] blockLengths, int[] displacements, Layout element) {
    long[] offsets =
        Arrays.stream(displacements).mapToLong(place -> product(place, element.extent())).toArray();
    return hindexed(blockLengths, offsets, element);
  }

  /** Like {@link #indexed}, with the displacements in bytes. */
  public static Layout hindexed(int[] blockLengths, long[] byteOffsets, Layout element) {
    return struct(blockLengths, byteOffsets, Collections.nCopies(blockLengths.length, element));
  }

  /** Fields of different layouts at byte offsets. Use {@link #resized} for padding at the end. */
  public static Layout struct(int[] blockLengths, long[] byteOffsets, List<Layout> fields) {
    checkArgument(
        blockLengths.length == byteOffsets.length && blockLengths.length == fields.size(),
        "there are %s block lengths, %s displacements and %s layouts, which must be as many",
        blockLengths.length,
        byteOffsets.length,
        fields.size());
    Layout[] blocks = new Layout[blockLengths.length];
    Arrays.setAll(
        blocks, i -> contiguous(checkCount(blockLengths[i], "block length"), fields.get(i)));
    return SequenceLayout.of(blocks, byteOffsets.clone());
  }

  /** The same bytes, with copies this far apart. */
  public final Layout resized(long lowerBound, long extent) {
    Shape bounded =
        new Shape(
            size(),
            firstByte(),
            endByte(),
            lowerBound,
            sum(lowerBound, checkCount(extent, "extent")),
            isDense(),
            shape.depth() + 1);
    return new StridedLayout(bounded, 0, this);
  }

  public final long size() {
    return shape.size();
  }

  public final long lowerBound() {
    return shape.lowerBound();
  }

  public final long extent() {
    return shape.upperBound() - shape.lowerBound();
  }

  /** The offset of the lowest byte picked. */
  public final long firstByte() {
    return shape.first();
  }

  /** The offset just past the highest byte picked. */
  public final long endByte() {
    return shape.end();
  }

  /** Whether copies of it pick every byte from offset zero on, in order. */
  public final boolean isContiguous() {
    return isDense() && firstByte() == 0 && extent() == size();
  }

  final boolean isDense() {
    return shape.dense();
  }

  /**
   * Copies at least one of this layout's bytes, from {@code skip} on, with it placed at the origin.
   */
  final void copy(
      boolean outward,
      Storage storage,
      long origin,
      long skip,
      @Nullable Object packedBase,
      long packedOffset,
      int length) {
    if (isDense()) {
      storage.copy(outward, origin + firstByte() + skip, packedBase, packedOffset, length);
      return;
    }
    long part = skip == 0 ? 0 : partAt(skip);
    long skipInPart = skip - bytesBefore(part);
    for (int done = 0; done < length; part++, skipInPart = 0) {
      Layout inner = part(part);
      int piece = (int) Math.min(length - done, inner.size() - skipInPart);
      if (piece > 0) {
        inner.copy(
            outward,
            storage,
            origin + offsetOf(part),
            skipInPart,
            packedBase,
            packedOffset + done,
            piece);
      }
      done += piece;
    }
  }

  /** The index of the part that holds this byte of the message. */
  abstract long partAt(long messageByte);

  abstract long bytesBefore(long part);

  abstract long offsetOf(long part);

  abstract Layout part(long part);

  static long sum(long a, long b) {
    return inRange(LongMath.saturatedAdd(a, b));
  }

  static long product(long a, long b) {
    return inRange(LongMath.saturatedMultiply(a, b));
  }

  /** The margin lets any two values be subtracted. */
  private static long inRange(long bytes) {
    checkArgument(
        bytes > -(1L << 62) && bytes < 1L << 62, "the layout is too large: it passes 2^62 bytes");
    return bytes;
  }

  private static long checkCount(long count, String name) {
    checkArgument(count >= 0, "the %s %s is negative", name, count);
    return inRange(count);
  }
}
