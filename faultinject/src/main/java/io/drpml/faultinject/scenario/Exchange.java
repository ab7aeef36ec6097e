package io.drpml.faultinject.scenario;

import io.drpml.Communicator;
import io.drpml.Counter;
import io.drpml.DrpmlException;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.Request;
import io.drpml.SendMode;
import io.drpml.Status;
import io.drpml.engine.Completion;
import io.drpml.faultinject.check.Payloads;
import io.drpml.faultinject.sim.Activity;
import io.drpml.faultinject.sim.Simulation;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends a scenario's messages, and holds the engine to each of its promises about them. */
final class Exchange {
  private static final Payloads PAYLOADS = new Payloads(1, Send.MAX_BYTES);

  /** Long enough for a message to arrive before its receive is posted. */
  private static final Duration LATENESS = Duration.ofMillis(5);

  /** How long the ranks may go without getting anywhere, once the last fault is over. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Simulation sim;
  private final Saboteur saboteur;
  private final Trace trace;
  private final List<String> violations;
  private final List<Parcel> parcels = new ArrayList<>();
  private final Map<List<Integer>, Deque<Parcel>> unposted = new LinkedHashMap<>();

  /** How many operations of each rank have not ended. */
  private final int[] pending;

  /** One message. Its tag is its place in the scenario, and its receive takes any tag. */
  private static final class Parcel {
    final Send send;
    final int tag;
    final ByteBuffer meant;
    final byte[] space;
    @Nullable Request sending;
    @Nullable Request receiving;
    boolean posted;
    boolean wasRightAtOnce;

    Parcel(Send send, int tag) {
      this.send = send;
      this.tag = tag;
      meant = PAYLOADS.of(0, 0, tag, send.bytes());
      space = new byte[send.bytes()];
    }

    @Override
    public String toString() {
      return "Message " + tag + " (" + send.source() + "->" + send.destination() + ")";
    }
  }

  Exchange(
      Simulation sim, List<Send> sends, Saboteur saboteur, Trace trace, List<String> violations) {
    this.sim = sim;
    this.saboteur = saboteur;
    this.trace = trace;
    this.violations = violations;
    sends.forEach(send -> parcels.add(new Parcel(send, parcels.size())));
    pending = new int[sim.size()];
  }

  void run() {
    for (Parcel parcel : parcels) {
      if (!parcel.send.pause().isZero()) {
        sim.runFor(parcel.send.pause());
      }
      Deque<Parcel> queue =
          unposted.computeIfAbsent(
              List.of(parcel.send.source(), parcel.send.destination()), link -> new ArrayDeque<>());
      queue.add(parcel);
      if (!parcel.send.late()) {
        post(queue);
      }
      start(parcel);
    }
    if (!unposted.values().stream().allMatch(Deque::isEmpty)) {
      sim.runFor(LATENESS);
      unposted.values().forEach(this::post);
    }
    if (settles("has operations that do not end", rank -> pending[rank] == 0)) {
      parcels.forEach(this::checkEnds);
      checkRest();
    }
  }

  private void start(Parcel parcel) {
    Send send = parcel.send;
    byte[] data = new byte[send.bytes()];
    parcel.meant.get(0, data);
    SendMode mode = send.synchronous() ? SendMode.SYNCHRONOUS : SendMode.STANDARD;
    note(
        send.source(),
        (send.synchronous() ? "ssend #" : "send #") + parcel.tag + ", " + send.bytes() + " B");
    parcel.sending =
        begin(
            parcel,
            send.source(),
            world -> world.isend(MessageBuffer.of(data), send.destination(), parcel.tag, mode),
            () -> {
              // The buffer is the caller's again, so an engine that still reads it sends the wrong
              // bytes.
              Arrays.fill(data, (byte) 0);
              if (send.synchronous() && !isExcused(parcel)) {
                note(send.source(), "ssend #" + parcel.tag + " ends");
                if (!parcel.posted) {
                  violations.add(
                      parcel
                          + " is synchronous, but its send ended before its receive was posted.");
                }
              }
            });
  }

  private void post(Deque<Parcel> queue) {
    while (!queue.isEmpty()) {
      Parcel parcel = queue.remove();
      parcel.posted = true;
      Send send = parcel.send;
      if (send.late()) {
        note(send.destination(), "recv #" + parcel.tag + " posted");
      }
      parcel.receiving =
          begin(
              parcel,
              send.destination(),
              world ->
                  world.irecv(MessageBuffer.of(parcel.space), send.source(), Communicator.ANY_TAG),
              () -> {
                parcel.wasRightAtOnce = parcel.meant.equals(ByteBuffer.wrap(parcel.space));
                note(send.destination(), "recv #" + parcel.tag + " ends");
              });
    }
  }

  /** Returns null if a crash keeps the operation from starting. */
  private @Nullable Request begin(
      Parcel parcel, int rank, Function<Communicator, Request> operation, Runnable onEnd) {
    if (sim.hasCrashed(rank)) {
      return null;
    }
    try {
      Request request = operation.apply(sim.world(rank));
      pending[rank]++;
      ((Completion) request)
          .listen(
              () -> {
                pending[rank]--;
                onEnd.run();
              });
      return request;
    } catch (PeerFailedException e) {
      onError(parcel, e);
      return null;
    }
  }

  private void checkEnds(Parcel parcel) {
    try {
      if (parcel.receiving != null && !sim.hasCrashed(parcel.send.destination())) {
        checkReceived(parcel, parcel.receiving.await());
      }
      if (parcel.sending != null && !sim.hasCrashed(parcel.send.source())) {
        parcel.sending.await();
      }
    } catch (DrpmlException e) {
      onError(parcel, e);
    }
  }

  private void checkReceived(Parcel parcel, Status status) {
    int difference = parcel.meant.mismatch(ByteBuffer.wrap(parcel.space));
    if (status.tag() != parcel.tag) {
      violations.add(parcel + " was due, but message " + status.tag() + " came in its place.");
    } else if (status.bytes() != parcel.space.length) {
      violations.add(
          parcel + " has " + status.bytes() + " bytes instead of " + parcel.space.length + ".");
    } else if (difference >= 0) {
      violations.add(
          parcel + " is damaged at byte " + difference + " of " + parcel.space.length + ".");
    } else if (!parcel.wasRightAtOnce) {
      violations.add(parcel + " was written after its receive had ended.");
    }
  }

  private void checkRest() {
    if (!settles("still retains data", rank -> sim.engine(rank).retainsNothing())) {
      return;
    }
    AckAudit.firstUnanswered(trace, saboteur.applied())
        .ifPresent(
            flight ->
                violations.add(
                    "The frame " + flight.address() + " arrived intact, but no ACK answered it."));
    living()
        .filter(
            rank ->
                sim.world(rank).iprobe(Communicator.ANY_SOURCE, Communicator.ANY_TAG).isPresent()
                    && !saboteur.hasCrashedAny())
        .forEach(
            rank ->
                violations.add(
                    "Rank " + rank + " got a message that was not sent, or got one twice."));
    long sent = parcels.stream().mapToLong(parcel -> parcel.send.bytes()).sum();
    long delivered =
        living().mapToLong(rank -> sim.counters(rank).get(Counter.BYTES_DELIVERED)).sum();
    if (living()
        .mapToObj(sim::counters)
        .anyMatch(
            counters ->
                counters.get(Counter.ACKS_IGNORED) + counters.get(Counter.FRAMES_REFUSED) > 0)) {
      violations.add("An undamaged frame was refused as making no sense.");
    }
    if (delivered != sent && !saboteur.hasCrashedAny()) {
      violations.add(
          "The senders count " + delivered + " bytes as delivered, but sent " + sent + ".");
    }
    if (violations.isEmpty()) {
      living()
          .forEach(
              rank -> {
                note(rank, "close");
                sim.beginClose(rank);
              });
      settles("does not finish closing", rank -> sim.engine(rank).closed().isDone());
      // The last farewells would otherwise look lost.
      sim.networks().forEach(network -> sim.runFor(network.worstDelay()));
    }
  }

  /** Waits for as long as faults strike or data moves, and then some. */
  private boolean settles(String complaint, IntPredicate isSettled) {
    BooleanSupplier allSettled =
        () -> {
          for (int rank = 0; rank < pending.length; rank++) {
            if (!sim.hasCrashed(rank) && !isSettled.test(rank)) {
              return false;
            }
          }
          return true;
        };
    Duration patience = PATIENCE;
    for (long fresh = -1; !sim.runUntil(allSettled, patience); ) {
      long before = fresh;
      Activity activity = sim.activity();
      fresh = activity.freshFragments();
      patience = PATIENCE.plusNanos(activity.lullNanos());
      if (fresh == before && sim.nowNanos() - saboteur.healedNanos() >= patience.toNanos()) {
        int rank = living().filter(isSettled.negate()).findFirst().orElseThrow();
        violations.add(
            "No progress after healing: rank "
                + rank
                + " "
                + complaint
                + ".\n"
                + sim.engine(rank).describe());
        return false;
      }
    }
    return true;
  }

  private void onError(Parcel parcel, DrpmlException error) {
    if (!isExcused(parcel)) {
      violations.add(parcel + " failed: " + error.getMessage());
    }
  }

  private boolean isExcused(Parcel parcel) {
    return sim.hasCrashed(parcel.send.source()) || sim.hasCrashed(parcel.send.destination());
  }

  private IntStream living() {
    return IntStream.range(0, sim.size()).filter(rank -> !sim.hasCrashed(rank));
  }

  private void note(int rank, String text) {
    if (!sim.hasCrashed(rank)) {
      trace.add(new Trace.Note(sim.nowNanos(), rank, text, Trace.Mark.STEP));
    }
  }
}
