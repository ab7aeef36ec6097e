package io.drpml.cli.sweep;

import java.io.IOException;

/** Does runs, one at a time. */
interface Runner extends AutoCloseable {
  /** If the thread is interrupted, close the runner: that ends the run. */
  Result run(Run run) throws IOException, InterruptedException;

  /** Stops its processes. The next run starts new ones. */
  @Override
  void close();
}
