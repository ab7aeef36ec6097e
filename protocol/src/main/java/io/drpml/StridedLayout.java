package io.drpml;

/** Copies of one layout at a fixed distance. */
final class StridedLayout extends Layout {
  private final long strideBytes;
  private final Layout element;

  StridedLayout(Shape shape, long strideBytes, Layout element) {
    super(shape);
    this.strideBytes = strideBytes;
    this.element = element;
  }

  static Layout of(long count, long strideBytes, Layout element) {
    if (count <= 1) {
      return count == 0 ? bytes(0) : element;
    }
    Shape one = element.shape;
    long reach = product(count - 1, strideBytes);
    long back = Math.min(0, reach);
    long ahead = Math.max(0, reach);
    boolean empty = one.size() == 0;
    Shape all =
        new Shape(
            product(count, one.size()),
            empty ? 0 : sum(one.first(), back),
            empty ? 0 : sum(one.end(), ahead),
            sum(one.lowerBound(), back),
            sum(one.upperBound(), ahead),
            empty || (one.dense() && strideBytes == one.size()),
            one.depth() + 1);
    return new StridedLayout(all, strideBytes, element);
  }

  @Override
  long partAt(long messageByte) {
    return messageByte / element.size();
  }

  @Override
  long bytesBefore(long part) {
    return part * element.size();
  }

  @Override
  long offsetOf(long part) {
    return part * strideBytes;
  }

  @Override
  Layout part(long part) {
    return element;
  }
}
