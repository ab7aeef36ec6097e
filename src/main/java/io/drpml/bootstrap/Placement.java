package io.drpml.bootstrap;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.drpml.wire.Identity;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;

/**
 * What a launcher tells a rank, through its environment.
 *
 * @param directory private to the job; the ranks leave their addresses there
 */
public record Placement(Identity identity, Path directory) {
  private static final String JOB = "DRPML_JOB";
  private static final String RANK = "DRPML_RANK";
  private static final String SIZE = "DRPML_SIZE";
  private static final String DIRECTORY = "DRPML_DIRECTORY";

  public static long newJobId() {
    return new SecureRandom().nextLong();
  }

  /** Empty if no launcher started this process. */
  public static Optional<Placement> fromEnvironment(Map<String, String> variables) {
    if (!variables.containsKey(RANK)) {
      return Optional.empty();
    }
    Identity identity =
        new Identity(
            number(variables, JOB),
            Ints.saturatedCast(number(variables, RANK)),
            Ints.saturatedCast(number(variables, SIZE)));
    return Optional.of(new Placement(identity, Path.of(required(variables, DIRECTORY))));
  }

  public Map<String, String> toEnvironment() {
    return Map.of(
        JOB, String.valueOf(identity.job()),
        RANK, String.valueOf(identity.rank()),
        SIZE, String.valueOf(identity.size()),
        DIRECTORY, directory.toString());
  }

  private static long number(Map<String, String> variables, String name) {
    String text = required(variables, name);
    Long value = Longs.tryParse(text.strip());
    if (value == null) {
      throw new IllegalArgumentException(name + " is '" + text + "', which is not a whole number");
    }
    return value;
  }

  private static String required(Map<String, String> variables, String name) {
    String text = variables.get(name);
    if (text == null) {
      throw new IllegalArgumentException(RANK + " is set, so " + name + " must be too");
    }
    return text;
  }
}
