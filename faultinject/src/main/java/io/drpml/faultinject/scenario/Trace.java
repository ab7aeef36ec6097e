package io.drpml.faultinject.scenario;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a run did, in order: each frame, and what the ranks saw. */
public final class Trace {
  /** Enough for every check and for more than anyone would draw. Later frames are not kept. */
  private static final int MAX_FRAMES = 1 << 20;

  private final List<Flight> flights = new ArrayList<>();
  private final List<Note> notes = new ArrayList<>();

  /** Something that happened on one rank. */
  public record Note(long nanos, int rank, String text, Mark mark) {}

  /** What kind of thing a note tells. */
  public enum Mark {
    STEP,
    FAULT,
    CRASH,
    EXIT
  }

  Trace() {}

  public List<Flight> flights() {
    return Collections.unmodifiableList(flights);
  }

  public List<Note> notes() {
    return Collections.unmodifiableList(notes);
  }

  void add(Flight flight) {
    if (!isFull()) {
      flights.add(flight);
    }
  }

  void add(Note note) {
    notes.add(note);
  }

  boolean isFull() {
    return flights.size() == MAX_FRAMES;
  }
}
