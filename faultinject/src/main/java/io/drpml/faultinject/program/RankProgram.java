package io.drpml.faultinject.program;

import io.drpml.Communicator;

/** What each rank does between joining the job and closing it. */
@FunctionalInterface
public interface RankProgram {
  void run(Communicator world) throws Exception;
}
