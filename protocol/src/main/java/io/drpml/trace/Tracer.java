package io.drpml.trace;

import io.drpml.PathStatus;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.mechanism.Checksum;
import io.drpml.mechanism.ResendCause;
import io.drpml.mechanism.Transmissions;
import io.drpml.transport.Rail;
import io.drpml.transport.Transport;
import io.drpml.wire.Identity;
import java.util.List;
import java.util.function.LongSupplier;

/** Is told what a rank does. Like the engine, it is for one thread at a time. */
public interface Tracer {
  /** Its calls are empty, and the compiler removes them. */
  Tracer OFF = new Tracer() {};

  /**
   * Creates the rank's files, if the settings ask for a trace.
   *
   * @param clock gives ns since 1970, or of virtual time
   * @throws DrpmlException if a file exists already, or may not be created
   */
  static Tracer open(Identity self, Settings settings, List<Rail> rails, LongSupplier clock) {
    return settings.get(Setting.TRACE).isEmpty() ? OFF : new Recorder(self, settings, rails, clock);
  }

  /** Returns the transport to use in place of the rail's own, so that its frames are recorded. */
  default Transport tap(int rail, Transport transport, Checksum checksum) {
    return transport;
  }

  /** The fragment in this transmission has become due again. */
  default void onLoss(
      int peer, int rail, long transmission, long vfrag, int index, ResendCause cause) {}

  /** The fragment has left again, in this transmission. */
  default void onResend(
      int peer, int rail, long transmission, long vfrag, int index, ResendCause cause) {}

  /** The window may have changed. */
  default void onWindow(int peer, int rail, long windowBytes, Transmissions sent) {}

  default void onRailChange(int peer, int rail, PathStatus.State state) {}

  /** Returns the number by which its end is told. */
  default long onMessageStart(boolean isSend, int peer, long context, int tag, long bytes) {
    return 0;
  }

  default void onMessageEnd(long message, boolean completed, int peer, int tag, long bytes) {}

  /** Writes out what has gathered, so that a rank that is killed later leaves it behind. */
  default void flush() {}

  default void close() {}
}
