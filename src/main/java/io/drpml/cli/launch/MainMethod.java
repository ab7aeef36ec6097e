package io.drpml.cli.launch;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;

/** Finds a program's entry point as the java command does. */
public record MainMethod(Class<?> type, Method method) {
  /** From this release on, main needs no arguments and need be neither public nor static. */
  private static final int RELAXED_SINCE = 25;

  public static MainMethod of(String className, ClassLoader loader) {
    Class<?> type;
    try {
      type = Class.forName(className, false, loader);
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(
          "There is no class " + className + " on the class path; give its place with -cp", e);
    }
    return Stream.concat(Arrays.stream(type.getMethods()), Arrays.stream(type.getDeclaredMethods()))
        .filter(MainMethod::qualifies)
        .max(Comparator.comparingInt(Method::getParameterCount))
        .map(method -> new MainMethod(type, method))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "Class " + className + " has no public static void main(String[])"));
  }

  public void invoke(String[] arguments) throws ReflectiveOperationException {
    Object instance = null;
    if (!Modifier.isStatic(method.getModifiers())) {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      instance = constructor.newInstance();
    }
    method.setAccessible(true);
    method.invoke(
        instance, method.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
  }

  private static boolean qualifies(Method method) {
    boolean takesArguments =
        Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class});
    int modifiers = method.getModifiers();
    return method.getName().equals("main")
        && (Runtime.version().feature() >= RELAXED_SINCE
            ? !Modifier.isPrivate(modifiers) && (takesArguments || method.getParameterCount() == 0)
            : Modifier.isPublic(modifiers) && Modifier.isStatic(modifiers) && takesArguments);
  }
}
