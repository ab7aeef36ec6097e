package io.drpml.transport.gm;

/**
 * How a GM port is found and set up.
 *
 * @param maxBoards how many boards to try
 * @param portBase the UDP port that is GM's port 0
 * @param maxPorts GM's port numbers are below this
 * @param segmentBytes the largest datagram, where the board's MTU allows it
 * @param socketBufferBytes the kernel buffer to ask for in each direction
 * @param sendTokens how many batches may be under way, those reserved for control included
 * @param receiveTokens how many segments are posted for one read
 * @param offload whether to use segmentation offload where the system has it
 */
public record GmOptions(
    int maxBoards,
    int portBase,
    int maxPorts,
    int segmentBytes,
    int socketBufferBytes,
    int sendTokens,
    int receiveTokens,
    boolean offload) {
  public static final int DEFAULT_PORT_BASE = 28_000;
}
