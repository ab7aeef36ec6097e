package io.drpml.faultinject.jqwik;

import io.drpml.faultinject.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.FalsifiedSample;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Carries out {@link SaveScenario}. */
final class ScenarioSaver implements AroundPropertyHook {
  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) throws IOException {
    PropertyExecutionResult result = property.execute();
    Optional<Scenario> failing =
        result
            .shrunkSample()
            .map(FalsifiedSample::parameters)
            .or(result::falsifiedParameters)
            .stream()
            .flatMap(List::stream)
            .filter(Scenario.class::isInstance)
            .map(Scenario.class::cast)
            .findFirst();
    if (failing.isPresent()) {
      String name =
          context.containerClass().getSimpleName() + "." + context.targetMethod().getName();
      Path file =
          Path.of(
              context.findAnnotation(SaveScenario.class).orElseThrow().value(), name + ".scenario");
      failing.get().save(file, result.throwable().map(Throwable::getMessage).orElse(name));
      context.reporter().publishValue("scenario", file.toString());
    }
    return result;
  }

  /** Close to the property, so that other hooks find the file written. */
  @Override
  public int aroundPropertyProximity() {
    return 50;
  }
}
