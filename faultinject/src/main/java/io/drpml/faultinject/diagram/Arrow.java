package io.drpml.faultinject.diagram;

import io.drpml.Quantities;
import io.drpml.faultinject.Words;
import io.drpml.faultinject.scenario.Address;
import io.drpml.faultinject.scenario.Flight;
import java.util.List;

/**
 * One arrow of a diagram: a frame, or a run of unharmed fragments of one vfrag.
 *
 * @param masks of an ACK: for each open vfrag, which of its fragments are held
 */
record Arrow(Flight first, Flight last, List<List<Boolean>> masks) {
  int source() {
    return first.address().source();
  }

  int destination() {
    return first.address().destination();
  }

  /** Starts with the frame's address, as a scenario file has it. */
  String label(boolean withRail) {
    Address at = first.address();
    Flight.Contents contents = first.contents();
    String what =
        switch (at.kind()) {
          case VFRAG ->
              contents.type()
                  + " vfrag "
                  + at.number()
                  + fragments()
                  + (contents.tag() == Flight.NO_TAG ? "" : ", tag " + contents.tag());
          case ACK -> "ACK " + at.number();
          case NACK, PING -> contents.type().toString();
        };
    return what
        + (withRail ? ", rail " + contents.rail() : "")
        + (first.isCopy() ? ", the copy" : first.isResend() ? ", attempt " + at.attempt() : "");
  }

  /** What was done to it; empty if nothing was. */
  String mishap() {
    return first
        .fault()
        .map(
            fault ->
                Words.wordFor(fault.action())
                    + (fault.time().isZero() ? "" : " " + Quantities.format(fault.time())))
        .orElse(first.fate() == Flight.Fate.LOST ? "not delivered" : "");
  }

  private String fragments() {
    int from = first.address().fragment();
    int to = last.address().fragment();
    return first.contents().fragments() == 1
        ? ""
        : from == to ? " fragment " + from : " fragments " + from + "–" + to;
  }
}
