package io.drpml.engine;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.Communicator.ANY_TAG;
import static io.drpml.transport.Transport.NEVER;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.drpml.Communicator;
import io.drpml.Message;
import io.drpml.MessageBuffer;
import io.drpml.PersistentRequest;
import io.drpml.Request;
import io.drpml.RequestSet;
import io.drpml.SendMode;
import io.drpml.Status;
import io.drpml.collective.Participant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A communicator over one engine: checks the caller's arguments, then hands over. */
public final class Endpoint extends Participant implements Communicator {
  private final Engine engine;
  private final Driver driver;
  private final Context context;
  private long children;

  /** How often each subgroup has been made, by the id of its first context. */
  private final Map<Long, Long> subgroups = new HashMap<>();

  private Endpoint(Engine engine, Context context) {
    super(new CollectiveChannel(engine, context));
    this.engine = engine;
    this.context = context;
    driver = engine.driver();
  }

  public static Communicator world(Engine engine) {
    return new Endpoint(engine, Context.world(engine.size()));
  }

  @Override
  public int rank() {
    return context.rankOf(engine.rank());
  }

  @Override
  public int size() {
    return context.size();
  }

  @Override
  public int jobRank(int rank) {
    checkRank(rank, "the", "");
    return context.jobRank(rank);
  }

  @Override
  public void send(MessageBuffer data, int destination, int tag, SendMode mode) {
    checkSend(data, destination, tag, mode);
    driver.enter();
    try {
      Operation send = start(data, destination, tag, mode);
      // A small send is done already, and not waiting for it lets the next one share its frame.
      if (!send.hasCompleted() || send.hasFailed()) {
        send.finish();
      }
    } finally {
      driver.exit();
    }
  }

  @Override
  public Request isend(MessageBuffer data, int destination, int tag, SendMode mode) {
    checkSend(data, destination, tag, mode);
    driver.enter();
    try {
      return start(data, destination, tag, mode);
    } finally {
      driver.exit();
    }
  }

  @Override
  public PersistentRequest sendInit(MessageBuffer data, int destination, int tag, SendMode mode) {
    checkSend(data, destination, tag, mode);
    return whileLive(() -> new Persistent(driver, data, () -> start(data, destination, tag, mode)));
  }

  @Override
  public Status recv(MessageBuffer into, int source, int tag) {
    checkReceive(into, source, tag);
    driver.enter();
    try {
      return post(into, source, tag).finish();
    } finally {
      driver.exit();
    }
  }

  @Override
  public Request irecv(MessageBuffer into, int source, int tag) {
    checkReceive(into, source, tag);
    driver.enter();
    try {
      return post(into, source, tag);
    } finally {
      driver.exit();
    }
  }

  @Override
  public PersistentRequest recvInit(MessageBuffer into, int source, int tag) {
    checkReceive(into, source, tag);
    return whileLive(() -> new Persistent(driver, into, () -> post(into, source, tag)));
  }

  @Override
  public Status sendRecv(
      MessageBuffer data,
      int destination,
      int sendTag,
      MessageBuffer into,
      int source,
      int receiveTag) {
    checkSend(data, destination, sendTag, SendMode.STANDARD);
    checkReceive(into, source, receiveTag);
    driver.enter();
    try {
      Operation send = start(data, destination, sendTag, SendMode.STANDARD);
      Operation receive = post(into, source, receiveTag);
      send.block(NEVER, false);
      // A message that has come is worth more than the send's error, which the close still reports.
      return send.hasFailed() && receive.tryCancel() ? send.result() : receive.finish();
    } finally {
      driver.exit();
    }
  }

  @Override
  public Status probe(int source, int tag) {
    return whileLive(() -> startProbe(source, tag, false).finish());
  }

  @Override
  public Optional<Status> iprobe(int source, int tag) {
    return whileLive(() -> probeOnce(source, tag, false).map(Operation::result));
  }

  @Override
  public Message mprobe(int source, int tag) {
    return whileLive(() -> claimedBy(startProbe(source, tag, true)));
  }

  @Override
  public Optional<Message> improbe(int source, int tag) {
    return whileLive(() -> probeOnce(source, tag, true).map(Endpoint::claimedBy));
  }

  @Override
  public RequestSet requestSet(Collection<? extends Request> requests) {
    RequestSet set = new OperationSet(engine);
    requests.forEach(set::add);
    return set;
  }

  @Override
  public void flush() {
    driver.runLocked(engine::flush);
  }

  @Override
  public void progress() {
    driver.runLocked(driver::poll);
  }

  @Override
  public void attachBuffer(long bytes) {
    driver.runLocked(() -> engine.attachedBuffer.attach(bytes));
  }

  @Override
  public long detachBuffer() {
    return driver.locked(engine.attachedBuffer::detach);
  }

  @Override
  public Communicator duplicate() {
    return whileLive(() -> new Endpoint(engine, context.duplicate(++children)));
  }

  @Override
  public Optional<Communicator> split(int color, int key) {
    checkArgument(
        color >= 0 || color == NO_COLOR,
        "color %s is out of range: it must be 0 or more, or NO_COLOR",
        color);
    long nthChild = whileLive(() -> ++children);
    long[] choices = new long[size()];
    choices[rank()] = (long) key << Integer.SIZE | Integer.toUnsignedLong(color);
    List<MessageBuffer> parts = MessageBuffer.of(choices).split(size());
    allGather(parts.get(rank()), parts);
    int[] members =
        IntStream.range(0, size())
            .filter(rank -> (int) choices[rank] == color)
            .boxed()
            .sorted(Comparator.comparingLong(rank -> choices[rank]))
            .mapToInt(Integer::intValue)
            .toArray();
    return color == NO_COLOR
        ? Optional.empty()
        : Optional.of(new Endpoint(engine, context.part(nthChild, color, members)));
  }

  @Override
  public Communicator subgroup(int[] ranks, int tag) {
    Arrays.stream(ranks).forEach(member -> checkRank(member, "member", ""));
    checkArgument(Arrays.stream(ranks).distinct().count() == ranks.length, "ranks has a repeat");
    checkArgument(Ints.contains(ranks, rank()), "ranks lacks the caller, rank %s", rank());
    long firstId = context.subgroup(0, tag, ranks).id;
    long earlier = whileLive(() -> subgroups.merge(firstId, 1L, Long::sum)) - 1;
    return new Endpoint(engine, context.subgroup(earlier, tag, ranks));
  }

  @Override
  public void free() {
    checkState(context.id != 0, "The world communicator cannot be freed; close the job instead.");
    driver.runLocked(
        () -> {
          context.checkLive();
          context.freed = true;
          engine.mailbox().free(context);
          driver.poll();
        });
  }

  private Operation start(MessageBuffer data, int destination, int tag, SendMode mode) {
    context.checkLive();
    return engine.send(data, context, destination, tag, mode);
  }

  private Operation post(MessageBuffer into, int source, int tag) {
    context.checkLive();
    return engine.receive(into, context, source, tag);
  }

  private ProbeOperation startProbe(int source, int tag, boolean claims) {
    checkEnvelope(source, tag);
    engine.checkOpen();
    ProbeOperation probe =
        new ProbeOperation(engine, context, context.jobRank(source), tag, claims);
    engine.mailbox().post(probe);
    return probe;
  }

  private Optional<ProbeOperation> probeOnce(int source, int tag, boolean claims) {
    ProbeOperation probe = startProbe(source, tag, claims);
    if (!probe.isDone() || probe.hasFailed()) {
      driver.poll();
    }
    // That a rank has closed, and so has no message, is an answer and not an error.
    boolean none =
        probe.hasFailed()
            ? probe.source == ANY_SOURCE || !engine.hasFailed(probe.source)
            : probe.tryCancel();
    return none ? Optional.empty() : Optional.of(probe);
  }

  private static Message claimedBy(ProbeOperation probe) {
    return new ClaimedMessage(probe, probe.finish());
  }

  private <T> T whileLive(Supplier<T> action) {
    return driver.locked(
        () -> {
          context.checkLive();
          return action.get();
        });
  }

  private void checkSend(MessageBuffer data, int destination, int tag, SendMode mode) {
    requireNonNull(data, "data").checkUsable();
    requireNonNull(mode, "mode");
    checkRank(destination, "destination", "");
    checkArgument(tag >= 0, "tag %s is out of range: a send's tag is 0 or more", tag);
  }

  private void checkReceive(MessageBuffer into, int source, int tag) {
    checkWritable(into);
    checkEnvelope(source, tag);
  }

  static void checkWritable(MessageBuffer into) {
    checkArgument(!requireNonNull(into, "into").isReadOnly(), "the receive buffer is read-only");
    into.checkUsable();
  }

  private void checkEnvelope(int source, int tag) {
    if (source != ANY_SOURCE) {
      checkRank(source, "source", " or ANY_SOURCE");
    }
    checkArgument(
        tag >= 0 || tag == ANY_TAG,
        "tag %s is out of range: a receive's tag is 0 or more, or ANY_TAG",
        tag);
  }

  private void checkRank(int rank, String role, String alternative) {
    if (rank < 0 || rank >= size()) {
      throw new IllegalArgumentException(
          role
              + " rank "
              + rank
              + " is out of range: it must be from 0 to "
              + (size() - 1)
              + alternative);
    }
  }
}
