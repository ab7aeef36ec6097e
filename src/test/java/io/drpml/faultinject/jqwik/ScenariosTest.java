package io.drpml.faultinject.jqwik;

import static org.assertj.core.api.Assertions.assertThat;

import io.drpml.MessageBuffer;
import io.drpml.faultinject.program.RankProgram;
import io.drpml.faultinject.scenario.Chaos;
import io.drpml.faultinject.scenario.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.PerProperty;
import net.jqwik.api.lifecycle.PropertyExecutionResult;

/** Properties that are false, and what the kit makes of their failures. */
class ScenariosTest {
  private static final String DIRECTORY = "target/expected-failures";

  /** Takes for granted that what was sent has arrived within a millisecond. */
  private static final RankProgram IMPATIENT =
      world -> {
        if (world.rank() == 0) {
          world.send(MessageBuffer.empty(), 1, 0);
        } else {
          world.irecv(MessageBuffer.empty(), 0, 0).await(Duration.ofMillis(1));
        }
      };

  @Property(seed = "1")
  @SaveScenario(DIRECTORY)
  @PerProperty(ShrinksToOneMessageAndOneFault.class)
  void nothingIsEverDamaged(@ForAll("messages") Scenario scenario) {
    assertThat(scenario.run().reached()).doesNotContain("payload checksum failures");
  }

  @Property(seed = "1")
  @SaveScenario(DIRECTORY)
  @PerProperty(ShrinksToOneFault.class)
  void aMillisecondIsEnough(@ForAll("impatience") Scenario scenario) {
    scenario.run(IMPATIENT).assertPassed();
  }

  @Provide
  Arbitrary<Scenario> messages() {
    return Scenarios.ofMessages();
  }

  @Provide
  Arbitrary<Scenario> impatience() {
    return Scenarios.ofProgram(2, IMPATIENT, Chaos.HIDDEN);
  }

  private abstract static class MustFail implements PerProperty.Lifecycle {
    @Override
    public void onSuccess() {
      throw new AssertionError("The property is false, but passed");
    }

    static Scenario saved(String property) {
      try {
        Path file = Path.of(DIRECTORY, "ScenariosTest." + property + ".scenario");
        Scenario scenario = Scenario.parse(Files.readString(file));
        Files.delete(file);
        return scenario;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class ShrinksToOneMessageAndOneFault extends MustFail {
    @Override
    public PropertyExecutionResult onFailure(PropertyExecutionResult result) {
      Scenario scenario = saved("nothingIsEverDamaged");
      assertThat(scenario.sends()).hasSize(1);
      assertThat(scenario.faults()).hasSize(1);
      return result.mapToSuccessful();
    }
  }

  private static final class ShrinksToOneFault extends MustFail {
    @Override
    public PropertyExecutionResult onFailure(PropertyExecutionResult result) {
      Scenario scenario = saved("aMillisecondIsEnough");
      assertThat(scenario.faults()).hasSize(1);
      assertThat(scenario.run(IMPATIENT).verdict()).contains("WaitTimeoutException");
      return result.mapToSuccessful();
    }
  }
}
