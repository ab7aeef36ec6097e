package io.drpml.trace;

import java.util.function.Consumer;

/** A transport that injects faults, and can tell a trace of them. */
public interface FaultSource {
  /** From now on, each fault's word is given to the witness during the send that it strikes. */
  void reportFaultsTo(Consumer<String> witness);
}
