package io.drpml.cli.bench;

/** The other rank of a benchmark, reached from one buffer through one of the interfaces. */
interface Partner {
  /** The messages that a stream has in flight. */
  int WINDOW = 64;

  /** The tag of the buffer's messages, and of a signal to go on. */
  int DATA = 0;

  int STOP = 1;

  void send();

  /** Receives into the buffer, and returns the message's tag. */
  int receive(int tag);

  /** Sends an empty message. */
  void signal(int tag);

  /** Starts a window of sends, and waits for them. */
  void sendWindow();

  void receiveWindow();
}
