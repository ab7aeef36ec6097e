package io.drpml.cli.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.zip.ZipEntry;

/**
 * Tells whether code has changed. A class leans on those around it, so it stands for all in its jar
 * or its directory. Building the same source again changes nothing.
 */
final class CodeDigest {
  private static final String CLASS = ".class";

  private CodeDigest() {}

  /** Names that are not those of classes are passed over. */
  static String of(Collection<String> names, ClassLoader loader) throws IOException {
    Hasher hasher = Hashing.sha256().newHasher();
    for (String name : new TreeSet<>(names)) {
      URL code = loader.getResource(name.replace('.', '/') + CLASS);
      if (code == null) {
        continue;
      }
      if (code.openConnection() instanceof JarURLConnection jar) {
        jar.getJarFile().stream()
            .filter(entry -> entry.getName().endsWith(CLASS))
            .sorted(Comparator.comparing(ZipEntry::getName))
            .forEach(entry -> hasher.putString(entry.getName(), UTF_8).putLong(entry.getCrc()));
      } else {
        Path directory = Path.of(URI.create(code.toString())).resolveSibling(".");
        for (Path file : new TreeSet<>(MoreFiles.listFiles(directory))) {
          if (file.toString().endsWith(CLASS)) {
            hasher.putBytes(Files.readAllBytes(file));
          }
        }
      }
    }
    return hasher.hash().toString();
  }
}
