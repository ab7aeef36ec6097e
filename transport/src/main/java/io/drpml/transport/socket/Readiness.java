package io.drpml.transport.socket;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A selector that one thread may sleep on while another polls, and that loses no wake-up. */
public final class Readiness implements Closeable {
  private static final Consumer<SelectionKey> IGNORE = key -> {};

  private final Selector selector;
  private final ReentrantLock selecting = new ReentrantLock();

  // A poll swallows the selector's own pending wake-up, so it is remembered here too.
  private volatile boolean woken;

  public Readiness() throws IOException {
    selector = Selector.open();
  }

  public SelectionKey register(SelectableChannel channel, int interest, @Nullable Object attachment)
      throws ClosedChannelException {
    SelectionKey key = channel.register(selector, interest, attachment);
    showChangeToSleeper();
    return key;
  }

  public void setInterest(SelectionKey key, int interest) {
    if (key.interestOps() != interest) {
      key.interestOps(interest);
      showChangeToSleeper();
    }
  }

  /** Visits the ready keys, unless a sleeper has the selector; they are about to wake it. */
  public void poll(Consumer<SelectionKey> action) {
    if (!selecting.tryLock()) {
      return;
    }
    try {
      selector.selectNow(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      selecting.unlock();
    }
  }

  /** The timeout is rounded up to whole milliseconds, the selector's unit. */
  public void await(long timeoutNanos) {
    selecting.lock();
    try {
      if (!woken && timeoutNanos > 0) {
        selector.select(IGNORE, (timeoutNanos - 1) / 1_000_000 + 1);
      }
      woken = false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      selecting.unlock();
    }
  }

  public void wakeUp() {
    woken = true;
    selector.wakeup();
  }

  @Override
  public void close() throws IOException {
    selector.close();
  }

  private void showChangeToSleeper() {
    if (selecting.isLocked() && !selecting.isHeldByCurrentThread()) {
      selector.wakeup();
    }
  }
}
