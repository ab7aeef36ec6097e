package io.drpml.wire;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The frames printed in docs/protocol.md. */
public final class GoldenFrames {
  public static final long JOB = 0x0102030405060708L;

  private GoldenFrames() {}

  public static Map<String, byte[]> byName() throws IOException {
    Map<String, byte[]> frames = new LinkedHashMap<>();
    Pattern.compile("```golden (\\S+)\\R([^`]*)```")
        .matcher(Files.readString(Path.of("docs/protocol.md")))
        .results()
        .forEach(
            block ->
                frames.put(
                    block.group(1), HexFormat.of().parseHex(block.group(2).replaceAll("\\s", ""))));
    return frames;
  }
}
