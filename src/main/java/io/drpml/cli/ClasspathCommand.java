package io.drpml.cli;

import io.drpml.cli.launch.ExitStatus;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
    name = "classpath",
    description = "Prints the path of the runnable jar, to compile against.")
final class ClasspathCommand implements Callable<Integer> {
  @Override
  public Integer call() throws URISyntaxException {
    System.out.println(
        Path.of(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
    return ExitStatus.OK;
  }
}
