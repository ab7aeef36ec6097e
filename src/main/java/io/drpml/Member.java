package io.drpml;

import io.drpml.engine.Engine;
import io.drpml.faultinject.FaultInjector;
import java.time.Duration;

/** The rank beneath a {@link Job}, on real sockets or in the simulator. */
interface Member {
  Communicator world();

  Settings settings();

  Engine engine();

  FaultInjector injector();

  String jobId();

  String hostOf(int rank);

  Duration now();

  void abort(int status);

  void close();
}
