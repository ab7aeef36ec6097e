package mpi;

import io.drpml.Layout;
import io.drpml.MessageBuffer;
import io.drpml.Reduction;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Shows a user function its items as the datatype lays them out, gaps included. */
record UserReduction(UserFunction function, Datatype type) implements Reduction {
  UserReduction {
    Layout item = type.map().layout();
    if (item.firstByte() < 0 || item.size() > Integer.MAX_VALUE) {
      throw Errors.of(
          MPI.ERR_TYPE,
          "type has a negative displacement or passes 2 GiB, so op cannot be shown it");
    }
  }

  @Override
  public int elementBytes() {
    return (int) Math.max(1, type.map().layout().size());
  }

  @Override
  public void combine(ByteBuffer left, ByteBuffer right) {
    int count = right.limit() / elementBytes();
    if (type.denseBytes() >= 0) {
      function.call(left, right, count, type);
      return;
    }
    Layout items = Layout.contiguous(count, type.map().layout());
    ByteBuffer inOut = spread(right, items);
    function.call(spread(left, items), inOut, count, type);
    MessageBuffer.ofAll(inOut).withLayout(items).pack(0, right, 0, right.limit());
  }

  private static ByteBuffer spread(ByteBuffer packed, Layout items) {
    int bytes = Math.toIntExact(Math.max(items.endByte(), items.extent()));
    ByteBuffer spread = ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    MessageBuffer.of(spread).withLayout(items).unpack(0, packed, 0, packed.limit());
    return spread;
  }
}
