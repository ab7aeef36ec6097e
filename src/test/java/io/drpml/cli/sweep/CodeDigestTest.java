package io.drpml.cli.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodeDigestTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {".jar", " classes"})
  void aChangedHelperCountsAndAnotherBuildOfTheSameCodeDoesNot(String suffix) throws IOException {
    String first = digest("first" + suffix, "helps");

    assertThat(digest("again" + suffix, "helps")).isEqualTo(first);
    assertThat(digest("changed" + suffix, "hinders")).isNotEqualTo(first);
  }

  private String digest(String name, String helper) throws IOException {
    Path place = directory.resolve(name);
    if (name.endsWith(".jar")) {
      try (FileSystem jar = FileSystems.newFileSystem(place, Map.of("create", "true"))) {
        fill(jar.getPath("my"), helper, name);
      }
    } else {
      fill(place.resolve("my"), helper, name);
    }
    try (URLClassLoader loader = new URLClassLoader(new URL[] {place.toUri().toURL()}, null)) {
      return CodeDigest.of(List.of("my.Policy", ""), loader);
    }
  }

  private static void fill(Path folder, String helper, String notes) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("Policy.class"), "policy", UTF_8);
    Files.writeString(folder.resolve("Helper.class"), helper, UTF_8);
    Files.writeString(folder.resolve("notes.txt"), notes, UTF_8);
  }
}
