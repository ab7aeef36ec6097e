package io.drpml.engine;

import static com.google.common.base.Preconditions.checkState;
import static io.drpml.transport.Transport.NEVER;
import static java.util.Objects.requireNonNull;

import io.drpml.Request;
import io.drpml.RequestSet;
import io.drpml.Status;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Learns of each end from its operation, so that a wait costs the same however many there are. */
final class OperationSet implements RequestSet {
  private final Engine engine;
  private final Driver driver;
  private final Set<Member> members = new LinkedHashSet<>();
  private final ArrayDeque<Member> ended = new ArrayDeque<>();
  private @Nullable Completion anyEnded;
  private @Nullable Completion allEnded;

  /** Not a record: the same request may be added twice. */
  private final class Member implements Interest {
    final Request request;
    final Operation operation;

    Member(Request request, Operation operation) {
      this.request = request;
      this.operation = operation;
    }

    @Override
    public boolean isWaitedOn() {
      return (anyEnded != null && anyEnded.isWaitedOn())
          || (allEnded != null && allEnded.isWaitedOn());
    }

    @Override
    public void run() {
      ended.addLast(this);
      anyEnded = completed(anyEnded);
      allEnded = ended.size() == members.size() ? completed(allEnded) : allEnded;
    }
  }

  OperationSet(Engine engine) {
    this.engine = engine;
    driver = engine.driver();
  }

  @Override
  public void add(Request request) {
    Object found =
        request instanceof Persistent persistent
            ? persistent.latest()
            : requireNonNull(request, "request");
    if (!(found instanceof Operation operation) || operation.engine != engine) {
      throw new IllegalArgumentException(
          "The request is not one of rank " + engine.rank() + " of this job: " + request);
    }
    Member member = new Member(request, operation);
    driver.runLocked(
        () -> {
          members.add(member);
          operation.listen(member);
        });
  }

  @Override
  public boolean isEmpty() {
    return driver.locked(members::isEmpty);
  }

  @Override
  public void clear() {
    driver.runLocked(
        () -> {
          members.forEach(member -> member.operation.unlisten(member));
          members.clear();
          ended.clear();
        });
  }

  @Override
  public Request awaitAny() {
    return awaitEnded(NEVER, 1).get(0);
  }

  @Override
  public Request awaitAny(Duration timeout) {
    return awaitEnded(Completion.nanosOf(timeout), 1).get(0);
  }

  @Override
  public List<Request> awaitSome() {
    return awaitEnded(NEVER, Integer.MAX_VALUE);
  }

  @Override
  public List<Request> awaitSome(Duration timeout) {
    return awaitEnded(Completion.nanosOf(timeout), Integer.MAX_VALUE);
  }

  @Override
  public List<Status> awaitAll() {
    return driver.locked(() -> takeAll(NEVER));
  }

  @Override
  public List<Status> awaitAll(Duration timeout) {
    return driver.locked(() -> takeAll(Completion.nanosOf(timeout)));
  }

  @Override
  public Optional<Request> testAny() {
    return testEnded(1).stream().findFirst();
  }

  @Override
  public List<Request> testSome() {
    return testEnded(Integer.MAX_VALUE);
  }

  @Override
  public boolean testAll() {
    return driver.locked(
        () -> {
          driver.poll();
          return ended.size() == members.size();
        });
  }

  @Override
  public String toString() {
    return members.stream()
        .map(member -> member.operation)
        .filter(operation -> !operation.isDone())
        .findFirst()
        .map(first -> (members.size() - ended.size()) + " requests, among them " + first)
        .orElse("no request");
  }

  /** A report of a deadlock names it by the set's requests. */
  private final class Milestone extends Completion {
    Milestone() {
      super(OperationSet.this.engine);
    }

    @Override
    public String toString() {
      return OperationSet.this.toString();
    }
  }

  private List<Request> awaitEnded(long timeoutNanos, int most) {
    return driver.locked(
        () -> {
          while (ended.isEmpty()) {
            checkState(!members.isEmpty(), "The request set is empty.");
            anyEnded = anyEnded == null ? new Milestone() : anyEnded;
            anyEnded.awaitOrThrow(timeoutNanos, this);
          }
          return take(most);
        });
  }

  private List<Request> testEnded(int most) {
    return driver.locked(
        () -> {
          driver.poll();
          return take(most);
        });
  }

  private List<Request> take(int most) {
    List<Request> taken = new ArrayList<>();
    while (taken.size() < most && !ended.isEmpty()) {
      Member member = ended.removeFirst();
      members.remove(member);
      taken.add(member.request);
    }
    sendWhatIsHeld();
    return taken;
  }

  private List<Status> takeAll(long timeoutNanos) {
    while (ended.size() < members.size()) {
      allEnded = allEnded == null ? new Milestone() : allEnded;
      allEnded.awaitOrThrow(timeoutNanos, this);
    }
    List<Member> all = List.copyOf(members);
    members.clear();
    ended.clear();
    sendWhatIsHeld();
    return resultsOf(all);
  }

  /** A wait lets batched messages go, also one that finds its requests done. */
  private void sendWhatIsHeld() {
    Completion nothing = new Completion(engine);
    nothing.complete();
    driver.await(nothing, 0, false);
  }

  private static List<Status> resultsOf(List<Member> all) {
    List<Status> statuses = new ArrayList<>(all.size());
    RuntimeException first = null;
    for (Member member : all) {
      try {
        statuses.add(member.operation.result());
      } catch (RuntimeException e) {
        if (first == null) {
          first = e;
        } else {
          first.addSuppressed(e);
        }
      }
    }
    if (first != null) {
      throw first;
    }
    return statuses;
  }

  private static @Nullable Completion completed(@Nullable Completion awaited) {
    if (awaited != null) {
      awaited.complete();
    }
    return null;
  }
}
