package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.drpml.cli.sim.MainClass;
import io.drpml.faultinject.program.Outcome;
import io.drpml.faultinject.program.SimulatedJob;
import io.drpml.faultinject.sim.Simulation;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs each test as an MPI program: on every rank of a simulated job, over a faulty network. */
public final class OnRanks implements InvocationInterceptor {
  static final int SIZE = 5;
  static final String FAULTS = "loss 10% corrupt 5% reorder 20% duplicate 5%";

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> test,
      ExtensionContext context)
      throws Throwable {
    invocation.skip();
    SimulatedJob job = new SimulatedJob(Simulation.ofRanks(SIZE).faults(FAULTS));
    run(job, OnRanks.class, test.getTargetClass().getName(), test.getExecutable().getName())
        .assertSucceeded();
  }

  /** Runs a main class, with it and package mpi loaded once for each rank. */
  public static Outcome run(SimulatedJob job, Class<?> program, String... arguments)
      throws Exception {
    try (MainClass main = new MainClass(List.of(), program.getName(), List.of(arguments))) {
      return job.timeLimit(Duration.ofMinutes(5)).runMain(main);
    }
  }

  /** One rank of a test: {@code CLASS METHOD}. */
  public static void main(String[] args) throws Throwable {
    MPI.Init(args);
    Constructor<?> constructor = Class.forName(args[0]).getDeclaredConstructor();
    try {
      constructor.getDeclaringClass().getDeclaredMethod(args[1]).invoke(constructor.newInstance());
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    MPI.Finalize();
  }

  public static void assertError(int errorClass, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            MPIException.class, e -> assertThat(e.getErrorClass()).isEqualTo(errorClass));
  }
}
