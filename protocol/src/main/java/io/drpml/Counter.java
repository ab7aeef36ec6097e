package io.drpml;

/** What a rank counts. */
public enum Counter {
  /** Sends that were started. */
  MESSAGES_SENT,
  /** Receives that were filled. */
  MESSAGES_RECEIVED,
  /** Bytes of sent messages that their receivers have acknowledged. */
  BYTES_DELIVERED,
  /** Fragments handed to the transport, resends included. */
  FRAGMENTS_SENT,
  /** Fragments sent again because a later one arrived and they did not. */
  RESENT_AFTER_GAP,
  /** Fragments sent again because they arrived damaged. */
  RESENT_AFTER_NACK,
  /** Fragments sent again because no ACK came. */
  RESENT_AS_PROBE,
  /** Fragments sent again because a recovery policy's timer ran out. */
  RESENT_AFTER_TIMEOUT,
  /**
   * Fragments sent again only because the recovery policy resends more than the one that it missed.
   */
  RESENT_ALONGSIDE,
  /** Fragments sent again because their rail fell silent. */
  RESENT_AFTER_FAILOVER,
  /** Frames of every type that were sent to other ranks, before any fault is injected. */
  FRAMES_SENT,
  /** Their bytes, headers included. What the transport and the layers beneath it add is not. */
  WIRE_BYTES_SENT,
  /** Pieces of large messages that this rank has asked for. */
  PIECES_GRANTED,
  /** Direct buffers that were set up to be sent from in place. */
  BUFFERS_REGISTERED,
  ACKS_SENT,
  /** ACKs and NACKs for something that was never sent. */
  ACKS_IGNORED,
  /** Fragments received that were already held. */
  DUPLICATES_RECEIVED,
  /** Those duplicates that were sent twice, and not merely copied on the way. */
  NEEDLESS_RESENDS_RECEIVED,
  /** Sound fragments that were dropped because the recovery policy keeps none out of order. */
  DISCARDED_OUT_OF_ORDER,
  HEADER_CHECKSUM_FAILURES,
  PAYLOAD_CHECKSUM_FAILURES,
  /**
   * Undamaged frames that belong to another job, rank or version, or whose fields make no sense.
   */
  FRAMES_REFUSED,
  /** Connections whose other end did not prove that it belongs to the job. */
  STRANGERS_REFUSED,
  /** Connections that took the place of a broken or silent one. */
  RECONNECTIONS,
  /** Times that the traffic to a peer left a dead or damaging rail. */
  RAILS_LEFT
}
