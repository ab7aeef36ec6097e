package io.drpml.collective;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.drpml.Collectives;
import io.drpml.MessageBuffer;
import io.drpml.Reduction;
import java.util.List;
import java.util.function.Consumer;

/** The collective half of a communicator: checks the caller's arguments, then runs the schedule. */
public abstract class Participant implements Collectives {
  private final Channel channel;
  private final Scratch scratch = new Scratch();

  protected Participant(Channel channel) {
    this.channel = channel;
  }

  @Override
  public final void barrier() {
    run("barrier", Exchanges::barrier);
  }

  @Override
  public final void broadcast(MessageBuffer buffer, int root) {
    checkBuffer(buffer, "buffer", !isRoot(root));
    run("broadcast", call -> new Rooted(call, root).broadcast(buffer));
  }

  @Override
  public final void reduce(MessageBuffer data, MessageBuffer into, Reduction reduction, int root) {
    checkElements(data, reduction);
    if (isRoot(root)) {
      checkCopy(data, into);
    }
    runReduction("reduce", data, reduction, reducer -> reducer.reduce(into, root));
  }

  @Override
  public final void allReduce(MessageBuffer data, MessageBuffer into, Reduction reduction) {
    checkElements(data, reduction);
    checkCopy(data, into);
    runReduction("allReduce", data, reduction, reducer -> reducer.allReduce(into, 0));
  }

  @Override
  public final void reduceScatter(
      MessageBuffer data, MessageBuffer into, long fromByte, Reduction reduction) {
    checkElements(data, reduction);
    checkBuffer(into, "into", true);
    checkArgument(
        fromByte >= 0 && fromByte <= data.bytes() - into.bytes(),
        "%s bytes from byte %s overrun the data of %s",
        into.bytes(),
        fromByte,
        data.bytes());
    runReduction("reduceScatter", data, reduction, reducer -> reducer.allReduce(into, fromByte));
  }

  @Override
  public final void scan(MessageBuffer data, MessageBuffer into, Reduction reduction) {
    checkElements(data, reduction);
    checkCopy(data, into);
    runReduction("scan", data, reduction, reducer -> reducer.scan(into, true));
  }

  @Override
  public final void exclusiveScan(MessageBuffer data, MessageBuffer into, Reduction reduction) {
    checkElements(data, reduction);
    if (channel.rank() > 0) {
      checkCopy(data, into);
    }
    runReduction("exclusive scan", data, reduction, reducer -> reducer.scan(into, false));
  }

  @Override
  public final void gather(MessageBuffer data, List<MessageBuffer> parts, int root) {
    checkGather(data, parts, isRoot(root));
    checkEqual(parts, root);
    run("gather", call -> new Rooted(call, root).gather(data, parts));
  }

  @Override
  public final void gatherVarying(MessageBuffer data, List<MessageBuffer> parts, int root) {
    checkGather(data, parts, isRoot(root));
    run("gather", call -> new Rooted(call, root).gatherDirectly(data, parts));
  }

  @Override
  public final void scatter(List<MessageBuffer> parts, MessageBuffer into, int root) {
    checkScatter(parts, into, root);
    checkEqual(parts, root);
    run("scatter", call -> new Rooted(call, root).scatter(parts, into));
  }

  @Override
  public final void scatterVarying(List<MessageBuffer> parts, MessageBuffer into, int root) {
    checkScatter(parts, into, root);
    run("scatter", call -> new Rooted(call, root).scatterDirectly(parts, into));
  }

  @Override
  public final void allGather(MessageBuffer data, List<MessageBuffer> parts) {
    checkGather(data, parts, true);
    run("allGather", call -> Exchanges.allGather(call, data, parts));
  }

  @Override
  public final void allToAll(List<MessageBuffer> outgoing, List<MessageBuffer> incoming) {
    checkParts(outgoing, "outgoing", false);
    checkParts(incoming, "incoming", true);
    checkCopy(outgoing.get(channel.rank()), incoming.get(channel.rank()));
    run("allToAll", call -> Exchanges.allToAll(call, outgoing, incoming));
  }

  private void runReduction(
      String name, MessageBuffer data, Reduction reduction, Consumer<Reducer> schedule) {
    run(name, data.bytes(), call -> schedule.accept(new Reducer(call, data, reduction, scratch)));
  }

  private void run(String name, Consumer<Call> schedule) {
    run(name, 0, schedule);
  }

  private void run(String name, long agreedBytes, Consumer<Call> schedule) {
    Call call = new Call(channel, name, agreedBytes);
    schedule.accept(call);
    call.end();
  }

  private boolean isRoot(int root) {
    checkArgument(
        root >= 0 && root < channel.size(),
        "root %s is out of range: it must be from 0 to %s",
        root,
        channel.size() - 1);
    return root == channel.rank();
  }

  private void checkGather(MessageBuffer data, List<MessageBuffer> parts, boolean receives) {
    checkBuffer(data, "data", false);
    if (receives) {
      checkParts(parts, "parts", true);
      checkCopy(data, parts.get(channel.rank()));
    }
  }

  @SuppressWarnings("ReferenceEquality") // The same buffer means in place.
  private void checkScatter(List<MessageBuffer> parts, MessageBuffer into, int root) {
    if (!isRoot(root)) {
      checkBuffer(into, "into", true);
      return;
    }
    checkParts(parts, "parts", false);
    if (parts.get(root) != into) {
      checkCopy(parts.get(root), into);
    }
  }

  private void checkEqual(List<MessageBuffer> parts, int root) {
    checkArgument(
        !isRoot(root) || parts.stream().allMatch(part -> part.bytes() == parts.get(0).bytes()),
        "the parts differ in length; use gatherVarying or scatterVarying");
  }

  private void checkParts(List<MessageBuffer> parts, String name, boolean written) {
    checkArgument(
        requireNonNull(parts, name).size() == channel.size(),
        "%s has %s buffers, but there are %s ranks",
        name,
        parts.size(),
        channel.size());
    parts.forEach(part -> checkBuffer(part, name, written));
  }

  private static void checkElements(MessageBuffer data, Reduction reduction) {
    checkBuffer(data, "data", false);
    int elementBytes = requireNonNull(reduction, "reduction").elementBytes();
    checkArgument(
        elementBytes > 0 && data.bytes() % elementBytes == 0,
        "the data's %s bytes are not a whole number of elements of %s bytes",
        data.bytes(),
        elementBytes);
  }

  private static void checkCopy(MessageBuffer data, MessageBuffer into) {
    checkBuffer(into, "into", true);
    checkArgument(
        data.bytes() == into.bytes(),
        "this rank's data has %s bytes, but the place for it has %s",
        data.bytes(),
        into.bytes());
  }

  private static void checkBuffer(MessageBuffer buffer, String name, boolean written) {
    requireNonNull(buffer, name).checkUsable();
    checkArgument(!written || !buffer.isReadOnly(), "the receive buffer (%s) is read-only", name);
  }
}
