package io.drpml.engine;

import static com.google.common.base.Preconditions.checkState;
import static io.drpml.transport.Transport.NEVER;

import io.drpml.Counter;
import io.drpml.Counters;
import io.drpml.DrpmlException;
import io.drpml.MessageBuffer;
import io.drpml.PathStatus;
import io.drpml.RankFailure;
import io.drpml.SendMode;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.Status;
import io.drpml.reliability.Port;
import io.drpml.reliability.Tally;
import io.drpml.trace.Tracer;
import io.drpml.transport.Rail;
import io.drpml.wire.Identity;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rank's protocol. It does nothing until its {@link Driver} calls it and tells it the time. */
public final class Engine {
  /** Then timers and output get their turn, however much input waits. */
  private static final int POLLS_PER_PASS = 32;

  /** Completions with listeners, which a breakdown has to tell. */
  final Set<Completion> listenedTo = new HashSet<>();

  final Losses losses = new Losses();
  final AttachedBuffer attachedBuffer = new AttachedBuffer(this);
  final Failures failures;
  final Hosts hosts;

  private final Completion closed = new Completion(this);
  private final Identity self;

  private final int maxPending;
  private final Driver driver;
  private final Port port;
  private final Tracer tracer;
  private final Peers peers;
  private final Mailbox mailbox;
  private final Inbound inbound;
  private final Liveness liveness;
  private Status lastStatus = new Status(0, 0, 0);
  private long completions;
  private long passNanos;
  private boolean answersQueued;
  private boolean closing;
  private @Nullable Throwable breakdown;

  public Engine(Identity self, Settings settings, List<Rail> rails, Hosts hosts, Driver driver) {
    this.hosts = hosts;
    failures = new Failures(driver);
    maxPending = settings.get(Setting.MAX_PENDING);
    this.self = self;
    this.driver = driver;

    port = new Port(self, settings, rails);
    tracer = Tracer.open(self, settings, rails, () -> driver.timeOfDayNanos());
    port.traceTo(tracer);
    peers = new Peers(this, port, PullLimits.of(settings), self.size());
    mailbox = new Mailbox(peers, port.pool(), maxPending);
    inbound = new Inbound(self, peers, mailbox, port);
    liveness =
        new Liveness(
            self.rank(),
            peers,
            mailbox,
            new Prospects(self.rank(), peers, mailbox, settings),
            settings);
  }

  /** Runs one bounded pass. Returns the work done; zero means the caller may sleep. */
  public int progress(long startNanos) {
    // Input first: after a pause, waiting ACKs must cancel timers before they fire.
    int work = readInput(startNanos);
    long nowNanos = Math.max(startNanos, inbound.latestNanos());
    passNanos = nowNanos;
    expireTimers(nowNanos);
    work += transmit(nowNanos);
    if (closing && !closed.isDone() && peers.contacted().stream().allMatch(Engine::isFinished)) {
      tracer.close();
      closed.complete();
    }
    return work;
  }

  /** The second half of a pass: sends what is due, without reading. */
  public int transmit(long nowNanos) {
    int work = 0;
    List<Peer> active = peers.active;
    for (int i = 0; i < active.size(); i++) {
      Peer peer = active.get(i);
      work += !peer.hasFailed() && peer.link.send(nowNanos) ? 1 : 0;
    }
    long flushedNanos = port.flush(nowNanos);
    for (int i = 0; i < active.size(); i++) {
      active.get(i).link.onFlushed(flushedNanos);
    }
    peers.dropIdle();
    return work;
  }

  /** When the next pass is due, if no input comes and no operation starts. */
  public long nextDeadline() {
    long deadline = Math.min(port.nextDeadline(), liveness.deadline());
    for (int i = 0; i < peers.active.size(); i++) {
      deadline = Math.min(deadline, peers.active.get(i).link.nextDeadline());
    }
    return deadline;
  }

  /** Makes the ACKs that were waiting for a reply to ride on due now. */
  public void prepareToSleep() {
    for (int i = 0; i < peers.active.size(); i++) {
      peers.active.get(i).link.hurryAck();
    }
  }

  /** The driver was asleep on the transport until now, so no input has lain unread. */
  public void onWoken(long nowNanos) {
    port.onInputDrained(nowNanos);
  }

  /** Cancels unmatched receives. Each link is then drained and closed as passes go on. */
  public void beginClose() {
    closing = true;
    mailbox.close();
    peers.contacted().forEach(peers::activate);
  }

  public boolean isClosing() {
    return closing;
  }

  public Completion closed() {
    return closed;
  }

  /** Throws if some send was never acknowledged or never received. */
  public void checkNothingLost() {
    checkNotBroken();
    losses.throwIfAny();
  }

  /**
   * A pass threw, so no state can be trusted. Every operation now fails, and no pass may follow.
   */
  public void onBreakdown(Throwable cause) {
    breakdown = cause;
    List.copyOf(listenedTo).forEach(Completion::tellListeners);
    tracer.close();
  }

  public boolean isBroken() {
    return breakdown != null;
  }

  public int rank() {
    return self.rank();
  }

  public int size() {
    return self.size();
  }

  public Driver driver() {
    return driver;
  }

  public Counters counters() {
    return port.tally().snapshot();
  }

  /** For every other rank that has been contacted, each rail's state and counts. */
  public List<PathStatus> paths() {
    return peers.contacted().stream()
        .filter(peer -> peer.rank != rank())
        .sorted(Comparator.comparingInt(peer -> peer.rank))
        .flatMap(peer -> peer.link.paths(peer.hasFailed()).stream())
        .toList();
  }

  /** From now on all ranks are watched, also those that nothing waits on. */
  public List<RankFailure> failures() {
    liveness.watchAll(size());
    return failures.known();
  }

  /** Watches all ranks, as {@link #failures} does. The listener runs outside the engine. */
  public void onFailure(Consumer<RankFailure> listener) {
    liveness.watchAll(size());
    failures.listen(listener);
  }

  /** What this rank is waiting for, as of its last pass. */
  public String describe() {
    return Diagnosis.ofRank(passNanos, rank(), mailbox, peers.contacted());
  }

  /** Whether no message, block or user's buffer is held. */
  public boolean retainsNothing() {
    return port.pool().lentBlocks() == 0 && peers.contacted().stream().allMatch(Peer::isDrained);
  }

  /** The arguments must be in range, and the destination is a rank of the context. */
  Operation send(MessageBuffer data, Context context, int destination, int tag, SendMode mode) {
    checkOpen();
    Peer peer = peers.get(context.jobRank(destination));
    Supplier<RuntimeException> ending = peer.ending();
    if (ending != null) {
      throw ending.get();
    }
    if (peer.outgoing.withoutCredit().size() >= maxPending) {
      throw new DrpmlException(
          "%s sends already wait for %s to receive, which is the limit. Wait for some of them first, or raise max_pending."
              .formatted(maxPending, peer.name()));
    }
    SendOperation send = new SendOperation(peer, data, context, tag, mode == SendMode.SYNCHRONOUS);
    if (mode == SendMode.BUFFERED) {
      attachedBuffer.send(send);
    } else {
      peer.outgoing.start(send);
    }
    port.tally().count(Counter.MESSAGES_SENT);
    if (tracer != Tracer.OFF) {
      MessageTracing.follow(send, tracer);
    }
    peers.activate(peer);
    driver.onQueued(peer.rank, data.bytes());
    return send;
  }

  /** The arguments must be in range, and the source is a rank of the context or the wildcard. */
  Operation receive(MessageBuffer into, Context context, int source, int tag) {
    checkOpen();
    ReceiveOperation receive =
        new ReceiveOperation(this, into, context, context.jobRank(source), tag);
    answersQueued = false;
    mailbox.post(receive);
    if (tracer != Tracer.OFF) {
      MessageTracing.follow(receive, context.jobRank(source), tag, tracer);
    }
    sendAnswers(receive.source);
    return receive;
  }

  /** A match may have left a grant or credit to send, which the message's sender is waiting for. */
  void sendAnswers(int source) {
    if (answersQueued) {
      answersQueued = false;
      driver.onQueued(source, 0);
    }
  }

  void flush() {
    checkOpen();
    List<FlushOperation> flushes =
        peers.contacted().stream()
            .filter(peer -> !peer.isDrained())
            .map(peer -> peer.outgoing.flush())
            .toList();
    flushes.forEach(flush -> flush.awaitOrThrow(NEVER, flush));
    checkNothingLost();
    flushes.forEach(Operation::result);
  }

  /**
   * Runs of like messages share one status, which spares most waits an allocation. Needs no lock,
   * since a status is immutable.
   */
  Status status(int source, int tag, long bytes) {
    Status status = lastStatus;
    if (status.source() != source || status.tag() != tag || status.bytes() != bytes) {
      status = new Status(source, tag, bytes);
      lastStatus = status;
    }
    return status;
  }

  Mailbox mailbox() {
    return mailbox;
  }

  Inbound inbound() {
    return inbound;
  }

  Tally tally() {
    return port.tally();
  }

  void onCompletion() {
    completions++;
  }

  void onAnswerQueued(Peer peer) {
    peers.activate(peer);
    answersQueued = true;
  }

  boolean hasFailed(int rank) {
    return peers.get(rank).hasFailed();
  }

  void checkNotBroken() {
    if (breakdown != null) {
      throw new DrpmlException(
          "Rank " + rank() + " has stopped after an internal error: " + breakdown, breakdown);
    }
  }

  void checkOpen() {
    checkNotBroken();
    checkState(!closing, "The job is closed.");
  }

  private int readInput(long nowNanos) {
    long completedBefore = completions;
    int polls = 0;
    while (polls < POLLS_PER_PASS) {
      if (inbound.poll(nowNanos) == 0) {
        port.onInputDrained(Math.max(nowNanos, inbound.latestNanos()));
        break;
      }
      polls++;
      // A caller may be waiting for just this, and finding the socket empty takes a system call.
      if (completions != completedBefore && inbound.latestNanos() < timerDeadline()) {
        break;
      }
    }
    return polls;
  }

  private long timerDeadline() {
    long deadline = NEVER;
    for (int i = 0; i < peers.active.size(); i++) {
      deadline = Math.min(deadline, peers.active.get(i).link.timerDeadline());
    }
    return deadline;
  }

  private void expireTimers(long nowNanos) {
    liveness.expire(nowNanos);
    for (int i = 0; i < peers.active.size(); i++) {
      Peer peer = peers.active.get(i);
      if (closing) {
        peer.close(nowNanos);
      }
      peer.link.expireTimers(nowNanos);
    }
  }

  private static boolean isFinished(Peer peer) {
    return peer.hasFailed() || peer.link.isClosed() || (!peer.everHeard && peer.isDrained());
  }
}
