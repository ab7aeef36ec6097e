package io.drpml.faultinject.scenario;

import io.drpml.Setting;
import io.drpml.faultinject.sim.Simulation;
import io.drpml.faultinject.sim.Wiretap;
import io.drpml.wire.FragHeader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Carries out a scenario's faults, and records every frame. */
final class Saboteur implements Wiretap {
  private static final int NARROW_BYTES = 1200;

  private final Simulation sim;
  private final Chaos chaos;
  private final Trace trace;
  private final FrameReader reader;
  private final Map<Address, Fault> scripted = new HashMap<>();
  private final List<Fault> applied = new ArrayList<>();

  /** By source, destination and rail. */
  private final Map<List<Integer>, Long> cutUntil = new HashMap<>();

  private final Map<List<Integer>, Long> narrowUntil = new HashMap<>();
  private final long[] pausedUntil;
  private long healedNanos;
  private boolean crashing;

  Saboteur(Simulation sim, List<Fault> faults, Chaos chaos, Trace trace) {
    this.sim = sim;
    this.chaos = chaos;
    this.trace = trace;
    reader = new FrameReader(sim.settings(0).get(Setting.COUNTER_START));
    pausedUntil = new long[sim.size()];
    faults.forEach(fault -> scripted.put(fault.address(), fault));
    sim.tap(this);
    sim.onCrash(
        rank ->
            trace.add(
                new Trace.Note(
                    sim.nowNanos(),
                    rank,
                    crashing ? "crashes" : "exits",
                    crashing ? Trace.Mark.CRASH : Trace.Mark.EXIT)));
  }

  /** Those that have struck, in that order. */
  List<Fault> applied() {
    return applied;
  }

  /** When the last of those ends. */
  long healedNanos() {
    return healedNanos;
  }

  boolean hasCrashedAny() {
    return applied.stream().anyMatch(fault -> fault.action() == Action.CRASH);
  }

  @Override
  public void onFrame(int source, int destination, int rail, byte[] frame, Wire wire) {
    Flight flight = reader.read(sim.nowNanos(), source, destination, rail, frame);
    trace.add(flight);
    if (holds(cutUntil, flight) || (frame.length > NARROW_BYTES && holds(narrowUntil, flight))) {
      return;
    }
    Fault fault =
        scripted.containsKey(flight.address())
            ? scripted.get(flight.address())
            : chaos.faultAt(flight.address());
    if (fault == null) {
      carry(flight, frame, wire);
    } else {
      apply(fault, flight, frame, wire);
    }
  }

  private void apply(Fault fault, Flight flight, byte[] frame, Wire wire) {
    Address at = fault.address();
    long endNanos = sim.nowNanos() + fault.time().toNanos();
    int headerBytes = at.kind() == Address.Kind.VFRAG ? FragHeader.BYTES : frame.length;
    applied.add(fault);
    flight.fault = fault;
    healedNanos = Math.max(healedNanos, endNanos);
    switch (fault.action()) {
      case DROP -> {}
      case DAMAGE_HEADER -> carryDamaged(flight, flipped(frame, 0, headerBytes, at), wire);
      case DAMAGE_PAYLOAD ->
          carryDamaged(flight, flipped(frame, headerBytes % frame.length, frame.length, at), wire);
      case TRUNCATE ->
          carryDamaged(
              flight,
              Arrays.copyOf(frame, new SplittableRandom(at.fingerprint()).nextInt(frame.length)),
              wire);
      case DUPLICATE -> {
        carry(flight, frame, wire);
        sim.schedule(
            endNanos,
            () -> {
              Flight copy = new Flight(at, flight.contents(), sim.nowNanos(), true);
              trace.add(copy);
              carry(copy, frame, wire);
            });
      }
      case DELAY -> sim.schedule(endNanos, () -> carry(flight, frame, wire));
      case PARTITION -> cutUntil.put(wayOf(flight), endNanos);
      case NARROW -> {
        carry(flight, frame, wire);
        narrowUntil.merge(wayOf(flight), endNanos, Math::max);
      }
      case PAUSE -> {
        carry(flight, frame, wire);
        pause(at.destination(), endNanos);
      }
      case CRASH -> {
        crashing = true;
        sim.crash(at.source());
        crashing = false;
      }
    }
  }

  private boolean holds(Map<List<Integer>, Long> until, Flight flight) {
    return !until.isEmpty() && sim.nowNanos() < until.getOrDefault(wayOf(flight), 0L);
  }

  private static List<Integer> wayOf(Flight flight) {
    return List.of(
        flight.address().source(), flight.address().destination(), flight.contents().rail());
  }

  private void pause(int rank, long endNanos) {
    sim.pause(rank);
    pausedUntil[rank] = Math.max(pausedUntil[rank], endNanos);
    trace.add(new Trace.Note(sim.nowNanos(), rank, "pauses", Trace.Mark.FAULT));
    sim.schedule(
        endNanos,
        () -> {
          if (sim.nowNanos() >= pausedUntil[rank] && sim.isPaused(rank)) {
            sim.resume(rank);
            trace.add(new Trace.Note(sim.nowNanos(), rank, "resumes", Trace.Mark.FAULT));
          }
        });
  }

  private void carryDamaged(Flight flight, byte[] frame, Wire wire) {
    flight.damaged = true;
    carry(flight, frame, wire);
  }

  private void carry(Flight flight, byte[] frame, Wire wire) {
    wire.carry(frame, () -> flight.arrivedNanos = sim.nowNanos());
  }

  /** The address chooses the bit. */
  private static byte[] flipped(byte[] frame, int from, int to, Address address) {
    SplittableRandom random = new SplittableRandom(address.fingerprint());
    byte[] copy = frame.clone();
    copy[random.nextInt(from, to)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    return copy;
  }
}
