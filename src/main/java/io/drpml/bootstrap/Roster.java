package io.drpml.bootstrap;

import io.drpml.DrpmlException;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.engine.Hosts;
import io.drpml.transport.socket.Secret;
import io.drpml.wire.Identity;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** What the ranks know once they have met: the job's secret, and everyone's card in rank order. */
public final class Roster {
  /** Ranks that differ in one of these would misread each other. */
  private static final List<Setting<?>> TERMS =
      List.of(
          Setting.TRANSPORT,
          Setting.CREDIT_BYTES,
          Setting.CREDIT_ENVELOPES,
          Setting.COUNTER_START,
          Setting.CHECKSUM,
          Setting.RECOVERY,
          Setting.CONGESTION);

  final Secret secret;
  final List<Card> cards;

  Roster(Secret secret, List<Card> cards) {
    this.secret = secret;
    this.cards = cards;
  }

  /** For ranks that share a JVM, and so need not meet. */
  public static Roster of(List<Listening> ranks) {
    return new Roster(Secret.random(), ranks.stream().map(Listening::card).toList());
  }

  static List<String> termsOf(Settings settings) {
    return TERMS.stream().map(setting -> settings.get(setting).toString()).toList();
  }

  public Identity identityOf(int rank) {
    long[] passes = new long[cards.size()];
    Arrays.setAll(passes, peer -> secret.passFor(rank, peer));
    return new Identity(rank, passes.length, peer -> passes[peer]);
  }

  /** The same on all ranks and in no other launch. It does not give the secret away. */
  public String jobId() {
    return HexFormat.of().formatHex(secret.sign("job id", new byte[0]), 0, Long.BYTES);
  }

  public Hosts hostsSeenFrom(int observer) {
    return new Hosts() {
      @Override
      public String nameOf(int rank) {
        return whereaboutsOf(rank).host();
      }

      @Override
      public boolean isSeenRunning(int rank) {
        return whereaboutsOf(rank).isSeenRunningFrom(whereaboutsOf(observer));
      }
    };
  }

  public int ranksOnMachineOf(int rank) {
    String machine = whereaboutsOf(rank).machine();
    return (int)
        cards.stream().filter(card -> card.whereabouts().machine().equals(machine)).count();
  }

  Whereabouts whereaboutsOf(int rank) {
    return cards.get(rank).whereabouts();
  }

  void checkTerms(int rank) {
    List<String> own = cards.get(rank).terms();
    for (int other = 0; other < cards.size(); other++) {
      List<String> theirs = cards.get(other).terms();
      for (int i = 0; i < TERMS.size(); i++) {
        if (!own.get(i).equals(theirs.get(i))) {
          throw new DrpmlException(
              "Rank %s has %s=%s, but rank %s (%s) has %s. All ranks must agree on it."
                  .formatted(
                      rank,
                      TERMS.get(i).name(),
                      own.get(i),
                      other,
                      whereaboutsOf(other).host(),
                      theirs.get(i)));
        }
      }
    }
  }
}
