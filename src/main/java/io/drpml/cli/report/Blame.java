package io.drpml.cli.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Symptoms of one kind on one rail, and the one thing that explains them all. */
record Blame(Scope scope, List<Symptom> symptoms) {
  /** What can be at fault. Of two that explain as much, the earlier is blamed. */
  enum Scope {
    PATH,
    HOST_PAIR,
    SENDER,
    RECEIVER,
    SENDING_HOST,
    RECEIVING_HOST,
    NETWORK
  }

  private record Key(Scope scope, Symptom.Kind kind, String rail, Object place) {}

  /** Gives each symptom to one explanation, starting with those that explain the most. */
  static List<Blame> assign(SoakLog soak, List<Symptom> symptoms) {
    Map<Key, Blame> candidates = new LinkedHashMap<>();
    for (Symptom symptom : symptoms) {
      boolean crossesHosts = !soak.host(symptom.sender()).equals(soak.host(symptom.receiver()));
      for (Scope scope : Scope.values()) {
        if (crossesHosts || !isOfHosts(scope)) {
          candidates
              .computeIfAbsent(
                  new Key(scope, symptom.kind(), symptom.rail(), place(soak, scope, symptom)),
                  key -> new Blame(scope, new ArrayList<>()))
              .symptoms
              .add(symptom);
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
          new Blame(candidate.scope, candidate.symptoms.stream().filter(open::contains).toList());
      if (rest.convinces(soak)) {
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

  private static boolean isOfHosts(Scope scope) {
    return scope == Scope.HOST_PAIR || scope == Scope.SENDING_HOST || scope == Scope.RECEIVING_HOST;
  }

  private static Object place(SoakLog soak, Scope scope, Symptom symptom) {
    return switch (scope) {
      case PATH -> symptom;
      case HOST_PAIR -> List.of(soak.host(symptom.sender()), soak.host(symptom.receiver()));
      case SENDER -> symptom.sender();
      case RECEIVER -> symptom.receiver();
      case SENDING_HOST -> soak.host(symptom.sender());
      case RECEIVING_HOST -> soak.host(symptom.receiver());
      case NETWORK -> "";
    };
  }

  private boolean convinces(SoakLog soak) {
    long others = soak.size() - 1L;
    return switch (scope) {
      case PATH -> !symptoms.isEmpty();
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
