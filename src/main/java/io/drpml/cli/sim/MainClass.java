package io.drpml.cli.sim;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import io.drpml.Settings;
import io.drpml.cli.launch.MainMethod;
import io.drpml.faultinject.program.Main;
import io.drpml.mechanism.Mechanisms;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A main class for simulated ranks. Each rank loads the program and package {@code mpi} afresh, and
 * so has their static fields to itself; {@code io.drpml} and the JDK are shared.
 */
public final class MainClass implements Main, AutoCloseable {
  private final String name;
  private final List<String> arguments;

  /** Opens the jars once, for all ranks. */
  private final URLClassLoader files;

  /**
   * Refuses a class that has no main method.
   *
   * @param classPath directories and jars, searched before this JVM's class path
   */
  public MainClass(List<Path> classPath, String name, List<String> arguments) throws IOException {
    this.name = name;
    this.arguments = List.copyOf(arguments);
    List<URL> urls = new ArrayList<>();
    for (Path entry : Iterables.concat(classPath, ownClassPath())) {
      urls.add(entry.toUri().toURL());
    }
    files = new URLClassLoader(urls.toArray(URL[]::new), null);
    MainMethod.of(name, new RankLoader());
    Mechanisms.of(Settings.defaults().withEnvironment(System.getenv()), new RankLoader());
  }

  @Override
  public void run() throws Throwable {
    ClassLoader loader = new RankLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      MainMethod.of(name, loader).invoke(arguments.toArray(String[]::new));
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  private static List<Path> ownClassPath() {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getProperty("java.class.path"))
        .map(Path::of)
        .toList();
  }

  private final class RankLoader extends ClassLoader {
    RankLoader() {
      super(ClassLoader.getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String className) throws ClassNotFoundException {
      URL found =
          className.startsWith("io.drpml.")
              ? null
              : files.findResource(className.replace('.', '/') + ".class");
      if (found == null) {
        return MainClass.class.getClassLoader().loadClass(className);
      }
      try {
        byte[] code = StandIns.redirect(Resources.toByteArray(found));
        return defineClass(className, code, 0, code.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(className, e);
      }
    }

    @Override
    protected @Nullable URL findResource(String resource) {
      return files.findResource(resource);
    }

    @Override
    protected Enumeration<URL> findResources(String resource) throws IOException {
      return files.findResources(resource);
    }
  }
}
