package io.drpml.transport.socket;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The selector of all a rank's rails, that one thread may sleep on while another polls, and that
 * loses no wake-up.
 */
public final class Readiness implements Closeable {

  private final Selector selector;
  private final ReentrantLock selecting = new ReentrantLock();

  // A poll swallows the selector's own pending wake-up, so it is remembered here too.
  private volatile boolean woken;
  private final AtomicInteger sleeps = new AtomicInteger();

  // Guarded by selecting.
  private final List<SelectionKey> sleepOnly = new ArrayList<>();
  private boolean resting;
  private boolean sleptLately;

  public Readiness() throws IOException {
    selector = Selector.open();
  }

  public SelectionKey register(SelectableChannel channel, int interest, @Nullable Object attachment)
      throws ClosedChannelException {
    SelectionKey key = channel.register(selector, interest, attachment);
    showChangeToSleeper();
    return key;
  }

  /** For a channel that is read without asking the selector, whose input must only end a sleep. */
  public void registerForSleep(SelectableChannel channel) throws ClosedChannelException {
    sleepOnly.add(register(channel, SelectionKey.OP_READ, null));
  }

  /**
   * If no one has slept since the last call, stops watching the sleep-only channels until someone
   * does. The kernel works for each packet that reaches a watched socket.
   */
  public void restIfAwake() {
    if (selecting.tryLock()) {
      try {
        if (!resting && !sleptLately) {
          setResting(true);
          poll(key -> {});
        }
        sleptLately = false;
      } finally {
        selecting.unlock();
      }
    }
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
      sleptLately = true;
      if (resting) {
        setResting(false);
      }
      if (!woken && timeoutNanos > 0) {
        selector.select(key -> {}, (timeoutNanos - 1) / 1_000_000 + 1);
      }
      woken = false;
      sleeps.incrementAndGet();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      selecting.unlock();
    }
  }

  /** Changes with every sleep, after which any channel may be ready. */
  public int sleeps() {
    return sleeps.get();
  }

  public void wakeUp() {
    woken = true;
    selector.wakeup();
  }

  @Override
  public void close() throws IOException {
    selector.close();
  }

  private void setResting(boolean rest) {
    resting = rest;
    sleepOnly.forEach(key -> key.interestOps(rest ? 0 : SelectionKey.OP_READ));
  }

  private void showChangeToSleeper() {
    if (selecting.isLocked() && !selecting.isHeldByCurrentThread()) {
      selector.wakeup();
    }
  }
}
