package io.drpml.cli.launch;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles a one-file program once, where {@code java File.java} would in every rank. */
final class SourceFile {
  private SourceFile() {}

  /** Returns the name of the file's first class, which is the one to run. */
  static String compile(Path source, List<String> classPath, Path classes) throws IOException {
    checkArgument(Files.isRegularFile(source), "There is no file %s", source);
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    checkArgument(
        compiler != null, "Running a source file needs a JDK, and this Java has no compiler");
    List<String> options =
        List.of("-proc:none", "-cp", expandWildcards(classPath), "-d", classes.toString());
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
      Iterable<? extends JavaFileObject> units = files.getJavaFileObjects(source);
      checkArgument(
          compiler.getTask(null, files, null, options, null, units).call(),
          "%s does not compile",
          source);
      JavacTask parser = (JavacTask) compiler.getTask(null, files, null, options, null, units);
      return firstClass(parser.parse().iterator().next(), source);
    }
  }

  /** The java command expands {@code lib/*} itself, but the compiler's API does not. */
  private static String expandWildcards(List<String> classPath) throws IOException {
    List<String> entries = new ArrayList<>();
    for (String entry : classPath) {
      Path directory = Path.of(entry).toAbsolutePath().getParent();
      if (Path.of(entry).endsWith("*") && directory != null && Files.isDirectory(directory)) {
        MoreFiles.listFiles(directory).stream()
            .map(Path::toString)
            .filter(name -> name.endsWith(".jar"))
            .forEach(entries::add);
      } else {
        entries.add(entry);
      }
    }
    return Program.classPathWith(entries);
  }

  private static String firstClass(CompilationUnitTree unit, Path source) {
    String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
    return unit.getTypeDecls().stream()
        .filter(ClassTree.class::isInstance)
        .map(type -> prefix + ((ClassTree) type).getSimpleName())
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(source + " declares no class"));
  }
}
