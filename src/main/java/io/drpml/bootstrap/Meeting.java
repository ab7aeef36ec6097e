package io.drpml.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.drpml.PeerFailedException;
import io.drpml.Quantities;
import io.drpml.transport.MonotonicClock;
import io.drpml.transport.socket.Secret;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * One rank's side of the start-up: its card, its deadline, and the seals that keep strangers out.
 */
final class Meeting {
  private static final int MAX_RANKS_NAMED = 16;
  private static final long MIN_PAUSE_NANOS = 2_000_000;
  private static final long MAX_PAUSE_NANOS = 200_000_000;

  final int rank;
  final int size;
  final Card card;

  private final Secret key;
  private final Duration timeout;
  private final long startNanos = MonotonicClock.nowNanos();

  /** The key is what the ranks shared before they started. It may be one that anyone knows. */
  Meeting(int rank, int size, Card card, Secret key, Duration timeout) {
    this.rank = rank;
    this.size = size;
    this.card = card;
    this.key = key;
    this.timeout = timeout;
  }

  /** Rank 0 draws one for each launch. */
  static String newChallenge() {
    return HexFormat.of().formatHex(Secret.randomBytes(Secret.SIGNATURE_BYTES));
  }

  /** Only those who have both the key and the challenge can work it out. */
  Secret secretFor(String challenge) {
    return new Secret(key.sign("secret", challenge.getBytes(UTF_8)));
  }

  String sealedCard(Secret secret) {
    return seal(secret, cardPurpose(rank), card.encode());
  }

  /** Empty unless that rank of a job of this size has sealed it with this secret. */
  Optional<Card> openCard(Secret secret, int owner, String sealed) {
    return open(secret, cardPurpose(owner), sealed).map(Card::decode);
  }

  static String sealedRoster(Roster roster) {
    return seal(
        roster.secret, "roster", roster.cards.stream().map(Card::encode).collect(joining(" ")));
  }

  /**
   * Empty unless it is sealed with this secret and is of this launch, as our own card in it shows.
   */
  Optional<Roster> openRoster(Secret secret, String sealed) {
    return open(secret, "roster", sealed)
        .map(text -> Splitter.on(' ').splitToStream(text).map(Card::decode).toList())
        .filter(cards -> cards.size() == size && cards.get(rank).nonce().equals(card.nonce()))
        .map(cards -> new Roster(secret, cards));
  }

  long nanosLeft() {
    return Math.max(0, timeout.toNanos() - (MonotonicClock.nowNanos() - startNanos));
  }

  /**
   * Waits before another look, the longer the longer it has been. Returns false if the time is up.
   */
  boolean pause() throws InterruptedException {
    if (nanosLeft() == 0) {
      return false;
    }
    TimeUnit.NANOSECONDS.sleep(
        Longs.constrainToRange(
            (MonotonicClock.nowNanos() - startNanos) / 50, MIN_PAUSE_NANOS, MAX_PAUSE_NANOS));
    return true;
  }

  /** The hint is a sentence that starts with a space. */
  PeerFailedException neverJoined(List<Integer> missing, String hint) {
    String named =
        missing.stream().limit(MAX_RANKS_NAMED).map(String::valueOf).collect(joining(", "));
    return gaveUp(
        missing.get(0),
        "%s of %s ranks did not join: %s%s.%s"
            .formatted(
                missing.size(),
                size,
                named,
                missing.size() > MAX_RANKS_NAMED ? " and more" : "",
                hint));
  }

  PeerFailedException gaveUp(int culprit, String outcome) {
    return new PeerFailedException(
        culprit,
        "Rank %s waited %s, and %s If ranks are slow to start, raise startup.timeout."
            .formatted(rank, Quantities.format(timeout), outcome));
  }

  private String cardPurpose(int owner) {
    return "card " + owner + " of " + size;
  }

  private static String seal(Secret secret, String purpose, String text) {
    return HexFormat.of().formatHex(secret.sign(purpose, text.getBytes(UTF_8))) + " " + text;
  }

  private static Optional<String> open(Secret secret, String purpose, String sealed) {
    String text = sealed.substring(sealed.indexOf(' ') + 1);
    return MessageDigest.isEqual(
            seal(secret, purpose, text).getBytes(UTF_8), sealed.getBytes(UTF_8))
        ? Optional.of(text)
        : Optional.empty();
  }
}
