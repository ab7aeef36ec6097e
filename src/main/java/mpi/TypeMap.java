package mpi;

import com.google.common.math.LongMath;
import io.drpml.Layout;
import io.drpml.Primitive;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that is fixed about a datatype.
 *
 * @param base the unit of its sizes, and what a user function's arrays hold
 * @param element what it consists of throughout, or null if it is mixed
 * @param alignment that of its widest primitive
 * @param resized whether its bounds were set by hand, which types made from it respect
 */
record TypeMap(
    Layout layout,
    Signature signature,
    Primitive base,
    @Nullable Element element,
    int alignment,
    boolean resized) {

  static TypeMap of(Primitive primitive) {
    Element element = new Element(Element.Form.PLAIN, primitive);
    int bytes = primitive.bytes();
    return new TypeMap(
        Layout.bytes(bytes), new Signature(primitive), primitive, element, bytes, false);
  }

  static TypeMap struct(int[] lengths, long[] offsets, List<TypeMap> fields) {
    Layout layout = Layout.struct(lengths, offsets, fields.stream().map(TypeMap::layout).toList());
    List<Integer> used =
        IntStream.range(0, lengths.length).filter(i -> lengths[i] > 0).boxed().toList();
    int alignment = used.stream().mapToInt(i -> fields.get(i).alignment).max().orElse(1);
    LongSummaryStatistics bounds = new LongSummaryStatistics();
    for (int i : used) {
      if (fields.get(i).resized) {
        Layout block = Layout.contiguous(lengths[i], fields.get(i).layout);
        bounds.accept(offsets[i] + block.lowerBound());
        bounds.accept(offsets[i] + block.lowerBound() + block.extent());
      }
    }
    boolean resized = bounds.getCount() > 0;
    boolean uniform = used.stream().map(i -> fields.get(i).element).distinct().count() == 1;
    return new TypeMap(
        resized
            ? layout.resized(bounds.getMin(), bounds.getMax() - bounds.getMin())
            : padded(layout, alignment),
        new Signature(
            used.stream()
                .map(i -> new Signature.Run(lengths[i], fields.get(i).signature))
                .toList()),
        Primitive.BYTE,
        uniform ? fields.get(used.get(0)).element : null,
        alignment,
        resized);
  }

  /** The type whose layout is made of copies of this one's. */
  TypeMap repeatedAs(Layout copies) {
    long count = layout.size() == 0 ? 0 : copies.size() / layout.size();
    return new TypeMap(
        resized ? copies : padded(copies, alignment),
        new Signature(List.of(new Signature.Run(count, signature))),
        base,
        element,
        alignment,
        resized);
  }

  TypeMap resizedTo(long lowerBound, long extent) {
    return new TypeMap(
        layout.resized(lowerBound, extent), signature, base, element, alignment, true);
  }

  TypeMap seenAs(Element whole) {
    return new TypeMap(layout, signature, base, whole, alignment, resized);
  }

  /** The standard rounds an extent up, so that each copy is aligned as the first is. */
  private static Layout padded(Layout layout, int alignment) {
    int padding = LongMath.mod(-layout.extent(), alignment);
    return padding == 0 ? layout : layout.resized(layout.lowerBound(), layout.extent() + padding);
  }
}
