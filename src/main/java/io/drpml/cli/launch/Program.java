package io.drpml.cli.launch;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a launched JVM runs.
 *
 * @param classPath in addition to drpml's own
 */
public record Program(
    List<String> jvmOptions, List<String> classPath, String mainClass, List<String> arguments) {
  /** The class path where the user gives none. */
  public static final String HERE = ".";

  /**
   * A user's program. A source file is compiled into the scratch directory.
   *
   * @param words a main class or source file, and its arguments; with none, the main class is empty
   */
  public static Program prepare(
      List<String> jvmOptions, String classPath, List<String> words, Path scratch)
      throws IOException {
    List<String> entries = new ArrayList<>(Splitter.on(File.pathSeparator).splitToList(classPath));
    String mainClass = words.isEmpty() ? "" : words.get(0);
    if (mainClass.endsWith(".java")) {
      Path classes = Files.createDirectory(scratch.resolve("classes"));
      mainClass = SourceFile.compile(Path.of(mainClass), entries, classes);
      entries.add(0, classes.toString());
    }
    return new Program(jvmOptions, entries, mainClass, words.stream().skip(1).toList());
  }

  /** The last words of a command that is to get this class path and program. */
  public static List<String> asTyped(String classPath, List<String> words) {
    List<String> typed =
        new ArrayList<>(classPath.equals(HERE) ? List.of() : List.of("-cp", classPath));
    if (words.stream().anyMatch(word -> word.startsWith("-"))) {
      typed.add("--");
    }
    typed.addAll(words);
    return typed;
  }

  /** One of drpml's own rank programs. */
  public static Program builtIn(List<String> jvmOptions, Class<?> main, Object... arguments) {
    List<String> words = Arrays.stream(arguments).map(String::valueOf).toList();
    return new Program(jvmOptions, List.of(), main.getName(), words).tuned();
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

  /**
   * Runs a class of drpml's in its place, which gets its main class and arguments after its own.
   */
  public Program wrappedIn(Class<?> wrapper, String... own) {
    return new Program(
        jvmOptions,
        classPath,
        wrapper.getName(),
        ImmutableList.<String>builder().add(own).add(mainClass).addAll(arguments).build());
  }

  /** With the JVM options that suit drpml's own programs. */
  public Program tuned() {
    return new Program(JvmFlags.forBuiltIn(jvmOptions), classPath, mainClass, arguments);
  }

  public List<String> commandLine() {
    return commandLine(List.of());
  }

  List<String> commandLineOfRank(int ranks) {
    return wrappedIn(RankMain.class, String.valueOf(ProcessHandle.current().pid()))
        .commandLine(JvmFlags.forRank(ranks));
  }

  private List<String> commandLine(List<String> flags) {
    return ImmutableList.<String>builder()
        .add(Path.of(System.getProperty("java.home"), "bin", "java").toString())
        .addAll(flags)
        .addAll(jvmOptions)
        .add("-cp", classPathWith(classPath), mainClass)
        .addAll(arguments)
        .build();
  }
}
