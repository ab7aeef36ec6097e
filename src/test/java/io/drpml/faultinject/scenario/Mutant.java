package io.drpml.faultinject.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** A second drpml in this JVM, with one source file changed. The product has no switch for it. */
final class Mutant extends URLClassLoader {
  private Mutant(URL[] classPath) {
    super(classPath, Mutant.class.getClassLoader());
  }

  /** The text to be replaced must stand once in the file; spacing does not matter. */
  static Mutant of(String className, String right, String wrong, Path directory)
      throws IOException {
    Path original = Path.of("protocol/src/main/java/io/drpml", className + ".java");
    String source = Files.readString(original).replaceAll("//.*", "").replaceAll("\\s+", " ");
    assertThat(source).as("the place for the bug in %s", original).containsOnlyOnce(right);
    Path changed =
        Files.writeString(directory.resolve(original.getFileName()), source.replace(right, wrong));
    String classPath = System.getProperty("java.class.path");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-encoding",
                    "UTF-8",
                    "-cp",
                    classPath,
                    "-d",
                    directory.toString(),
                    changed.toString()))
        .isZero();
    return new Mutant(
        new URL[] {directory.toUri().toURL(), placeOf(Scenario.class), placeOf(Mutant.class)});
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("io.drpml.") || name.startsWith("io.drpml.transport.")) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded == null ? findClass(name) : loaded;
  }

  private static URL placeOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
