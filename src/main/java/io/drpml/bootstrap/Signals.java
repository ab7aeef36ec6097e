package io.drpml.bootstrap;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Handles the operating system's signals. The JDK's class for it cannot be named without a warning.
 */
public final class Signals {
  /** Asks a rank what it is waiting for. The JVM itself uses SIGQUIT and SIGUSR2. */
  public static final String STATUS = "USR1";

  private Signals() {}

  /** The action runs on a thread of its own. Where the signal cannot be had, nothing changes. */
  public static void handle(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(name),
              MethodHandleProxies.asInterfaceInstance(
                  handler, MethodHandles.dropArguments(run, 0, signal)));
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(Signals.class).debug("SIG{} cannot be handled", name, e);
    }
  }

  /** SIGTERM and Ctrl-C no longer end the process. The action is told whether one came before. */
  public static void handleStop(Consumer<Boolean> action) {
    AtomicBoolean seen = new AtomicBoolean();
    for (String name : List.of("TERM", "INT")) {
      handle(name, () -> action.accept(seen.getAndSet(true)));
    }
  }
}
