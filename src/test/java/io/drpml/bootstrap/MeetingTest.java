package io.drpml.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import io.drpml.PeerFailedException;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.transport.socket.Secret;
import io.drpml.transport.socket.Sockets;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeetingTest {
  private static final String KEY = "sixteen characters and more";

  @TempDir Path directory;

  private final List<Listening> opened = new CopyOnWriteArrayList<>();
  private final int port = freePort();

  @AfterEach
  void closeAll() {
    opened.forEach(Listening::close);
  }

  @ParameterizedTest
  @ValueSource(strings = {"directory", "coordinator"})
  void ranksAgreeOnCardsAndOnASecretThatIsNewEachTime(String venue) throws IOException {
    List<Roster> first = meetAll(venue, 3);
    List<Roster> second = meetAll(venue, 3);

    assertThat(first)
        .map(Roster::jobId)
        .containsOnly(first.get(0).jobId())
        .doesNotContain(second.get(0).jobId());
    assertThat(first).map(roster -> roster.cards).containsOnly(first.get(0).cards);
    assertThat(first.get(0).identityOf(1).passes().applyAsLong(2))
        .isEqualTo(first.get(2).identityOf(2).passes().applyAsLong(1))
        .isNotEqualTo(first.get(0).identityOf(1).passes().applyAsLong(0));
    assertThat(directory).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"directory", "coordinator"})
  void aRankThatNeverStartsOrHasAnotherSecretIsNamed(String venue) {
    CompletableFuture<Roster> stranger = meet(venue, 2, 4, Map.of("DRPML_SECRET", KEY + "?"), "3s");
    List<CompletableFuture<Roster>> members =
        List.of(meet(venue, 0, 4, Map.of(), "3s"), meet(venue, 1, 4, Map.of(), "4s"));

    assertThat(members)
        .allSatisfy(
            member ->
                assertThatThrownBy(member::join)
                    .hasCauseInstanceOf(PeerFailedException.class)
                    .hasMessageContaining("2 of 4 ranks did not join: 2, 3."));
    assertThatThrownBy(stranger::join).hasMessageContaining("DRPML_SECRET");
  }

  @Test
  void whatAnEarlierLaunchLeftDoesNoHarm() throws Exception {
    Path place = ((SharedDirectory) placement("directory", 0, 2, Map.of()).venue()).directory();
    CompletableFuture<Roster> earlier = meet("directory", 0, 2, Map.of(), "1m");
    while (!Files.exists(place.resolve("0.card"))) {
      Thread.onSpinWait();
    }
    // Rank 1 posts its card and dies, so the files stay, with a sound roster among them.
    Meeting doomed =
        new Meeting(
            1, 2, listen().card(), new Secret(("drpml " + KEY).getBytes(UTF_8)), Duration.ZERO);
    Files.writeString(
        place.resolve("1.card"),
        doomed.sealedCard(doomed.secretFor(Files.readString(place.resolve("challenge")))));
    String earlierId = earlier.join().jobId();

    assertThatThrownBy(meet("directory", 1, 2, Map.of(), "100ms")::join)
        .hasMessageContaining("did not join: 0.");
    List<Roster> fresh = meetAll("directory", 2);

    assertThat(fresh)
        .map(Roster::jobId)
        .containsOnly(fresh.get(0).jobId())
        .doesNotContain(earlierId);
  }

  @Test
  void aDirectoryThatOthersCanOpenIsRefused() throws IOException {
    Path place = ((SharedDirectory) placement("directory", 0, 2, Map.of()).venue()).directory();
    Files.setPosixFilePermissions(
        Files.createDirectories(place), PosixFilePermissions.fromString("rwxr-xr-x"));

    assertThatThrownBy(meet("directory", 0, 2, Map.of(), "1m")::join)
        .hasMessageContaining("is open to other users");
    assertThat(place).isEmptyDirectory();
  }

  @Test
  void aCallerThatStopsReadingKeepsTheRosterFromNoOther() throws Exception {
    String roster = "x".repeat(16 << 20);
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket server = new ServerSocket(0, 2, loopback);
        Socket stopped = new Socket(loopback, server.getLocalPort());
        Socket toStopped = server.accept();
        Socket reader = new Socket(loopback, server.getLocalPort());
        Socket toReader = server.accept()) {
      Coordinator.tellAll(List.of(toStopped, toReader), roster, 1);

      DataInputStream in = new DataInputStream(reader.getInputStream());
      assertThat(in.readNBytes(in.readInt()).length).isEqualTo(roster.length());
      assertThat(stopped.getInputStream().available()).isLessThan(roster.length());
    }
  }

  @Test
  void strangersAtTheCoordinatorKeepNoRankOut() throws Exception {
    CompletableFuture<Roster> first = meet("coordinator", 0, 2, Map.of(), "1m");
    List<Socket> strangers = new ArrayList<>();
    while (strangers.size() < 200) {
      try {
        Socket stranger = new Socket(InetAddress.getLoopbackAddress(), port);
        stranger
            .getOutputStream()
            .write(
                List.of("", "", "", "GET / HTTP/1.1\r\n\r\n", "\0\0\0\u00031 x")
                    .get(strangers.size() % 5)
                    .getBytes(UTF_8));
        strangers.add(stranger);
      } catch (ConnectException notYet) {
        Thread.onSpinWait();
      }
    }

    assertThat(meet("coordinator", 1, 2, Map.of(), "1m").join().jobId())
        .isEqualTo(first.join().jobId());
    strangers.forEach(Sockets::close);
  }

  @Test
  void ranksThatDisagreeOnASharedSettingSaySo() {
    Listening tcp =
        new Listening(
            1, Interfaces.loopbackUnlessChosen(Settings.defaults().with(Setting.TRANSPORT, "tcp")));
    opened.add(tcp);

    assertThatThrownBy(() -> Roster.of(List.of(listen(), tcp)).checkTerms(1))
        .hasMessageMatching(
            "Rank 1 has transport=tcp, but rank 0 \\(.+\\) has gm. All ranks must agree on it.");
  }

  @Test
  void aCardKeepsAnyHostNameAndOneThatIsDamagedOrUnfinishedIsNotBelieved() {
    Card card =
        new Card(
            "1",
            new Whereabouts("a b=c,d/é", "", "pid:[1]", 7),
            List.of("gm,tcp"),
            List.of(
                new Card.Address(
                    "gm", new InetSocketAddress(InetAddresses.forString("fd00::1"), 4000))));
    Meeting meeting = new Meeting(0, 2, card, Secret.random(), Duration.ZERO);
    Secret secret = meeting.secretFor("challenge");
    String sealed = meeting.sealedCard(secret);

    assertThat(card.encode()).doesNotContain(" ", "=");
    assertThat(meeting.openCard(secret, 0, sealed)).contains(card);
    assertThat(meeting.openCard(secret, 1, sealed)).isEmpty();
    for (int i = 0; i < sealed.length(); i++) {
      assertThat(meeting.openCard(secret, 0, sealed.substring(0, i))).isEmpty();
      assertThat(
              meeting.openCard(secret, 0, sealed.substring(0, i) + "~" + sealed.substring(i + 1)))
          .isEmpty();
    }
  }

  private List<Roster> meetAll(String venue, int size) {
    return IntStream.range(0, size)
        .mapToObj(rank -> meet(venue, size - 1 - rank, size, Map.of(), "1m"))
        .toList()
        .stream()
        .map(CompletableFuture::join)
        .toList();
  }

  private CompletableFuture<Roster> meet(
      String venue, int rank, int size, Map<String, String> more, String timeout) {
    Listening sockets = listen();
    return CompletableFuture.supplyAsync(
        () ->
            placement(venue, rank, size, more)
                .meet(sockets, Settings.defaults().with(Setting.STARTUP_TIMEOUT, timeout)),
        task -> new Thread(task).start());
  }

  private Placement placement(String venue, int rank, int size, Map<String, String> more) {
    Map<String, String> variables =
        new HashMap<>(
            Map.of("DRPML_RANK", "" + rank, "DRPML_SIZE", "" + size, "DRPML_SECRET", KEY));
    variables.putAll(
        venue.equals("directory")
            ? Map.of("DRPML_DIRECTORY", directory.toString())
            : Map.of("DRPML_COORDINATOR", "127.0.0.1:" + port));
    variables.putAll(more);
    return Placement.fromEnvironment(variables).orElseThrow();
  }

  private Listening listen() {
    Listening sockets = new Listening(0, Interfaces.loopbackUnlessChosen(Settings.defaults()));
    opened.add(sockets);
    return sockets;
  }

  /** Below the range that the system gives to callers, one of which could otherwise take it. */
  private static int freePort() {
    for (int candidate = 24_000 + (int) (ProcessHandle.current().pid() % 900); ; candidate++) {
      try (ServerSocket probe = new ServerSocket(candidate, 1, InetAddress.getLoopbackAddress())) {
        return probe.getLocalPort();
      } catch (IOException taken) {
        assertThat(taken).isInstanceOf(BindException.class);
      }
    }
  }
}
