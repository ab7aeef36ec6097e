package io.drpml.engine;

import static io.drpml.Communicator.ANY_SOURCE;
import static io.drpml.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.Communicator;
import io.drpml.Message;
import io.drpml.Request;
import io.drpml.SendMode;
import io.drpml.Setting;
import io.drpml.Status;
import io.drpml.TestData;
import io.drpml.faultinject.FaultKind;
import io.drpml.faultinject.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/** Compares matching with two plain lists. A message is known by its length, which no other has. */
class MatchingPropertiesTest {
  private static final int SENDERS = 2;

  enum Action {
    SEND,
    RECEIVE,
    PROBE,
    MATCHED_PROBE,
    CANCEL
  }

  record Step(Action action, int context, int source, int tag, SendMode mode, boolean large) {
    boolean accepts(Sent message) {
      return context == message.context()
          && (source == ANY_SOURCE || source == message.source())
          && (tag == ANY_TAG || tag == message.tag());
    }
  }

  record Sent(
      int context, int source, int tag, int length, boolean waitsForMatch, Request request) {
    Status status() {
      return new Status(source, tag, length);
    }
  }

  record Posted(Step step, Request request) {}

  private final List<Posted> posted = new ArrayList<>();
  private final List<Sent> unexpected = new ArrayList<>();
  private final List<Runnable> expectations = new ArrayList<>();
  private Simulation sim;
  private List<List<Communicator>> communicators;
  private int sent;
  private int matched;

  @Provide
  Arbitrary<List<Step>> programs() {
    Arbitrary<Action> action = Arbitraries.of(Action.SEND, Action.RECEIVE);
    return Combinators.combine(
            Arbitraries.oneOf(action, action, Arbitraries.of(Action.class)),
            Arbitraries.of(0, 1),
            Arbitraries.of(0, 1, ANY_SOURCE),
            Arbitraries.of(0, 1, ANY_TAG),
            Arbitraries.of(SendMode.class),
            Arbitraries.of(false, true))
        .as(Step::new)
        .list()
        .ofMinSize(5)
        .ofMaxSize(60);
  }

  @Property(tries = 300, seed = "1")
  void matchingAgreesWithThePlainModelUnderFaults(
      @ForAll("programs") List<Step> program, @ForAll long seed) {
    sim =
        Simulation.ofRanks(SENDERS + 1)
            .set(Setting.EAGER_LIMIT, 1000)
            .faults("loss 10% corrupt 5% reorder 30% duplicate 5%")
            .seed(seed)
            .build();
    communicators =
        IntStream.rangeClosed(0, SENDERS)
            .mapToObj(rank -> List.of(sim.world(rank), sim.world(rank).duplicate()))
            .toList();
    IntStream.range(0, SENDERS).forEach(rank -> sim.world(rank).attachBuffer(1 << 20));
    posted.clear();
    unexpected.clear();
    sent = 0;
    matched = 0;

    for (int i = 0; i < program.size(); i++) {
      Step step = program.get(i);
      boolean burstGoesOn =
          step.action() == Action.SEND
              && i + 1 < program.size()
              && program.get(i + 1).action() == Action.SEND
              && program.get(i + 1).source() == step.source();
      take(step);
      // The order of arrival from different senders is free, so each sender's burst is let arrive.
      if (!burstGoesOn) {
        settle();
      }
    }

    Statistics.collect(matched > 2 && sim.injected(FaultKind.LOSS).applied() > 0);
    Statistics.coverage(runs -> runs.check(true).percentage(share -> share > 40));
  }

  private void take(Step step) {
    Communicator receiver = communicators.get(SENDERS).get(step.context());
    Optional<Sent> first = unexpected.stream().filter(step::accepts).findFirst();
    switch (step.action()) {
      case SEND -> send(step);
      case RECEIVE -> {
        Request request = receiver.irecv(TestData.buffer(5000), step.source(), step.tag());
        first.ifPresentOrElse(
            message -> expectMatch(message, request), () -> posted.add(new Posted(step, request)));
      }
      case PROBE ->
          assertThat(receiver.iprobe(step.source(), step.tag())).isEqualTo(first.map(Sent::status));
      case MATCHED_PROBE -> {
        Optional<Message> claimed = receiver.improbe(step.source(), step.tag());
        assertThat(claimed.map(Message::status)).isEqualTo(first.map(Sent::status));
        first.ifPresent(
            message -> expectMatch(message, claimed.orElseThrow().irecv(TestData.buffer(5000))));
      }
      case CANCEL ->
          assertThat(posted.isEmpty() || posted.remove(posted.size() / 2).request().cancel())
              .isTrue();
    }
  }

  private void send(Step step) {
    int source = Math.max(0, step.source());
    int tag = Math.max(0, step.tag());
    int length = sent++ + (step.large() ? 3000 : 0);
    Request request =
        communicators
            .get(source)
            .get(step.context())
            .isend(TestData.buffer(length), SENDERS, tag, step.mode());
    boolean waits =
        step.mode() == SendMode.SYNCHRONOUS || (step.large() && step.mode() != SendMode.BUFFERED);
    Sent message = new Sent(step.context(), source, tag, length, waits, request);
    unexpected.add(message);
    posted.stream()
        .filter(receive -> receive.step().accepts(message))
        .findFirst()
        .ifPresent(
            receive -> {
              posted.remove(receive);
              expectMatch(message, receive.request());
            });
  }

  private void expectMatch(Sent message, Request receive) {
    unexpected.remove(message);
    matched++;
    expectations.add(() -> assertThat(receive.await(Duration.ZERO)).isEqualTo(message.status()));
    expectations.add(() -> assertThat(message.request().test()).isTrue());
  }

  private void settle() {
    sim.runFor(Duration.ofMillis(500));
    List<Runnable> due = List.copyOf(expectations);
    expectations.clear();
    due.forEach(Runnable::run);
    assertThat(posted).noneMatch(receive -> receive.request().test());
    assertThat(unexpected).allMatch(message -> message.request().test() != message.waitsForMatch());
  }
}
