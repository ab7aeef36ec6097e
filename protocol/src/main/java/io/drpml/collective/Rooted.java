package io.drpml.collective;

import com.google.common.math.IntMath;
import io.drpml.MessageBuffer;
import java.util.List;
import java.util.function.IntConsumer;

/** The collectives that move data from or to one rank. */
final class Rooted {
  /** Longer parts go straight to their rank, since passing them on costs more than it saves. */
  private static final long MAX_RELAYED_BYTES = 2048;

  private final Call call;
  private final int root;

  /** This rank's place in the binomial tree, counted from the root. */
  private final int place;

  /** The distance to the parent. The children lie at each lower power of two. */
  private final int reach;

  Rooted(Call call, int root) {
    this.call = call;
    this.root = root;
    place = Math.floorMod(call.rank - root, call.size);
    reach = place == 0 ? IntMath.ceilingPowerOfTwo(call.size) : Integer.lowestOneBit(place);
  }

  void broadcast(MessageBuffer buffer) {
    if (place > 0) {
      call.receive(buffer, call.after(-reach));
    }
    forEachChild(distance -> call.startSend(buffer, call.after(distance)));
  }

  void gather(MessageBuffer data, List<MessageBuffer> parts) {
    long bytes = data.bytes();
    if (bytes > MAX_RELAYED_BYTES) {
      gatherDirectly(data, parts);
      return;
    }
    MessageBuffer subtree = newSubtree(bytes);
    data.copyTo(subtree.slice(0, bytes));
    forEachChild(child -> call.startReceive(partOf(subtree, child, bytes), call.after(child)));
    call.await();
    if (place > 0) {
      call.startSend(subtree, call.after(-reach));
      return;
    }
    for (int i = 0; i < call.size; i++) {
      subtree.slice(i * bytes, bytes).copyTo(parts.get(call.after(i)));
    }
  }

  void scatter(List<MessageBuffer> parts, MessageBuffer into) {
    long bytes = into.bytes();
    if (bytes > MAX_RELAYED_BYTES) {
      scatterDirectly(parts, into);
      return;
    }
    MessageBuffer subtree = newSubtree(bytes);
    if (place > 0) {
      call.receive(subtree, call.after(-reach));
      subtree.slice(0, bytes).copyTo(into);
    } else {
      for (int i = 0; i < call.size; i++) {
        parts.get(call.after(i)).copyTo(subtree.slice(i * bytes, bytes));
      }
      parts.get(root).copyTo(into);
    }
    forEachChild(child -> call.startSend(partOf(subtree, child, bytes), call.after(child)));
  }

  void gatherDirectly(MessageBuffer data, List<MessageBuffer> parts) {
    if (place > 0) {
      call.startSend(data, root);
      return;
    }
    data.copyTo(parts.get(root));
    for (int i = 1; i < call.size; i++) {
      call.startReceive(parts.get(call.after(i)), call.after(i));
    }
  }

  void scatterDirectly(List<MessageBuffer> parts, MessageBuffer into) {
    if (place > 0) {
      call.startReceive(into, root);
      return;
    }
    for (int i = 1; i < call.size; i++) {
      call.startSend(parts.get(call.after(i)), call.after(i));
    }
    parts.get(root).copyTo(into);
  }

  /** Gives each child's distance, the one with the largest subtree first. */
  private void forEachChild(IntConsumer action) {
    for (int distance = reach / 2; distance > 0; distance /= 2) {
      if (place + distance < call.size) {
        action.accept(distance);
      }
    }
  }

  /** Room for the parts of this rank and all below it, in the order of their places. */
  private MessageBuffer newSubtree(long partBytes) {
    int ranks = Math.min(reach, call.size - place);
    return MessageBuffer.of(new byte[Math.toIntExact(ranks * partBytes)]);
  }

  private static MessageBuffer partOf(MessageBuffer subtree, int child, long partBytes) {
    long from = child * partBytes;
    return subtree.slice(from, Math.min(from, subtree.bytes() - from));
  }
}
