package io.drpml.bootstrap;

import static java.util.stream.Collectors.joining;

import io.drpml.DrpmlException;
import io.drpml.PeerFailedException;
import io.drpml.Quantities;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.WaitInterruptedException;
import io.drpml.transport.MonotonicClock;
import io.drpml.wire.Identity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Each rank writes its card to the job's directory and reads the others'. Nothing crosses the
 * network, so start-up works however bad that is; a card that fails its checksum is read again.
 */
public final class AddressExchange {
  private static final Duration RETRY = Duration.ofMillis(5);
  private static final int MAX_RANKS_NAMED = 16;

  private final Placement placement;
  private final Identity self;
  private final String transport;
  private final Duration timeout;

  public AddressExchange(Placement placement, Settings settings) {
    this.placement = placement;
    self = placement.identity();
    transport = settings.get(Setting.TRANSPORT);
    timeout = settings.get(Setting.STARTUP_TIMEOUT);
  }

  /** Returns every rank's address, in rank order. */
  public List<InetSocketAddress> exchange(InetSocketAddress own) {
    long deadline = MonotonicClock.nowNanos() + timeout.toNanos();
    List<InetSocketAddress> addresses = new ArrayList<>();
    try {
      Files.write(
          file(self.rank()),
          new Card(transport, own).encode(),
          java.nio.file.StandardOpenOption.CREATE_NEW);
      while (addresses.size() < self.size()) {
        Optional<Card> card = read(addresses.size());
        if (card.isPresent()) {
          addresses.add(addressOn(card.get(), addresses.size()));
        } else if (MonotonicClock.nowNanos() < deadline) {
          Thread.sleep(RETRY.toMillis());
        } else {
          throw neverJoined(addresses.size());
        }
      }
    } catch (java.nio.file.FileAlreadyExistsException e) {
      throw new IllegalStateException(
          "Rank " + self.rank() + " has joined this job before. A process joins once.", e);
    } catch (IOException e) {
      throw new DrpmlException("Rank " + self.rank() + " cannot use the job's directory: " + e, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WaitInterruptedException(
          "Interrupted while waiting for rank " + addresses.size() + " to join.");
    }
    return addresses;
  }

  private InetSocketAddress addressOn(Card card, int rank) {
    if (!card.transport().equals(transport)) {
      throw new DrpmlException(
          "Rank %s uses transport %s, but rank %s uses %s."
              .formatted(self.rank(), transport, rank, card.transport()));
    }
    return card.address();
  }

  private PeerFailedException neverJoined(int firstMissing) throws IOException {
    List<Integer> missing = new ArrayList<>(List.of(firstMissing));
    for (int rank = firstMissing + 1; rank < self.size(); rank++) {
      if (read(rank).isEmpty()) {
        missing.add(rank);
      }
    }
    String named =
        missing.stream().limit(MAX_RANKS_NAMED).map(String::valueOf).collect(joining(", "));
    return new PeerFailedException(
        firstMissing,
        "Rank %s waited %s, and %s of %s ranks did not join: %s%s. If they are slow to start, raise startup.timeout."
            .formatted(
                self.rank(),
                Quantities.format(timeout),
                missing.size(),
                self.size(),
                named,
                missing.size() > MAX_RANKS_NAMED ? " and more" : ""));
  }

  private Optional<Card> read(int rank) throws IOException {
    try {
      return Card.decode(Files.readAllBytes(file(rank)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private Path file(int rank) {
    return placement.directory().resolve("%016x-%d.card".formatted(self.job(), rank));
  }
}
