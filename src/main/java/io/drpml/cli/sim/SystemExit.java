package io.drpml.cli.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.drpml.faultinject.program.SimProcess;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;

/**
 * Stands in for {@code System.exit}, which in a simulated rank must end that rank and not the JVM.
 */
public final class SystemExit {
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

  private SystemExit() {}

  public static void exit(int status) {
    SimProcess.current().ifPresent(process -> process.exit(status));
    System.exit(status);
  }

  /** Returns the class file with its reference to {@code System.exit}, if any, pointing here. */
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
    for (int body : bodies) {
      if (body > 0
          && code[body - 1] == METHOD
          && nameVia.apply(body).equals("java/lang/System")
          && nameVia.apply(body + Character.BYTES).equals("exit")) {
        file.putChar(body, (char) (count + 1)).putChar(POOL_COUNT, (char) (count + 2));
        return withOwnClassAt(end, code, count);
      }
    }
    return code;
  }

  private static byte[] withOwnClassAt(int poolEnd, byte[] code, int firstIndex) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.write(code, 0, poolEnd);
    out.writeByte(TEXT);
    out.writeUTF(SystemExit.class.getName().replace('.', '/'));
    out.writeByte(CLASS);
    out.writeShort(firstIndex);
    out.write(code, poolEnd, code.length - poolEnd);
    return out.toByteArray();
  }
}
