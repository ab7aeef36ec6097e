package io.drpml;

/** A message that a matched probe has claimed. It can be received once, and by nothing else. */
public interface Message {
  Status status();

  Status recv(MessageBuffer into);

  Request irecv(MessageBuffer into);
}
