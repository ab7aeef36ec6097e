package io.drpml;

import io.drpml.engine.Engine;
import io.drpml.faultinject.FaultInjector;
import io.drpml.faultinject.program.SimProcess;
import java.time.Duration;

/** A simulated process that has joined its world. */
record SimulatedMember(SimProcess process, Communicator world) implements Member {
  static Member join(SimProcess process, Settings defaults) {
    return new SimulatedMember(process, process.join(defaults));
  }

  @Override
  public Settings settings() {
    return process.simulation().settings(process.rank());
  }

  @Override
  public Engine engine() {
    return process.simulation().engine(process.rank());
  }

  @Override
  public FaultInjector injector() {
    return process.simulation().injector(process.rank());
  }

  @Override
  public String jobId() {
    return "sim-" + settings().get(Setting.SEED);
  }

  @Override
  public String hostOf(int rank) {
    return "sim";
  }

  @Override
  public Duration now() {
    return process.now();
  }

  @Override
  public void abort(int status) {
    process.abort(status);
  }

  @Override
  public void close() {
    process.close();
  }
}
