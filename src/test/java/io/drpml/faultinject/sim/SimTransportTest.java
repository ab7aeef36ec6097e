package io.drpml.faultinject.sim;

import io.drpml.transport.Transport;
import io.drpml.transport.TransportContract;
import java.util.List;
import java.util.stream.Stream;

class SimTransportTest extends TransportContract {
  private final VirtualTransports network = new VirtualTransports();

  @Override
  protected List<Transport> open() {
    return Stream.generate(network::next).limit(RANKS).toList();
  }

  @Override
  protected long now() {
    return network.now();
  }

  @Override
  protected void pause() {
    network.advance(1000);
  }
}
