package io.drpml.cli.soak;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.drpml.Communicator;
import io.drpml.Request;
import io.drpml.RequestSet;
import io.drpml.WaitTimeoutException;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;

/** The requests that a rank's soak waits on, each with what to do when it ends. */
final class Agenda {
  private static final Duration TICK = Duration.ofMillis(20);

  private final RequestSet pending;
  private final IdentityHashMap<Request, Runnable> actions = new IdentityHashMap<>();

  Agenda(Communicator world) {
    pending = world.requestSet(List.of());
  }

  void when(Request request, Runnable action) {
    actions.put(request, action);
    pending.add(request);
  }

  /** Runs the actions that are due, after waiting a moment for one at most. */
  void runDue() {
    if (pending.isEmpty()) {
      Uninterruptibles.sleepUninterruptibly(TICK);
      return;
    }
    List<Request> ended;
    try {
      ended = pending.awaitSome(TICK);
    } catch (WaitTimeoutException nothingYet) {
      return;
    }
    ended.forEach(request -> requireNonNull(actions.remove(request)).run());
  }
}
