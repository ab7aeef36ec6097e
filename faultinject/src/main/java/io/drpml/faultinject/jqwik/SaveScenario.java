package io.drpml.faultinject.jqwik;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/**
 * When the property fails, saves its shrunk {@code Scenario} parameter for {@code drpml replay}.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@AddLifecycleHook(ScenarioSaver.class)
public @interface SaveScenario {
  /** The directory. The file is named after the property. */
  String value() default "target/scenarios";
}
