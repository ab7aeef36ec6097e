package io.drpml.cli.launch;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * What each rank runs.
 *
 * @param classPath in addition to drpml's own
 */
public record Program(
    List<String> jvmOptions, List<String> classPath, String mainClass, List<String> arguments) {
  /** One of drpml's own rank programs. */
  public static Program builtIn(List<String> jvmOptions, Class<?> main, Object... arguments) {
    return new Program(
        JvmFlags.forBuiltIn(jvmOptions),
        List.of(),
        main.getName(),
        Arrays.stream(arguments).map(String::valueOf).toList());
  }

  /** The entries, then drpml's own class path, which must not hide a program's libraries. */
  static String classPathWith(List<String> entries) {
    return Stream.concat(entries.stream(), Stream.of(System.getProperty("java.class.path")))
        .collect(joining(File.pathSeparator));
  }

  List<String> commandLine() {
    ImmutableList.Builder<String> words = ImmutableList.builder();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words
        .addAll(JvmFlags.forRank())
        .addAll(jvmOptions)
        .add("-cp", classPathWith(classPath), RankMain.class.getName());
    return words
        .add(String.valueOf(ProcessHandle.current().pid()), mainClass)
        .addAll(arguments)
        .build();
  }
}
