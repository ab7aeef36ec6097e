package io.drpml.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import io.drpml.PeerFailedException;
import io.drpml.transport.socket.Secret;
import io.drpml.transport.socket.Sockets;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A meeting at an address where rank 0 listens until all have come. It sends each caller a
 * challenge, takes {@code RANK SEALED_CARD} in return, and in the end sends the roster, each as a
 * counted string.
 */
record Coordinator(HostAndPort address) implements Venue {
  private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
  private static final int MAX_CARD_BYTES = 4096;
  private static final int CALL_MILLIS = 2000;

  /** Callers that have not yet proven themselves. Past it, the oldest is closed. */
  private static final int MAX_UNPROVEN = 128;

  /** In place of the roster, before the ranks that did not come. */
  private static final String MISSING = "missing ";

  private record Caller(int rank, Card card, Socket socket) {}

  @Override
  public Roster meet(Meeting meeting) throws IOException, InterruptedException {
    return meeting.rank == 0 ? gather(meeting) : attend(meeting);
  }

  private Roster gather(Meeting meeting) throws IOException, InterruptedException {
    String challenge = Meeting.newChallenge();
    Secret secret = meeting.secretFor(challenge);
    BlockingQueue<Caller> proven = new LinkedBlockingQueue<>();
    Map<Integer, Caller> callers = new TreeMap<>();
    try (ServerSocket server = listen(meeting)) {
      Daemons.start(
          "drpml-coordinator",
          () -> acceptAll(server, socket -> admit(meeting, challenge, socket, proven)));
      for (Caller caller;
          callers.size() < meeting.size - 1
              && (caller = proven.poll(meeting.nanosLeft(), TimeUnit.NANOSECONDS)) != null; ) {
        Optional.ofNullable(callers.put(caller.rank(), caller))
            .map(Caller::socket)
            .ifPresent(Sockets::close);
      }
      List<Socket> sockets = callers.values().stream().map(Caller::socket).toList();
      List<Integer> missing =
          IntStream.range(1, meeting.size)
              .filter(rank -> !callers.containsKey(rank))
              .boxed()
              .toList();
      if (!missing.isEmpty()) {
        tellAll(sockets, MISSING + Joiner.on(' ').join(missing), patienceMillis(meeting));
        throw neverJoined(meeting, missing);
      }
      Roster roster =
          new Roster(
              secret,
              Stream.concat(Stream.of(meeting.card), callers.values().stream().map(Caller::card))
                  .toList());
      tellAll(sockets, Meeting.sealedRoster(roster), patienceMillis(meeting));
      return roster;
    } finally {
      Stream.concat(callers.values().stream(), proven.stream())
          .map(Caller::socket)
          .forEach(Sockets::close);
    }
  }

  /**
   * A name may stand for a service in front of this host, or not resolve yet; an address is ours.
   */
  private ServerSocket listen(Meeting meeting) throws IOException {
    InetAddress host =
        InetAddresses.isInetAddress(address.getHost())
            ? InetAddresses.forString(address.getHost())
            : null;
    return new ServerSocket(address.getPort(), meeting.size + MAX_UNPROVEN, host);
  }

  private static void acceptAll(ServerSocket server, Predicate<Socket> admitted) {
    BlockingQueue<Socket> unproven = new LinkedBlockingQueue<>(MAX_UNPROVEN);
    try {
      while (true) {
        Socket socket = server.accept();
        while (!unproven.offer(socket)) {
          Optional.ofNullable(unproven.poll()).ifPresent(Sockets::close);
        }
        Daemons.start(
            "drpml-caller",
            () -> {
              if (!admitted.test(socket)) {
                Sockets.close(socket);
              }
              unproven.remove(socket);
            });
      }
    } catch (IOException e) {
      LOG.debug("The coordinator takes no more callers", e);
      unproven.forEach(Sockets::close);
    }
  }

  private static boolean admit(
      Meeting meeting, String challenge, Socket socket, BlockingQueue<Caller> proven) {
    try {
      socket.setSoTimeout(CALL_MILLIS);
      write(socket, challenge);
      List<String> words = Splitter.on(' ').limit(2).splitToList(read(socket, MAX_CARD_BYTES));
      Integer rank = Ints.tryParse(words.get(0));
      return rank != null
          && words.size() == 2
          && meeting
              .openCard(meeting.secretFor(challenge), rank, words.get(1))
              .map(card -> proven.add(new Caller(rank, card, socket)))
              .orElse(false);
    } catch (IOException e) {
      LOG.debug("Turned away {}", socket, e);
      return false;
    }
  }

  /**
   * A roster of thousands outgrows a socket's buffer, so a caller that has stopped reading would
   * hold up those after it. One that has gone is found out when it is needed.
   */
  static void tellAll(List<Socket> callers, String text, int patienceMillis)
      throws InterruptedException {
    byte[] bytes = counted(text);
    CountDownLatch untold = new CountDownLatch(callers.size());
    for (Socket caller : callers) {
      Daemons.start(
          "drpml-caller",
          () -> {
            try {
              caller.getOutputStream().write(bytes);
            } catch (IOException e) {
              LOG.debug("{} has left the meeting", caller, e);
            }
            untold.countDown();
          });
    }
    if (!untold.await(patienceMillis, TimeUnit.MILLISECONDS)) {
      LOG.debug("{} callers have not taken the answer", untold.getCount());
    }
  }

  private static int patienceMillis(Meeting meeting) {
    return Ints.saturatedCast(CALL_MILLIS + meeting.nanosLeft() / 1_000_000);
  }

  private Roster attend(Meeting meeting) throws InterruptedException {
    String trouble = "";
    boolean turnedAway = false;
    do {
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), CALL_MILLIS);
        socket.setSoTimeout(CALL_MILLIS);
        Secret secret = meeting.secretFor(read(socket, MAX_CARD_BYTES));
        write(socket, meeting.rank + " " + meeting.sealedCard(secret));
        socket.setSoTimeout(patienceMillis(meeting));
        String answer = read(socket, meeting.size * MAX_CARD_BYTES);
        if (answer.matches(MISSING + "\\d{1,5}( \\d{1,5})*+")) {
          throw neverJoined(
              meeting,
              Splitter.on(' ').splitToStream(answer).skip(1).map(Integer::valueOf).toList());
        }
        return meeting
            .openRoster(secret, answer)
            .orElseThrow(() -> new IOException("its roster is not of this job"));
      } catch (IOException e) {
        turnedAway |= e instanceof EOFException;
        trouble =
            turnedAway
                ? "it hung up, as it does when DRPML_SECRET or the job's size differs"
                : e.toString();
      }
    } while (meeting.pause());
    throw meeting.gaveUp(0, "got no roster from rank 0 at " + address + ": " + trouble + ".");
  }

  private PeerFailedException neverJoined(Meeting meeting, List<Integer> missing) {
    return meeting.neverJoined(
        missing, " All must reach " + address + " and have the same DRPML_SECRET.");
  }

  private static void write(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(counted(text));
  }

  private static byte[] counted(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return ByteBuffer.allocate(Integer.BYTES + bytes.length)
        .putInt(bytes.length)
        .put(bytes)
        .array();
  }

  private static String read(Socket socket, int maxBytes) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    int length = in.readInt();
    if (length < 0 || length > maxBytes) {
      throw new IOException("it does not speak drpml");
    }
    return new String(in.readNBytes(length), UTF_8);
  }
}
