package io.drpml.cli.sim;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Longs;
import io.drpml.faultinject.program.SimProcess;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/**
 * Stands in for the JDK's methods that would take a simulated rank out of its simulation: the exit,
 * the clocks and the sleep. On other threads they do what the JDK's do.
 */
public final class StandIns {
  private static final int POOL_COUNT = 8;
  private static final int TEXT = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int METHOD = 10;

  /** By tag, the bytes that follow it; a text has as many more as it says. See JVMS 4.4. */
  private static final int[] ENTRY_BYTES = {
    0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  private static final Set<String> REPLACED =
      Set.of(
          "java/lang/System.exit",
          "java/lang/System.nanoTime",
          "java/lang/System.currentTimeMillis",
          "java/lang/Thread.sleep");

  private StandIns() {}

  public static long nanoTime() {
    return SimProcess.ofThisThread()
        .map(process -> process.now().toNanos())
        .orElseGet(System::nanoTime);
  }

  public static long currentTimeMillis() {
    return SimProcess.ofThisThread()
        .map(process -> process.now().toMillis())
        .orElseGet(System::currentTimeMillis);
  }

  public static void sleep(long millis) throws InterruptedException {
    sleep(millis, 0);
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    checkArgument(millis >= 0, "timeout value is negative");
    sleep(Duration.ofMillis(millis).plusNanos(nanos));
  }

  public static void sleep(Duration time) throws InterruptedException {
    // Half of the range leaves room to add the present time.
    long nanos = Longs.constrainToRange(TimeUnit.NANOSECONDS.convert(time), 0, Long.MAX_VALUE / 2);
    Optional<SimProcess> process = SimProcess.ofThisThread();
    if (process.isPresent()) {
      process.get().sleep(Duration.ofNanos(nanos));
    } else {
      TimeUnit.NANOSECONDS.sleep(nanos);
    }
  }

  public static void exit(int status) {
    SimProcess.current().ifPresent(process -> process.exit(status));
    System.exit(status);
  }

  /** Returns the class file with its references to those methods pointing here. */
  static byte[] redirect(byte[] code) {
    ByteBuffer file = ByteBuffer.wrap(code);
    int count = file.getChar(POOL_COUNT);
    int[] bodies = new int[count];
    int end = POOL_COUNT + Character.BYTES;
    for (int entry = 1; entry < count; entry++) {
      int tag = code[end++];
      bodies[entry] = end;
      end += ENTRY_BYTES[tag] + (tag == TEXT ? file.getChar(end) : 0);
      entry += tag == LONG || tag == DOUBLE ? 1 : 0;
    }
    // A class, and a name with its type, both start with the index of a text.
    IntFunction<String> nameVia =
        at -> {
          int text = bodies[file.getChar(bodies[file.getChar(at)])];
          return new String(code, text + Character.BYTES, file.getChar(text), UTF_8);
        };
    boolean changed = false;
    for (int body : bodies) {
      if (body > 0
          && code[body - 1] == METHOD
          && REPLACED.contains(nameVia.apply(body) + "." + nameVia.apply(body + Character.BYTES))) {
        file.putChar(body, (char) (count + 1)).putChar(POOL_COUNT, (char) (count + 2));
        changed = true;
      }
    }
    return changed ? withOwnClassAt(end, code, count) : code;
  }

  private static byte[] withOwnClassAt(int poolEnd, byte[] code, int firstIndex) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.write(code, 0, poolEnd);
    out.writeByte(TEXT);
    out.writeUTF(StandIns.class.getName().replace('.', '/'));
    out.writeByte(CLASS);
    out.writeShort(firstIndex);
    out.write(code, poolEnd, code.length - poolEnd);
    return out.toByteArray();
  }
}
