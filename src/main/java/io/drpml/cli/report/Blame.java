package io.drpml.cli.report;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Symptoms of one kind on one rail, and the one thing that explains them all.
 *
 * @param rank the one that is cut off, or one on the host that is
 */
record Blame(Scope scope, int rank, List<Symptom> symptoms) {
  /** What can be at fault. Of two that explain as much, the earlier is blamed. */
  enum Scope {
    PATH,
    HOST_PAIR,
    BOTH_WAYS,
    HOSTS_BOTH_WAYS,
    RANK,
    HOST,
    SENDER,
    RECEIVER,
    SENDING_HOST,
    RECEIVING_HOST,
    NETWORK
  }

  private record Key(Scope scope, Symptom.Kind kind, String rail, Object place) {}

  /** Gives each symptom to one explanation, starting with those that explain the most. */
  static List<Blame> assign(SoakLog soak, Casualties casualties, List<Symptom> symptoms) {
    Map<Key, Blame> candidates = new LinkedHashMap<>();
    for (Symptom symptom : symptoms) {
      boolean crossesHosts = !soak.host(symptom.sender()).equals(soak.host(symptom.receiver()));
      for (Scope scope : Scope.values()) {
        if (crossesHosts || !isOfHosts(scope)) {
          for (int end : ends(scope, symptom)) {
            candidates
                .computeIfAbsent(
                    new Key(
                        scope, symptom.kind(), symptom.rail(), place(soak, scope, symptom, end)),
                    key -> new Blame(scope, end, new ArrayList<>()))
                .symptoms
                .add(symptom);
          }
        }
      }
    }
    List<Blame> widestFirst = new ArrayList<>(candidates.values());
    widestFirst.sort(
        Comparator.comparingInt((Blame blame) -> -blame.symptoms.size())
            .thenComparing(Blame::scope));
    Set<Symptom> open = new HashSet<>(symptoms);
    List<Blame> blames = new ArrayList<>();
    for (Blame candidate : widestFirst) {
      Blame rest =
          new Blame(
              candidate.scope,
              candidate.rank,
              candidate.symptoms.stream().filter(open::contains).toList());
      if (!rest.symptoms.isEmpty() && rest.convinces(soak, casualties)) {
        rest.symptoms.forEach(open::remove);
        blames.add(rest);
      }
    }
    blames.sort(
        Comparator.comparing((Blame blame) -> blame.first().kind())
            .thenComparingLong(blame -> -blame.sum(Symptom::count)));
    return blames;
  }

  Symptom first() {
    return symptoms.get(0);
  }

  long sum(ToLongFunction<Symptom> figure) {
    return symptoms.stream().mapToLong(figure).sum();
  }

  long max(ToLongFunction<Symptom> figure) {
    return symptoms.stream().mapToLong(figure).max().orElseThrow();
  }

  private static boolean isOfHosts(Scope scope) {
    return scope == Scope.HOST_PAIR
        || scope == Scope.SENDING_HOST
        || scope == Scope.RECEIVING_HOST
        || scope == Scope.HOSTS_BOTH_WAYS
        || scope == Scope.HOST;
  }

  /** The ends under which a symptom is filed. Damage and loss are judged one way at a time. */
  private static List<Integer> ends(Scope scope, Symptom symptom) {
    return switch (scope) {
      case RANK, HOST ->
          symptom.kind().isBreak() ? List.of(symptom.sender(), symptom.receiver()) : List.of();
      case BOTH_WAYS, HOSTS_BOTH_WAYS ->
          symptom.kind().isBreak() ? List.of(symptom.sender()) : List.of();
      default -> List.of(symptom.sender());
    };
  }

  private static Object place(SoakLog soak, Scope scope, Symptom symptom, int end) {
    return switch (scope) {
      case PATH -> symptom;
      case BOTH_WAYS -> ImmutableSet.of(symptom.sender(), symptom.receiver());
      case HOSTS_BOTH_WAYS ->
          ImmutableSet.of(soak.host(symptom.sender()), soak.host(symptom.receiver()));
      case RANK -> end;
      case HOST -> soak.host(end);
      case HOST_PAIR -> List.of(soak.host(symptom.sender()), soak.host(symptom.receiver()));
      case SENDER -> symptom.sender();
      case RECEIVER -> symptom.receiver();
      case SENDING_HOST -> soak.host(symptom.sender());
      case RECEIVING_HOST -> soak.host(symptom.receiver());
      case NETWORK -> "";
    };
  }

  /** The share of the other living ranks, or hosts, that the blamed one had no contact with. */
  double isolation(SoakLog soak, Casualties casualties) {
    Function<Integer, Object> place = each -> scope == Scope.HOST ? soak.host(each) : each;
    Set<Object> senders =
        symptoms.stream().map(Symptom::sender).map(place).collect(Collectors.toSet());
    Set<Object> receivers =
        symptoms.stream().map(Symptom::receiver).map(place).collect(Collectors.toSet());
    // Giving up ends both directions, whichever broke.
    Set<Object> unreached =
        first().kind() == Symptom.Kind.CUT_OFF
            ? Sets.union(senders, receivers)
            : Sets.intersection(senders, receivers);
    long count = unreached.stream().filter(each -> !each.equals(place.apply(rank))).count();
    if (count < 2) {
      return 0;
    }
    long living =
        IntStream.range(0, soak.size())
            .filter(each -> !casualties.includes(each))
            .boxed()
            .map(place)
            .distinct()
            .count();
    return (double) count / Math.max(count, living - 1);
  }

  private boolean convinces(SoakLog soak, Casualties casualties) {
    long others = soak.size() - 1L;
    return switch (scope) {
      case PATH -> true;
      case BOTH_WAYS -> symptoms.size() > 1;
      case HOSTS_BOTH_WAYS ->
          symptoms.stream().map(each -> soak.host(each.sender())).distinct().count() > 1;
      case RANK, HOST -> isolation(soak, casualties) > 0.75;
      case HOST_PAIR -> symptoms.size() > 1;
      case SENDER -> spreads(Symptom::receiver, others);
      case RECEIVER -> spreads(Symptom::sender, others);
      case SENDING_HOST -> spreads(each -> soak.host(each.receiver()), soak.hostCount() - 1L);
      case RECEIVING_HOST -> spreads(each -> soak.host(each.sender()), soak.hostCount() - 1L);
      case NETWORK -> others > 1 && 4L * symptoms.size() > 3 * others * soak.size();
    };
  }

  /** Two bad paths with an end in common are chance, unless that end has hardly any others. */
  private boolean spreads(Function<Symptom, Object> farEnd, long possible) {
    long ends = symptoms.stream().map(farEnd).distinct().count();
    return ends > 2 || (ends == 2 && possible <= 3);
  }
}
