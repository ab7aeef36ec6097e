package io.drpml.bootstrap;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.drpml.transport.socket.Secret;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/**
 * A meeting through files, in a directory that only this user can open. Rank 0 writes a challenge,
 * every rank a card sealed with the secret that follows from it, and rank 0 then the roster. What
 * an earlier launch has left fails its seal or lacks our card, and so does a file that is half
 * written.
 */
record SharedDirectory(Path directory) implements Venue {
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");
  private static final String CHALLENGE = "challenge";
  private static final String ROSTER = "roster";

  @Override
  public Roster meet(Meeting meeting) throws IOException, InterruptedException {
    enter(meeting.rank);
    Roster roster = meeting.rank == 0 ? gather(meeting) : attend(meeting);
    leave(meeting);
    return roster;
  }

  private void enter(int rank) throws IOException {
    Files.createDirectories(requireNonNull(directory.toAbsolutePath().getParent()));
    Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    PosixFileAttributes found =
        Files.readAttributes(directory, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    // A network file system may know us by another name, which a file of our own shows.
    Path probe = Files.createTempFile(directory, rank + "-", ".probe");
    boolean ours = found.owner().equals(Files.getOwner(probe));
    Files.delete(probe);
    if (!ours || !found.permissions().equals(OWNER_ONLY)) {
      throw new IOException(
          directory + " is open to other users, so it cannot hold the job's secret. Remove it");
    }
  }

  private Roster gather(Meeting meeting) throws IOException, InterruptedException {
    String challenge = Meeting.newChallenge();
    Secret secret = meeting.secretFor(challenge);
    write(CHALLENGE, challenge);
    write(cardOf(0), meeting.sealedCard(secret));
    List<Card> cards = new ArrayList<>();
    while (cards.size() < meeting.size) {
      Optional<Card> card = meeting.openCard(secret, cards.size(), read(cardOf(cards.size())));
      if (card.isPresent()) {
        cards.add(card.get());
      } else {
        pauseOrGiveUp(meeting, challenge, cards.size());
      }
    }
    Roster roster = new Roster(secret, cards);
    write(ROSTER, Meeting.sealedRoster(roster));
    return roster;
  }

  private Roster attend(Meeting meeting) throws IOException, InterruptedException {
    String answered = "";
    while (true) {
      String challenge = read(CHALLENGE);
      Secret secret = meeting.secretFor(challenge);
      if (!challenge.equals(answered)) {
        write(cardOf(meeting.rank), meeting.sealedCard(secret));
        answered = challenge;
      }
      Optional<Roster> roster =
          challenge.isEmpty() ? Optional.empty() : meeting.openRoster(secret, read(ROSTER));
      if (roster.isPresent()) {
        return roster.get();
      }
      pauseOrGiveUp(meeting, challenge, 0);
    }
  }

  private void pauseOrGiveUp(Meeting meeting, String challenge, int awaited)
      throws IOException, InterruptedException {
    if (meeting.pause()) {
      // Opening the directory makes NFS forget that a file was missing.
      try (var unused = Files.newDirectoryStream(directory)) {
        return;
      }
    }
    Secret secret = meeting.secretFor(challenge);
    List<Integer> missing = new ArrayList<>();
    for (int rank = 0; rank < meeting.size && !challenge.isEmpty(); rank++) {
      if (meeting.openCard(secret, rank, read(cardOf(rank))).isEmpty()) {
        missing.add(rank);
      }
    }
    throw meeting.neverJoined(
        missing.isEmpty() ? List.of(awaited) : missing,
        " They meet in " + directory + ", which all must see, with the same DRPML_SECRET if any.");
  }

  /** The last to leave removes the rest. Two may both be the last. */
  private void leave(Meeting meeting) {
    try {
      Files.delete(directory.resolve(cardOf(meeting.rank)));
      if (IntStream.range(0, meeting.size)
          .noneMatch(rank -> Files.exists(directory.resolve(cardOf(rank))))) {
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(SharedDirectory.class).debug("Could not remove {}", directory, e);
    }
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(directory.resolve(name), text);
  }

  /** Empty if there is no such file yet. Any bytes are text in this charset. */
  private String read(String name) throws IOException {
    try {
      return Files.readString(directory.resolve(name), StandardCharsets.ISO_8859_1);
    } catch (NoSuchFileException e) {
      return "";
    }
  }

  private static String cardOf(int rank) {
    return rank + ".card";
  }
}
