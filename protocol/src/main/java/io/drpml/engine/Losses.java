package io.drpml.engine;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Messages that were lost without their sender being told. A flush and the close report them. */
final class Losses {
  private final Set<Operation> unreportedSends = new LinkedHashSet<>();
  private @Nullable Supplier<RuntimeException> afterReturn;

  /** Copies of messages whose sends had already returned. */
  void onCopiesLost(Supplier<RuntimeException> cause) {
    afterReturn = afterReturn == null ? cause : afterReturn;
  }

  void onSendFailed(Operation send) {
    unreportedSends.add(send);
  }

  void onReported(Operation operation) {
    unreportedSends.remove(operation);
  }

  void throwIfAny() {
    if (afterReturn != null) {
      throw afterReturn.get();
    }
    unreportedSends.stream().findFirst().ifPresent(Operation::result);
  }
}
