package io.drpml.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.drpml.Quantities;
import io.drpml.cli.launch.Complaint;
import io.drpml.cli.launch.ExitStatus;
import io.drpml.cli.soak.SizeMix;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

/** The {@code drpml} command. */
@Command(
    name = "drpml",
    description = "Data-reliable MPI-style messaging over lossy links.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      SoakCommand.class,
      ReportCommand.class,
      RunCommand.class,
      BenchCommand.class,
      SimCommand.class,
      ReplayCommand.class,
      SweepCommand.class,
      InfoCommand.class,
      ClasspathCommand.class,
      CompletionCommand.class
    },
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:all well",
      "1:wrong data or a broken invariant",
      "2:bad usage",
      "3:a lost peer or a hang"
    })
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    CommandLine command =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .registerConverter(Duration.class, converter(Quantities::parseDuration))
            .registerConverter(SizeMix.class, converter(SizeMix::parse))
            .setParameterExceptionHandler(
                (e, arguments) -> refuse(e.getCommandLine(), "drpml: " + explain(e)))
            .setExecutionExceptionHandler(
                (e, failed, parsed) -> {
                  if (e instanceof IllegalArgumentException || e instanceof IOException) {
                    return refuse(failed, Complaint.of(e));
                  }
                  throw e;
                });

    requireNonNull(command.getSubcommands().get("run")).setStopAtPositional(true);
    return command;
  }

  static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        throw new CommandLine.TypeConversionException(e.getMessage());
      }
    };
  }

  private static String explain(ParameterException e) {
    CommandLine command = e.getCommandLine();
    Set<String> subcommands = command.getSubcommands().keySet();
    if (!subcommands.isEmpty()) {
      return e.getMessage()
          + ". The commands are "
          + String.join(", ", subcommands)
          + "; see drpml --help";
    }
    if (e instanceof CommandLine.UnmatchedArgumentException) {
      return e.getMessage()
          + command.getCommandSpec().options().stream()
              .map(CommandLine.Model.OptionSpec::longestName)
              .collect(joining(", ", ". The options are ", ""));
    }
    return String.valueOf(e.getMessage());
  }

  private static int refuse(CommandLine command, String complaint) {
    command.getErr().println(complaint.replaceAll("\\R", " "));
    return ExitStatus.BAD_USAGE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    static String number() {
      return Objects.requireNonNullElse(
          Main.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    @Override
    public String[] getVersion() {
      return new String[] {"drpml " + number()};
    }
  }
}
