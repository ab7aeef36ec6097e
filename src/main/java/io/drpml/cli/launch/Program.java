package io.drpml.cli.launch;

import com.google.common.collect.ImmutableList;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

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

  /**
   * drpml's own class path must not hide a program's libraries. With none, it comes first, which
   * the JVM needs in order to use the archive of its classes.
   */
  static String classPathWith(List<String> entries) {
    List<String> all = new ArrayList<>(entries);
    boolean hasLibraries = !entries.stream().allMatch(entry -> new File(entry).isDirectory());
    all.add(hasLibraries ? all.size() : 0, System.getProperty("java.class.path"));
    return String.join(File.pathSeparator, all);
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
