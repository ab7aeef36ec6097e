package io.drpml.faultinject;

import io.drpml.transport.LoopbackJob;
import io.drpml.transport.TransportContract;
import io.drpml.transport.tcp.TcpTransport;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

class FaultyTransportContractTest extends TransportContract {
  /** A fixed delay sends every frame through the decorator's own queue, and harms none. */
  @Override
  protected List<FaultyTransport> open() throws IOException {
    List<TcpTransport> sockets = introduced(rank -> LoopbackJob.tcp());
    return IntStream.range(0, RANKS)
        .mapToObj(
            rank -> new FaultyTransport(sockets.get(rank), FaultPlan.parse("delay 100us"), 1, rank))
        .toList();
  }
}
