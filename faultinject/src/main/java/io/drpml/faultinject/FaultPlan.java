package io.drpml.faultinject;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What goes wrong on which links, in netem's words: {@code loss 5% corrupt 1%; 0->1 ack: loss 50%}.
 * Immutable. docs/faults.md has the language.
 */
public final class FaultPlan {
  public static final FaultPlan NONE = new FaultPlan(ImmutableList.of());

  private static final Splitter RULES = Splitter.on(';').trimResults().omitEmptyStrings();

  private final ImmutableList<Rule> rules;

  private FaultPlan(ImmutableList<Rule> rules) {
    this.rules = rules;
  }

  /**
   * Throws an IllegalArgumentException that names the rule, its line if there are several, the word
   * and what is allowed.
   */
  public static FaultPlan parse(String text) {
    ImmutableList.Builder<Rule> rules = ImmutableList.builder();
    List<String> lines = Words.linesOf(text);
    for (int i = 0; i < lines.size(); i++) {
      for (String rule : RULES.split(lines.get(i))) {
        try {
          rules.add(RuleParser.parse(rule));
        } catch (IllegalArgumentException e) {
          String where = lines.size() > 1 ? " on line " + (i + 1) : "";
          throw new IllegalArgumentException(
              "Bad fault rule '" + rule + "'" + where + ": " + e.getMessage(), e);
        }
      }
    }
    return new FaultPlan(rules.build());
  }

  /** Refuses a plan that could never fire as meant in a job of this size. */
  public FaultPlan checkRanks(int size) {
    for (Rule rule : rules) {
      int highest = Math.max(rule.selector().source(), rule.selector().destination());
      checkArgument(
          highest < size,
          "The fault plan names rank %s, but the ranks are 0 to %s",
          highest,
          size - 1);
      checkArgument(
          highest == Selector.ANY_RANK || rule.selector().source() != rule.selector().destination(),
          "The fault plan names the link %s->%s, but what a rank sends itself crosses no link",
          highest,
          highest);
    }
    return this;
  }

  /** Refuses a plan that could never fire as meant on rails with these names. */
  public FaultPlan checkRails(List<String> names) {
    for (Rule rule : rules) {
      List<String> covered =
          IntStream.range(0, names.size())
              .filter(i -> rule.selector().coversRail(i, names.get(i)))
              .mapToObj(names::get)
              .toList();
      checkArgument(
          !covered.isEmpty(),
          "The fault plan names rail %s, but the rails are %s",
          rule.selector().rail(),
          IntStream.range(0, names.size())
              .mapToObj(i -> (i + " " + names.get(i)).strip())
              .toList());
      checkArgument(
          !rule.isBeneathFraming() || covered.stream().anyMatch(name -> name.startsWith("tcp")),
          "The fault plan has flip, split or reset, which strike beneath TCP's framing, but covers no TCP rail with it");
    }
    return this;
  }

  /**
   * This plan and a fault of your own, counted as {@link FaultKind#CUSTOM}.
   *
   * @param selector as before a rule's colon, such as {@code 0->1 ack}; empty for all frames
   * @param rate the share of those frames that it hits, from 0 to 1
   */
  public FaultPlan with(String selector, double rate, FrameFault fault) {
    checkArgument(rate >= 0 && rate <= 1, "rate %s is not from 0 to 1", rate);
    Rule rule =
        new Rule(
            SelectorParser.parse(selector),
            Schedule.ALWAYS,
            ImmutableMap.of(FaultKind.CUSTOM, new Rule.Fault(Odds.independent(rate), fault)));
    return new FaultPlan(ImmutableList.<Rule>builder().addAll(rules).add(rule).build());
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
