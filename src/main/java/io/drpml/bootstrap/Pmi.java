package io.drpml.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import io.drpml.Communicator;
import io.drpml.transport.RawMemory;
import io.drpml.transport.socket.Secret;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import net.openhft.chronicle.core.UnsafeMemory;

/**
 * A meeting through the key-value space of Slurm or MPICH's launcher, by PMI 1.1 on an inherited
 * socket. PMI is finished with at once, because a later barrier would hang if a task had died.
 */
final class Pmi implements Venue {
  private final BufferedReader replies;
  private final OutputStream requests;

  Pmi(InputStream replies, OutputStream requests) {
    this.replies = new BufferedReader(new InputStreamReader(replies, UTF_8));
    this.requests = requests;
  }

  /** The JDK has no way to name an inherited descriptor, and a socket cannot be opened by path. */
  static Pmi onDescriptor(int number) {
    FileDescriptor descriptor = new FileDescriptor();
    UnsafeMemory.unsafePutInt(
        descriptor, RawMemory.fieldOffset(FileDescriptor.class, "fd"), number);
    return new Pmi(new FileInputStream(descriptor), new FileOutputStream(descriptor));
  }

  /** Reads from a plain descriptor have no time limit, so another thread does them. */
  @Override
  public Roster meet(Meeting meeting) throws IOException, InterruptedException {
    FutureTask<Roster> exchange = new FutureTask<>(() -> exchange(meeting));
    Daemons.start("drpml-pmi", exchange);
    try {
      return exchange.get(meeting.nanosLeft(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw new IOException("PMI failed: " + requireNonNull(e.getCause()).getMessage(), e);
    } catch (TimeoutException e) {
      throw meeting.gaveUp(
          Communicator.ANY_SOURCE,
          "not all "
              + meeting.size
              + " ranks reached PMI's barrier. PMI does not say which; look for the task that does not print this.");
    }
  }

  private Roster exchange(Meeting meeting) throws IOException {
    call("init pmi_version=1 pmi_subversion=1");
    String space = "kvsname=" + field(call("get_my_kvsname"), "kvsname");
    if (meeting.rank == 0) {
      call("put " + space + " key=drpml-challenge value=" + Meeting.newChallenge());
    }
    call("put " + space + " key=drpml-" + meeting.rank + " value=" + meeting.card.encode());
    call("barrier_in");
    Secret secret =
        meeting.secretFor(field(call("get " + space + " key=drpml-challenge"), "value"));
    List<Card> cards = new ArrayList<>();
    for (int rank = 0; rank < meeting.size; rank++) {
      cards.add(Card.decode(field(call("get " + space + " key=drpml-" + rank), "value")));
    }
    call("finalize");
    return new Roster(secret, cards);
  }

  /** Errors name only the command, since a value may be the challenge. */
  private Map<String, String> call(String command) throws IOException {
    String name = command.substring(0, (command + " ").indexOf(' '));
    requests.write(("cmd=" + command + "\n").getBytes(UTF_8));
    String line = replies.readLine();
    if (line == null) {
      throw new EOFException("the launcher hung up at '" + name + "'");
    }
    Map<String, String> reply = new HashMap<>();
    for (String word : Splitter.on(' ').omitEmptyStrings().split(line)) {
      reply.put(
          word.substring(0, Math.max(0, word.indexOf('='))), word.substring(word.indexOf('=') + 1));
    }
    // MPICH leaves rc out of some replies, and Slurm msg out of all.
    if (!reply.getOrDefault("rc", "0").equals("0")) {
      throw new IOException(
          "'%s' got rc=%s %s"
              .formatted(name, reply.get("rc"), reply.getOrDefault("msg", ""))
              .strip());
    }
    return reply;
  }

  private static String field(Map<String, String> reply, String name) throws IOException {
    String value = reply.get(name);
    if (value == null) {
      throw new IOException("the reply '" + reply.get("cmd") + "' has no " + name);
    }
    return value;
  }
}
