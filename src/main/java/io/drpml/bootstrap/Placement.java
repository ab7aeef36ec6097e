package io.drpml.bootstrap;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import io.drpml.DrpmlException;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.WaitInterruptedException;
import io.drpml.transport.socket.Secret;
import io.drpml.wire.Identity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A process's place in a job, as its launcher tells it through the environment. */
public final class Placement {
  private static final String RANK = "DRPML_RANK";
  private static final String SIZE = "DRPML_SIZE";
  private static final String JOB = "DRPML_JOB";
  public static final String DIRECTORY = "DRPML_DIRECTORY";
  private static final String COORDINATOR = "DRPML_COORDINATOR";
  private static final String SECRET = "DRPML_SECRET";
  private static final String PMI_DESCRIPTOR = "PMI_FD";

  /** The {@code DRPML_*} variables that are not settings. */
  public static final Set<String> VARIABLES =
      Set.of(RANK, SIZE, JOB, DIRECTORY, COORDINATOR, SECRET);

  private static final int MIN_SECRET_LENGTH = 16;

  /** The variables of one kind of launcher. Those of {@code job} tell its launches apart. */
  private record Source(String sign, String rank, String size, List<String> job) {}

  /** Inner launchers first: mpirun's ranks also see the variables of the Slurm step around them. */
  private static final List<Source> SOURCES =
      List.of(
          new Source(RANK, RANK, SIZE, List.of()),
          new Source(
              "OMPI_COMM_WORLD_RANK",
              "OMPI_COMM_WORLD_RANK",
              "OMPI_COMM_WORLD_SIZE",
              List.of("PMIX_NAMESPACE", "OMPI_MCA_orte_hnp_uri")),
          new Source(PMI_DESCRIPTOR, "PMI_RANK", "PMI_SIZE", List.of()),
          // A batch script has SLURM_PROCID too, but is no step.
          new Source(
              "SLURM_STEP_NUM_TASKS",
              "SLURM_PROCID",
              "SLURM_STEP_NUM_TASKS",
              List.of("SLURM_CLUSTER_NAME", "SLURM_JOB_ID", "SLURM_STEP_ID")),
          new Source("JOB_COMPLETION_INDEX", "JOB_COMPLETION_INDEX", SIZE, List.of()));

  private final Map<String, String> variables;
  private final Source source;
  private final int rank;
  private final int size;

  private Placement(Map<String, String> variables, Source source) {
    this.variables = variables;
    this.source = source;
    rank = number(source.rank());
    size = number(source.size());
    Identity.checkPlace(rank, size);
  }

  /** Empty if no launcher started this process. */
  public static Optional<Placement> fromEnvironment(Map<String, String> variables) {
    return SOURCES.stream()
        .filter(source -> variables.containsKey(source.sign()))
        .findFirst()
        .map(source -> new Placement(variables, source));
  }

  /** Makes the environment that of a rank whose job meets in a private directory. */
  public static void place(Map<String, String> environment, int rank, int size, Path directory) {
    environment.keySet().removeAll(VARIABLES);
    environment.putAll(
        Map.of(
            RANK,
            String.valueOf(rank),
            SIZE,
            String.valueOf(size),
            DIRECTORY,
            directory.toString()));
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return size;
  }

  /** Waits until all ranks have come. */
  public Roster meet(Listening sockets, Settings settings) {
    String shared = variables.getOrDefault(SECRET, "").strip();
    checkArgument(
        shared.length() >= MIN_SECRET_LENGTH
            || !(variables.containsKey(SECRET) || variables.containsKey(COORDINATOR)),
        "%s must be at least %s random characters, the same on all ranks. It is needed with %s",
        SECRET,
        MIN_SECRET_LENGTH,
        COORDINATOR);
    Secret key = new Secret(("drpml " + shared).getBytes(UTF_8));
    try {
      return size == 1
          ? Roster.of(List.of(sockets))
          : venue()
              .meet(
                  new Meeting(
                      rank, size, sockets.card(), key, settings.get(Setting.STARTUP_TIMEOUT)));
    } catch (IOException e) {
      throw new DrpmlException(
          "Rank "
              + rank
              + " cannot meet the others: "
              + (e.getClass() == IOException.class ? e.getMessage() : e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WaitInterruptedException("Interrupted while waiting for the other ranks to join.");
    }
  }

  Venue venue() {
    if (variables.containsKey(COORDINATOR)) {
      String text = required(COORDINATOR).strip();
      checkArgument(
          text.matches(".+:\\d{1,5}"), "%s is '%s', which is not HOST:PORT", COORDINATOR, text);
      return new Coordinator(HostAndPort.fromString(text));
    }
    if (source.sign().equals(PMI_DESCRIPTOR) && !variables.containsKey(DIRECTORY)) {
      return Pmi.onDescriptor(number(PMI_DESCRIPTOR));
    }
    checkArgument(
        variables.containsKey(DIRECTORY) || !source.job().isEmpty(),
        "%s is set, so %s or %s must say where the ranks meet",
        source.sign(),
        DIRECTORY,
        COORDINATOR);
    Path parent =
        variables.containsKey(DIRECTORY)
            ? Path.of(required(DIRECTORY))
            : Path.of(variables.getOrDefault("HOME", System.getProperty("user.home")), ".drpml");
    String job =
        Stream.concat(Stream.of(JOB), source.job().stream())
            .map(name -> variables.getOrDefault(name, ""))
            .collect(joining("\n"));
    return new SharedDirectory(
        parent.resolve("meeting-" + Hashing.murmur3_128().hashString(job, UTF_8)));
  }

  private int number(String name) {
    Integer value = Ints.tryParse(required(name).strip());
    if (value == null) {
      throw new IllegalArgumentException(
          name + " is '" + required(name) + "', which is not a whole number");
    }
    return value;
  }

  private String required(String name) {
    String text = variables.get(name);
    if (text == null) {
      throw new IllegalArgumentException(source.sign() + " is set, so " + name + " must be too");
    }
    return text;
  }
}
