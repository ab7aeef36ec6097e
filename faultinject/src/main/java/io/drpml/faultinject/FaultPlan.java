package io.drpml.faultinject;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import org.jspecify.annotations.Nullable;

/**
 * What goes wrong on which links, in netem's words: {@code loss 5% corrupt 1%; 0->1 ack: loss 50%}.
 * Immutable. docs/faults.md has the language.
 */
public final class FaultPlan {
  private static final Splitter RULES =
      Splitter.onPattern("[;\\r\\n]").trimResults().omitEmptyStrings();

  private final ImmutableList<Rule> rules;

  private FaultPlan(ImmutableList<Rule> rules) {
    this.rules = rules;
  }

  /** Throws an IllegalArgumentException that names the rule, the word and what is allowed. */
  public static FaultPlan parse(String text) {
    ImmutableList.Builder<Rule> rules = ImmutableList.builder();
    for (String rule : RULES.split(text.replaceAll("#.*", ""))) {
      try {
        rules.add(RuleParser.parse(rule));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("Bad fault rule '" + rule + "': " + e.getMessage(), e);
      }
    }
    return new FaultPlan(rules.build());
  }

  /** Refuses a plan that could never fire as meant in a job of this size. */
  public FaultPlan checkRanks(int size) {
    for (Rule rule : rules) {
      int highest = Math.max(rule.source(), rule.destination());
      checkArgument(
          highest < size,
          "The fault plan names rank %s, but the ranks are 0 to %s",
          highest,
          size - 1);
      checkArgument(
          highest == Rule.ANY_RANK || rule.source() != rule.destination(),
          "The fault plan names the link %s->%s, but what a rank sends itself crosses no link",
          highest,
          highest);
    }
    return this;
  }

  public boolean isEmpty() {
    return rules.isEmpty();
  }

  ImmutableList<Rule> rules() {
    return rules;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FaultPlan plan && rules.equals(plan.rules);
  }

  @Override
  public int hashCode() {
    return rules.hashCode();
  }
}
