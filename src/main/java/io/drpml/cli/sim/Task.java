package io.drpml.cli.sim;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.drpml.cli.Json;
import io.drpml.cli.launch.Complaint;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.launch.RankMain;
import io.drpml.faultinject.program.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command's work in the simulator. It is handed to a JVM of its own, which has the program on its
 * class path, the flags of a rank, and the optimising compiler that the launcher does without.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(SingleRun.class),
  @JsonSubTypes.Type(Search.class),
  @JsonSubTypes.Type(Replay.class)
})
public interface Task {
  /** Returns the exit status. */
  int run(@Nullable Main program) throws IOException, InterruptedException;

  /** {@code TASK_FILE MAIN_CLASS ARGUMENTS...}, where the main class may be empty. */
  static void main(String[] arguments) throws InterruptedException {
    int status;
    try (MainClass program =
        arguments[1].isEmpty()
            ? null
            : new MainClass(
                List.of(), arguments[1], List.of(arguments).subList(2, arguments.length))) {
      status = Json.parse(Files.readString(Path.of(arguments[0])), Task.class).run(program);
    } catch (IllegalArgumentException | IOException e) {
      System.err.println(Complaint.of(e));
      status = ExitStatus.BAD_USAGE;
    }
    RankMain.exitExplained(status);
  }
}
