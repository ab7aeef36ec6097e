package io.drpml.faultinject.program;

import io.drpml.Communicator;
import io.drpml.Settings;

/** All that each rank's process does. It calls {@code Job.join()} itself. */
@FunctionalInterface
public interface Main {
  void run() throws Throwable;

  /** The program, between a join and a close. */
  static Main of(RankProgram program) {
    return () -> {
      SimProcess process = SimProcess.current().orElseThrow();
      Communicator world = process.join(Settings.defaults());
      try (AutoCloseable unused = process::close) {
        program.run(world);
      }
    };
  }
}
