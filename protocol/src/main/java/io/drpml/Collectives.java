package io.drpml;

import java.util.List;

/**
 * The operations that all ranks of a communicator call together: in the same order, with the same
 * root and with lengths that agree. Their messages match no receive of the program's.
 *
 * <p>If a member fails, each of the others gets its right result or a {@link PeerFailedException},
 * after which the buffers that it receives into hold nothing certain. An interrupt ends no
 * collective. To work in place, pass the same buffer as the data and as the place for it.
 *
 * <p>A reduction combines the ranks' elements in rank order, bracketed in a way that depends only
 * on the number of ranks. So its result has the same bits on every rank and in every run.
 */
public interface Collectives {
  /** Returns when every rank has called it. */
  void barrier();

  /** Copies the root's buffer into every other rank's. */
  void broadcast(MessageBuffer buffer, int root);

  /** Combines all ranks' data, element by element. Only the root's {@code into} is used. */
  void reduce(MessageBuffer data, MessageBuffer into, Reduction reduction, int root);

  /** Like {@link #reduce}, with the result on every rank. */
  void allReduce(MessageBuffer data, MessageBuffer into, Reduction reduction);

  /** Like {@link #allReduce}, but a rank keeps only what fills its buffer, from this byte on. */
  void reduceScatter(MessageBuffer data, MessageBuffer into, long fromByte, Reduction reduction);

  /** Gives each rank the combination of the data of the ranks up to and including itself. */
  void scan(MessageBuffer data, MessageBuffer into, Reduction reduction);

  /** Like {@link #scan} without the rank's own data. Rank 0's buffer is left as it is. */
  void exclusiveScan(MessageBuffer data, MessageBuffer into, Reduction reduction);

  /** Puts rank i's data into the root's part i. All are as long. Only the root's parts are used. */
  void gather(MessageBuffer data, List<MessageBuffer> parts, int root);

  /** Like {@link #gather}, with lengths that may differ from rank to rank. */
  void gatherVarying(MessageBuffer data, List<MessageBuffer> parts, int root);

  /** Gives rank i the root's part i. All are as long. Only the root's parts are used. */
  void scatter(List<MessageBuffer> parts, MessageBuffer into, int root);

  /** Like {@link #scatter}, with lengths that may differ from rank to rank. */
  void scatterVarying(List<MessageBuffer> parts, MessageBuffer into, int root);

  /** Puts rank i's data, of any length, into every rank's part i. */
  void allGather(MessageBuffer data, List<MessageBuffer> parts);

  /** Puts rank i's outgoing part j into rank j's incoming part i. Parts must not overlap. */
  void allToAll(List<MessageBuffer> outgoing, List<MessageBuffer> incoming);
}
