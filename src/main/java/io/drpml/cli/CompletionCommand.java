package io.drpml.cli;

import io.drpml.cli.launch.ExitStatus;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Prints a completion script. In bash or zsh: source <(drpml completion)")
final class CompletionCommand implements Callable<Integer> {
  @Override
  public Integer call() {
    System.out.print(picocli.AutoComplete.bash("drpml", Main.commandLine()));
    return ExitStatus.OK;
  }
}
