package io.drpml.transport.tcp;

import static io.drpml.transport.Transport.NEVER;
import static java.util.Objects.requireNonNull;

import io.drpml.transport.FrameSink;
import io.drpml.transport.socket.Candidates;
import io.drpml.transport.socket.Linux;
import io.drpml.transport.socket.Readiness;
import io.drpml.transport.socket.SocketTransport.Introduction;
import io.drpml.transport.socket.Sockets;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Dials and accepts, so that each pair of ranks ends up with one connection. When both have said
 * hello at once, the lower rank's dial wins; no frame is written before that is settled. A silent
 * connection stays until its successor is proven.
 */
final class Connector implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Connector.class);
  private static final long REDIAL_NANOS = 10_000_000;

  /** A dial that the peer's kernel has taken waits for the process, which another would too. */
  private static final long CONNECTED_PATIENCE_NANOS = 1_000_000_000;

  /** Handshakes beyond two for each rank. Past it, the oldest that we did not dial is closed. */
  private static final int SPARE_HANDSHAKES = 64;

  /** Then the job's own traffic gets its turn, however many callers wait. */
  private static final int ACCEPTS_PER_POLL = 16;

  /** With its headers, it fits an MTU of 1,200. */
  private static final int NARROW_SEGMENT_BYTES = 1100;

  private final Introduction job;
  private final Listener listener;
  private final Readiness readiness;
  private final IntFunction<Connection> connections;

  /** Oldest first, which is also by deadline. */
  private final Set<Handshake> handshakes = new LinkedHashSet<>();

  private boolean warned;

  Connector(
      Introduction job,
      Listener listener,
      Readiness readiness,
      IntFunction<Connection> connections) {
    this.job = job;
    this.listener = listener;
    this.readiness = readiness;
    this.connections = connections;
  }

  boolean isBusy() {
    return !handshakes.isEmpty();
  }

  long nextDeadline() {
    return Math.min(
        listener.deadline(),
        handshakes.isEmpty() ? NEVER : handshakes.iterator().next().deadline());
  }

  /** Starts a dial unless one is under way or failed a moment ago. */
  void dial(long nowNanos, Connection connection) {
    if (connection.dials.isEmpty() && nowNanos >= connection.nextDialNanos) {
      startDial(nowNanos, connection);
    }
  }

  /**
   * The kernel backs off for seconds, so only a new dial finds a restored link at once. The oldest
   * is left to run, in case the path is just long.
   */
  void dialAgain(long nowNanos, Connection connection) {
    List<Handshake> dials = connection.dials;
    if (dials.stream()
        .noneMatch(
            dial ->
                dial.channel.isConnected()
                    && nowNanos - dial.startNanos < CONNECTED_PATIENCE_NANOS)) {
      // A dial that hangs is newer word than an earlier refusal.
      dials.forEach(
          each -> connection.candidates.setRefused(requireNonNull(each.dial).address(), false));
      if (dials.size() > 1) {
        end(dials.get(1));
      }
      startDial(nowNanos, connection);
    }
  }

  /** Ends the dials that the other end cannot yet have acted on. */
  void withdrawDials(Connection connection) {
    connection.dials.stream().filter(dial -> dial.said == null).toList().forEach(this::end);
  }

  /** Returns false if the key is another's. */
  boolean onReady(long nowNanos, SelectionKey key, FrameSink sink) {
    if (key == listener.key) {
      acceptSome(nowNanos, sink);
      return true;
    }
    if (!(key.attachment() instanceof Handshake handshake) || !handshakes.contains(handshake)) {
      return false;
    }
    try {
      if (handshake.dial == null) {
        continueAccept(nowNanos, handshake, sink);
      } else {
        continueDial(handshake, handshake.dial, sink);
      }
    } catch (IOException e) {
      fail(handshake, e, sink);
    }
    return true;
  }

  void expire(long nowNanos, FrameSink sink) {
    listener.expire(nowNanos);
    while (nextDeadline() <= nowNanos) {
      fail(handshakes.iterator().next(), new SocketTimeoutException(), sink);
    }
  }

  @Override
  public void close() {
    List.copyOf(handshakes).forEach(this::end);
  }

  private void startDial(long nowNanos, Connection connection) {
    Candidates candidates = connection.candidates;
    if (candidates.isEmpty()) {
      return;
    }
    if (connection.nextDialNanos != 0) {
      candidates.moveOnIfGuess();
    }
    connection.nextDialNanos = nowNanos + REDIAL_NANOS;
    Handshake.Dial dial = new Handshake.Dial(connection, candidates.current());
    Handshake handshake;
    try {
      handshake =
          begin(nowNanos, SocketChannel.open(Sockets.familyOf(dial.address().getAddress())), dial);
    } catch (IOException e) {
      warnOnce(e);
      return;
    }
    connection.dials.add(handshake);
    if (connection.narrow) {
      Linux.limitSegments(handshake.channel, NARROW_SEGMENT_BYTES);
    }
    try {
      handshake.channel.connect(dial.address());
      challengeOnceConnected(handshake, dial);
    } catch (IOException e) {
      failDial(handshake, dial, e);
    }
  }

  private void challengeOnceConnected(Handshake handshake, Handshake.Dial dial) throws IOException {
    boolean connected = handshake.channel.finishConnect();
    if (connected) {
      dial.connection().candidates.setRefused(dial.address(), false);
      say(handshake, dial.connection().peer, handshake.proof.challenge());
    }
    readiness.register(
        handshake.channel, connected ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT, handshake);
  }

  private void continueDial(Handshake handshake, Handshake.Dial dial, FrameSink sink)
      throws IOException {
    Connection connection = dial.connection();
    if (handshake.channel.isConnectionPending()) {
      challengeOnceConnected(handshake, dial);
    } else if (handshake.said != null) {
      Optional<Hello> answer = handshake.proof.readHello(handshake.channel);
      if (answer.isPresent()) {
        if (!answer.get().equals(handshake.said.reply())) {
          throw new IOException("another rank answered");
        }
        connection.candidates.onProven(dial.address());
        succeed(handshake, connection, sink);
      }
    } else if (handshake.proof.readChallenge(handshake.channel)) {
      Hello hello = new Hello(job.rank(), connection.peer, ++connection.attempt);
      handshake.said = hello;
      say(handshake, connection.peer, handshake.proof.sign(hello));
      connection.dials.stream().filter(other -> other != handshake).toList().forEach(this::end);
    }
  }

  private void acceptSome(long nowNanos, FrameSink sink) {
    for (int i = 0; i < ACCEPTS_PER_POLL; i++) {
      Handshake handshake;
      try {
        SocketChannel socket = listener.accept(nowNanos);
        if (socket == null) {
          return;
        }
        handshake = begin(nowNanos, socket, null);
      } catch (IOException e) {
        warnOnce(e);
        return;
      }
      try {
        readiness.register(handshake.channel, SelectionKey.OP_READ, handshake);
        Handshake.say(handshake.channel, handshake.proof.challenge());
      } catch (IOException e) {
        fail(handshake, e, sink);
      }
      if (handshakes.size() > 2 * job.size() + SPARE_HANDSHAKES) {
        fail(
            handshakes.stream().filter(each -> each.dial == null).findFirst().orElse(handshake),
            new IOException("too many callers wait"),
            sink);
      }
    }
  }

  private void continueAccept(long nowNanos, Handshake handshake, FrameSink sink)
      throws IOException {
    Hello hello =
        handshake.proof.readChallenge(handshake.channel)
            ? handshake.proof.readHello(handshake.channel).orElse(null)
            : null;
    if (hello == null) {
      return;
    }
    if (hello.destination() != job.rank()
        || hello.source() == job.rank()
        || hello.source() < 0
        || hello.source() >= job.size()) {
      throw new IOException("it wants another rank");
    }
    Connection connection = connections.apply(hello.source());
    boolean ourDialWins =
        job.rank() < hello.source()
            && connection.dials.stream().anyMatch(dial -> dial.said != null);
    boolean straggler = connection.isOpen() && hello.attempt() <= connection.attempt;
    if (ourDialWins || straggler || connection.isBringingFrame(nowNanos)) {
      end(handshake);
      return;
    }
    connection.attempt = Math.max(connection.attempt, hello.attempt());
    say(handshake, connection.peer, handshake.proof.sign(hello.reply()));
    succeed(handshake, connection, sink);
  }

  private void succeed(Handshake handshake, Connection connection, FrameSink sink)
      throws IOException {
    boolean again =
        connection.open(
            handshake.channel, job.filter().writerFor(connection.peer, handshake.channel));
    handshakes.remove(handshake);
    connection.dials.remove(handshake);
    List.copyOf(connection.dials).forEach(this::end);
    if (again) {
      sink.onReconnected(connection.peer);
    }
  }

  private Handshake begin(long nowNanos, SocketChannel socket, Handshake.@Nullable Dial dial)
      throws IOException {
    try {
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
    Handshake handshake = new Handshake(socket, dial, job.secret(), nowNanos);
    handshakes.add(handshake);
    return handshake;
  }

  private void say(Handshake handshake, int peer, ByteBuffer bytes) throws IOException {
    Handshake.say(job.filter().writerFor(peer, handshake.channel), bytes);
  }

  private void fail(Handshake handshake, IOException cause, FrameSink sink) {
    if (handshake.dial != null) {
      failDial(handshake, handshake.dial, cause);
      return;
    }
    LOG.debug("Turned away {}", handshake.channel, cause);
    end(handshake);
    if (!handshake.proof.stoppedAfterChallenge()) {
      sink.onStranger();
    }
  }

  /** Waiting frames are kept: a dial that is turned down is mostly followed by the peer's own. */
  private void failDial(Handshake handshake, Handshake.Dial dial, IOException cause) {
    LOG.debug("The dial to {} failed", dial.address(), cause);
    // The kernel's own time-out is the other cause of this exception, and comes long after ours.
    dial.connection().candidates.setRefused(dial.address(), cause instanceof ConnectException);
    end(handshake);
  }

  private void end(Handshake handshake) {
    Sockets.close(handshake.channel);
    handshakes.remove(handshake);
    if (handshake.dial != null) {
      handshake.dial.connection().dials.remove(handshake);
    }
  }

  /**
   * The peer will look silent, although the fault is here: most likely no file descriptor is left.
   */
  private void warnOnce(IOException cause) {
    if (!warned) {
      warned = true;
      LOG.warn(
          "Rank {} cannot open a socket, and keeps trying: {}", job.rank(), cause.getMessage());
    }
  }
}
