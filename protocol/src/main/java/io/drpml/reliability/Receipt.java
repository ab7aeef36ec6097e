package io.drpml.reliability;

/** Wants to know when the peer has acknowledged something that was queued for it. */
public interface Receipt {
  void onDelivered();
}
