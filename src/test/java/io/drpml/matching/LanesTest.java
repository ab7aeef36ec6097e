package io.drpml.matching;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LanesTest {
  record Key(long context, int source, int tag) {}

  @Test
  void thousandsOfLanesThatComeAndGoBehaveAsAMapOfQueues() {
    Lanes<Integer> lanes = new Lanes<>();
    Map<Key, ArrayDeque<Integer>> model = new HashMap<>();
    SplittableRandom random = new SplittableRandom(1);

    for (int step = 0; step < 30_000; step++) {
      Key key = new Key(random.nextInt(4), random.nextInt(30), random.nextInt(30));
      ArrayDeque<Integer> queue = model.computeIfAbsent(key, unused -> new ArrayDeque<>());
      if (random.nextBoolean()) {
        lanes.add(key.context(), key.source(), key.tag(), step);
        queue.addLast(step);
      } else {
        Entry<Integer> first = lanes.first(key.context(), key.source(), key.tag());
        assertThat(first == null ? null : lanes.remove(first)).isEqualTo(queue.pollFirst());
      }
    }

    Set<Lane<Integer>> kept = new HashSet<>();
    lanes.entries(kept::add);
    assertThat(kept).hasSize((int) model.values().stream().filter(left -> !left.isEmpty()).count());
    assertThat(kept.stream().filter(lane -> lane.nextInBucket != null).count())
        .as("lanes that share a bucket")
        .isBetween(1L, kept.size() / 3L);
  }
}
