package io.drpml.faultinject.scenario;

import static io.drpml.transport.Transport.NEVER;

import io.drpml.wire.FrameType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One frame's way from its sender, and what became of it. */
public final class Flight {
  public static final int NO_TAG = -1;

  /** What the receiver got. */
  public enum Fate {
    INTACT,
    DAMAGED,
    LOST
  }

  private final Address address;
  private final Contents contents;
  private final long sentNanos;
  private final boolean copy;
  @Nullable Fault fault;
  boolean damaged;
  long arrivedNanos = NEVER;

  /**
   * What a frame says.
   *
   * @param fragments in its vfrag, if it carries one
   * @param slice whether it holds only a part of its fragment
   * @param tag of the first message that starts in it, or {@link #NO_TAG}
   * @param masks of an ACK: the fragments held of each vfrag that is not yet delivered
   */
  public record Contents(
      FrameType type, int rail, int fragments, boolean slice, int tag, List<Long> masks) {}

  Flight(Address address, Contents contents, long sentNanos, boolean copy) {
    this.address = address;
    this.contents = contents;
    this.sentNanos = sentNanos;
    this.copy = copy;
  }

  public Address address() {
    return address;
  }

  public Contents contents() {
    return contents;
  }

  public long sentNanos() {
    return sentNanos;
  }

  /** {@code NEVER} if it was lost. */
  public long arrivedNanos() {
    return arrivedNanos;
  }

  /** Whether the network made it, by duplicating another. */
  public boolean isCopy() {
    return copy;
  }

  public boolean isResend() {
    return !copy && address.kind() == Address.Kind.VFRAG && address.attempt() > 1;
  }

  public Optional<Fault> fault() {
    return Optional.ofNullable(fault);
  }

  public Fate fate() {
    return arrivedNanos == NEVER ? Fate.LOST : damaged ? Fate.DAMAGED : Fate.INTACT;
  }
}
