package io.drpml.cli.soak;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.drpml.Communicator;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.Request;
import io.drpml.Status;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the ranks of a soak tell each other beside its traffic, and what this one so knows of each.
 * A receive is always posted for every rank, which is also how the loss of one is noticed.
 */
final class Members {
  /** Fills a jumbo frame, so that the preflight tries the largest packet. */
  private static final int GREETING_BYTES = 9000;

  private static final int GREETING = 0;
  private static final int ASK_FOR_ROUND = 1;
  private static final int TOTALS_SO_FAR = 2;
  private static final int STOP = 3;

  /** The rank will ask for no more rounds. */
  private static final int DONE = 4;

  /** Its last message, sent once all are done. */
  private static final int LAST_TOTALS = 5;

  private final Communicator control;
  private final Agenda agenda;
  private final Ledger ledger;
  private final int rank;
  private final BitSet greeted = new BitSet();
  private final BitSet done = new BitSet();
  private final BitSet finished = new BitSet();
  private final BitSet lost = new BitSet();
  private final Deque<Integer> askers = new ArrayDeque<>();
  private final Map<Integer, Totals> totals = new TreeMap<>();
  private boolean stopAsked;

  Members(Communicator control, Agenda agenda, Ledger ledger) {
    this.control = control;
    this.agenda = agenda;
    this.ledger = ledger;
    rank = control.rank();
    greeted.set(rank);
    others()
        .forEach(
            other ->
                listen(other, new byte[Totals.maxEncodedBytes(control.size()) + GREETING_BYTES]));
    tellAll(GREETING, new byte[GREETING_BYTES]);
  }

  boolean hasGreeted(int other) {
    return greeted.get(other);
  }

  boolean isLost(int other) {
    return lost.get(other);
  }

  int lostCount() {
    return lost.cardinality();
  }

  boolean isAlone() {
    return control.size() > 1 && lostCount() == control.size() - 1;
  }

  /** The lowest rank that is left. */
  int leader() {
    return lost.nextClearBit(0);
  }

  boolean isStopAsked() {
    return stopAsked;
  }

  boolean areOthersDone() {
    return done.cardinality() == control.size() - 1;
  }

  boolean areOthersFinished() {
    return finished.cardinality() == control.size() - 1;
  }

  /** A rank may ask again before the last ACKs of its round are here; it then waits for those. */
  @Nullable Integer nextAsker(BitSet busy) {
    Integer next = askers.stream().filter(asker -> !busy.get(asker)).findFirst().orElse(null);
    askers.remove(next);
    return next;
  }

  /** Returns false if the other rank turns out to be lost. */
  @CanIgnoreReturnValue
  boolean attempt(int other, Runnable action) {
    try {
      action.run();
      return true;
    } catch (PeerFailedException e) {
      if (!finished.get(other)) {
        lost.set(other);
        done.set(other);
        finished.set(other);
        ledger.onLost(other, String.valueOf(e.getMessage()));
      }
      return false;
    }
  }

  void askForRound(int source) {
    if (source == rank) {
      askers.addLast(rank);
    } else {
      tell(source, ASK_FOR_ROUND, new byte[0]);
    }
  }

  void askAllToStop() {
    if (!stopAsked) {
      stopAsked = true;
      tellAll(STOP, new byte[0]);
    }
  }

  void sayDone() {
    tellAll(DONE, new byte[0]);
  }

  /** Word of a wrong message goes to all, so that it outlives both this rank and the leader. */
  void shareTotals(Totals own, boolean last) {
    Totals before = totals.put(rank, own);
    if (last || (own.wrong() > 0 && (before == null || before.wrong() == 0))) {
      tellAll(last ? LAST_TOTALS : TOTALS_SO_FAR, own.encode());
    } else if (leader() != rank) {
      tell(leader(), TOTALS_SO_FAR, own.encode());
    }
  }

  void noteOwnTotals(Totals own) {
    totals.put(rank, own);
  }

  /** The latest that each rank has told this one. */
  Totals jobTotals() {
    return totals.values().stream().reduce(Totals::plus).orElseThrow();
  }

  /** Those that no rank which this one hears from can reach. A broken path alone loses none. */
  List<Integer> lostToAll() {
    List<Integer> gone = new ArrayList<>(lost.stream().boxed().toList());
    totals.forEach(
        (other, its) ->
            gone.removeIf(each -> !lost.get(other) && other != rank && !its.lost().contains(each)));
    return gone;
  }

  private IntStream others() {
    return IntStream.range(0, control.size()).filter(other -> other != rank && !lost.get(other));
  }

  private void tellAll(int tag, byte[] body) {
    others().forEach(other -> tell(other, tag, body));
  }

  private void tell(int other, int tag, byte[] body) {
    attempt(other, () -> control.isend(MessageBuffer.of(body), other, tag));
  }

  private void listen(int other, byte[] space) {
    Request receive = control.irecv(MessageBuffer.of(space), other, Communicator.ANY_TAG);
    agenda.when(
        receive,
        () -> {
          if (attempt(other, () -> hear(other, receive.await(), space)) && !finished.get(other)) {
            listen(other, space);
          }
        });
  }

  private void hear(int other, Status message, byte[] body) {
    switch (message.tag()) {
      case GREETING -> greeted.set(other);
      case ASK_FOR_ROUND -> askers.addLast(other);
      case STOP -> stopAsked = true;
      case DONE -> done.set(other);
      default -> {
        totals.put(other, Totals.decode(body, (int) message.bytes()));
        finished.set(other, finished.get(other) || message.tag() == LAST_TOTALS);
        if (finished.get(other)) {
          ledger.onFinished(other);
        }
      }
    }
  }
}
