package io.drpml.collective;

import io.drpml.DrpmlException;
import io.drpml.LengthMismatchException;
import io.drpml.MessageBuffer;
import io.drpml.PeerFailedException;
import io.drpml.Request;
import io.drpml.Status;
import io.drpml.TruncatedMessageException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in one collective.
 *
 * <p>A failure never cuts the schedule short. The rank still makes every receive, and in place of
 * each later message sends an empty notice. So no survivor waits for ever, none takes spoilt data
 * for good, and no message is left over for the next collective. The failure is thrown at the end.
 */
final class Call {
  /** A message's tag is a notice of an error, one that job rank (tag - 1) is lost, or a stamp. */
  private static final int ERROR = 0;

  private static final int FIRST_LOST_RANK = 1;
  private static final int FIRST_STAMP = 1 << 30;

  final int rank;
  final int size;

  private final Channel channel;
  private final String name;

  /**
   * Data is tagged with a hash of what the ranks must agree on, since equal lengths prove little.
   */
  private final int stamp;

  private final List<Request> sends = new ArrayList<>();
  private final List<Receive> receives = new ArrayList<>();
  private @Nullable RuntimeException failure;

  private record Receive(Request request, int source, long bytes) {}

  Call(Channel channel, String name, long agreedBytes) {
    channel.checkOpen();
    this.channel = channel;
    this.name = name;
    stamp = FIRST_STAMP + Math.floorMod(name.hashCode() + agreedBytes, FIRST_STAMP);
    rank = channel.rank();
    size = channel.size();
  }

  /** The rank this many places on, round the ring. */
  int after(int places) {
    return Math.floorMod(rank + places, size);
  }

  void startSend(MessageBuffer data, int destination) {
    try {
      sends.add(channel.send(failure == null ? data : MessageBuffer.empty(), destination, tag()));
    } catch (DrpmlException e) {
      fail(e);
    }
  }

  void startReceive(MessageBuffer into, int source) {
    receives.add(new Receive(channel.receive(into, source), source, into.bytes()));
  }

  /** Waits for all that has been started. */
  void await() {
    receives.forEach(this::finishReceive);
    receives.clear();
    for (Request send : sends) {
      try {
        channel.finish(send);
      } catch (DrpmlException e) {
        fail(e);
      }
    }
    sends.clear();
  }

  void send(MessageBuffer data, int destination) {
    startSend(data, destination);
    await();
  }

  void receive(MessageBuffer into, int source) {
    startReceive(into, source);
    await();
  }

  void exchange(MessageBuffer data, int destination, MessageBuffer into, int source) {
    startReceive(into, source);
    startSend(data, destination);
    await();
  }

  /** Runs a step that needs sound data and may be the user's code, unless something has failed. */
  void compute(Runnable step) {
    if (failure == null) {
      try {
        step.run();
      } catch (RuntimeException e) {
        fail(e);
      }
    }
  }

  /** Waits for what is left, and throws the first failure. */
  void end() {
    await();
    if (failure != null) {
      throw failure;
    }
  }

  private int tag() {
    if (failure == null) {
      return stamp;
    }
    return failure instanceof PeerFailedException lost && lost.rank() >= 0
        ? FIRST_LOST_RANK + lost.rank()
        : ERROR;
  }

  private void finishReceive(Receive receive) {
    try {
      check(channel.finish(receive.request()), receive.bytes());
    } catch (TruncatedMessageException e) {
      check(e.status(), receive.bytes());
    } catch (PeerFailedException e) {
      fail(e);
    } catch (DrpmlException e) {
      // The wait was given up, but the message may yet come, and must not be taken for a later one.
      channel.receive(MessageBuffer.empty(), receive.source());
      fail(e);
    }
  }

  private void check(Status message, long dueBytes) {
    if (message.tag() >= FIRST_LOST_RANK && message.tag() < FIRST_STAMP) {
      int lost = message.tag() - FIRST_LOST_RANK;
      fail(
          new PeerFailedException(
              lost,
              "The %s cannot finish: rank %s reports that rank %s of the job has failed or closed."
                  .formatted(name, message.source(), lost)));
    } else if (message.tag() == ERROR) {
      fail(
          new DrpmlException(
              "The %s cannot finish: rank %s reports an error in it, its own or another rank's."
                  .formatted(name, message.source())));
    } else if (message.bytes() != dueBytes) {
      fail(new LengthMismatchException(name, message, dueBytes));
    } else if (message.tag() != stamp) {
      fail(
          new DrpmlException(
              "The %s cannot finish: rank %s is in another collective, or gave another length."
                  .formatted(name, message.source())));
    }
  }

  private void fail(RuntimeException cause) {
    failure = failure == null ? cause : failure;
  }
}
