package io.drpml.engine;

import io.drpml.Communicator;
import io.drpml.Status;
import io.drpml.matching.Entry;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * An operation that waits for a message: a receive or a probe. Its source, a job rank, and its tag
 * are the ones asked for until it is matched, and then the message's.
 */
abstract class Inquiry extends Operation {
  final Context context;
  int source;
  int tag;
  long messageBytes;

  /** Whether {@link Prospects} has seen it before. */
  boolean reviewed;

  private boolean cancelled;

  /** Set while it is posted and unmatched. */
  @Nullable Entry<Inquiry> ticket;

  Inquiry(Engine engine, Context context, int source, int tag) {
    super(engine);
    this.context = context;
    this.source = source;
    this.tag = tag;
  }

  /** Whether the message that it matches is then out of reach for others. */
  boolean claimsMessage() {
    return true;
  }

  abstract String kind();

  final void onMatched(int messageSource, int messageTag, long bytes) {
    source = messageSource;
    tag = messageTag;
    messageBytes = bytes;
  }

  @Override
  final Status status() {
    return engine.status(context.rankOf(source), tag, messageBytes);
  }

  @Override
  final boolean tryCancel() {
    if (ticket != null) {
      engine.mailbox().withdraw(this);
      cancelled = true;
      fail(() -> new CancellationException("Cancelled: " + this + "."));
    }
    return cancelled;
  }

  @Override
  public final String toString() {
    return "the "
        + kind()
        + " from "
        + (source == Communicator.ANY_SOURCE ? "any rank" : context.nameOf(source))
        + context.describe(tag);
  }
}
