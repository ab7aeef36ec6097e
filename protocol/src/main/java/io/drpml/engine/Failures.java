package io.drpml.engine;

import io.drpml.RankFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The peers that have failed, and those who want to be told. */
final class Failures {
  private final Driver driver;
  private final List<RankFailure> known = new ArrayList<>();
  private final List<Consumer<RankFailure>> listeners = new ArrayList<>();

  Failures(Driver driver) {
    this.driver = driver;
  }

  List<RankFailure> known() {
    return List.copyOf(known);
  }

  /** The listener also hears of those that failed before it came. */
  void listen(Consumer<RankFailure> listener) {
    listeners.add(listener);
    known.forEach(failure -> tell(listener, failure));
  }

  void add(RankFailure failure) {
    known.add(failure);
    listeners.forEach(listener -> tell(listener, failure));
  }

  private void tell(Consumer<RankFailure> listener, RankFailure failure) {
    driver.callBack(() -> listener.accept(failure));
  }
}
