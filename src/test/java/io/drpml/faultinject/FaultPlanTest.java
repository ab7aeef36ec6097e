package io.drpml.faultinject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultPlanTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP 5%   Delay 200US 50us;0->1 ACK:loss 50%;",
        "loss 5 %, delay 0.2ms 50 us\r\n\r\n0 -> 1 ack : loss 50.0%\r\n",
        "# a bad switch; and more\ndelay 200µs 50µs\tloss\u00a05%\nack 0->1: loss 50% # half",
        "*->*: loss 5%,delay 200μs 50us; 0->1 ack: loss 50%"
      })
  void aPlanMeansTheSameHoweverItIsTyped(String text) {
    assertThat(FaultPlan.parse(text))
        .isEqualTo(FaultPlan.parse("loss 5% delay 200us 50us; 0->1 ack: loss 50%"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "lose 5% | Bad fault rule 'lose 5%': 'lose' is not a fault; the faults are partition, loss, corrupt, duplicate, reorder, delay",
        "loss 101% | '101%' is not a rate from 0% to 100%",
        "loss -1% | '-1%' is not a rate",
        "loss 0.05 | '0.05' is not a rate from 0% to 100%",
        "loss 0,5% | is not a rate",
        "loss | 'loss' needs a rate, such as 5%",
        "loss 1% drop 2% | 'loss' is given twice",
        "loss 5% 25% | '25%' would be netem's correlation",
        "delay 5 | '5' is not a time",
        "delay 0,5ms | '0,5ms' is not a time",
        "0->1 loss 5% | a link stands before a colon",
        "delay 2h | '2h' is over the limit of 1m",
        "0-1: loss 1% | '0-1' is not 'rail', 'nth', a link such as 0->1, 0<->1 or 2->*, nor one of the frame types match,",
        "0->1 1->0: loss 1% | a rule names one link",
        "0->1: | it names no fault",
        "partition 5% | 'partition' takes no number",
        "partition every 1s | 'every' needs a shorter 'for'",
        "partition for 1s for 2s | 'for' is given twice",
        "after 1s | it names no fault",
        "rate 5 | '5' is not a speed",
        "rate 1mbit limit 1000 | where netem's counts packets",
        "delay 1ms distribution normal | 'distribution' needs a jitter",
        "delay 1ms 1ms distribution gauss | 'gauss' is not one of the distributions uniform,",
        "delay 1ms 1ms distribution | it lacks one of the distributions uniform,",
        "ack: flip 1% | there are no frame types",
        "nth 0: loss 1% | '0' is not a count from 1",
        "nth 5..3: loss 1% | '5..3' ends before it starts",
        "0->4: loss 1% | The fault plan names rank 4, but the ranks are 0 to 3",
        "2->2: loss 1% | what a rank sends itself crosses no link",
      })
  void aBadPlanIsRefusedWithItsCause(String text, String message) {
    assertThatThrownBy(() -> FaultPlan.parse(text).checkRanks(4))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "corupt 1%, corrupt",
    "drp 1%, drop",
    "partition aftr 1s, after",
    "corrupt 1% paylod, payload",
    "rate 1mbit limt 1MiB, limit",
    "rial 0: loss 1%, rail",
    "0->1 akc: loss 1%, ack"
  })
  void aMisspeltWordIsGivenItsLineAndTheNearestThatIsValidThere(String rule, String meant) {
    assertThatThrownBy(
            () -> FaultPlan.parse("# a bad switch\r\n\r\nloss 1%; " + rule + "\r\ndelay 1ms"))
        .hasMessageStartingWith("Bad fault rule '" + rule + "' on line 3: ")
        .hasMessageEndingWith(". Did you mean '" + meant + "'?");
  }

  @Test
  void aWordThatResemblesNoneGetsNoGuess() {
    assertThatThrownBy(() -> FaultPlan.parse("earthquake")).hasMessageEndingWith("split, reset");
  }
}
