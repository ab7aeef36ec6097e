package io.drpml.faultinject.scenario;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import io.drpml.Quantities;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.faultinject.Words;
import io.drpml.faultinject.sim.Network;
import io.drpml.transport.Rail;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a scenario file. Comments, blank lines, letter case and spacing make no difference. */
final class ScenarioParser {
  static final int VERSION = 1;

  private static final Pattern LINK = Pattern.compile("(\\d{1,5})->(\\d{1,5})");

  private final Map<String, String> settings = new HashMap<>();
  private final List<Send> sends = new ArrayList<>();
  private final Map<Address, Fault> faults = new LinkedHashMap<>();
  private final Set<String> given = new HashSet<>();
  private int ranks;
  private long seed = 1;
  private final List<Network> networks = new ArrayList<>();

  private ScenarioParser() {}

  static Scenario parse(String text) {
    ScenarioParser parser = new ScenarioParser();
    int number = 0;
    for (String line : Words.linesOf(text)) {
      number++;
      String typed = line.replace('=', ' ');
      Words words = new Words(typed);
      try {
        if (!words.isEmpty()) {
          parser.readLine(words, typed);
        }
        if (!words.isEmpty()) {
          throw words.refusal("does not belong here");
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("line " + number + ": " + e.getMessage(), e);
      }
    }
    checkArgument(
        parser.ranks > 0, "a scenario starts with 'drpml scenario %s' and 'ranks N'", VERSION);
    return new Scenario(
        parser.ranks,
        parser.seed,
        parser.networks.isEmpty() ? List.of(Network.RACK) : parser.networks,
        parser.settings,
        parser.sends,
        List.copyOf(parser.faults.values()));
  }

  private void readLine(Words words, String typed) {
    if (given.add("drpml")) {
      checkArgument(
          words.skip("drpml") && words.skip("scenario"),
          "a scenario starts with 'drpml scenario %s'",
          VERSION);
      int version = words.count("scenario");
      checkArgument(
          version == VERSION,
          "the format is version %s, and this drpml reads version %s",
          version,
          VERSION);
    } else if (takesOnce(words, "ranks")) {
      ranks = Scenario.ofRanks(words.count("ranks")).ranks();
    } else if (takesOnce(words, "seed")) {
      seed =
          Settings.defaults().with(Setting.SEED, words.next("seed", "a number")).get(Setting.SEED);
    } else if (words.skip("network")) {
      checkArgument(
          networks.size() < Rail.MAX_RAILS,
          "each network is a rail, and there are at most %s",
          Rail.MAX_RAILS);
      networks.add(Network.read(words));
    } else if (words.skip("set")) {
      readSetting(words, typed);
    } else if (words.skip("send")) {
      readSend(words);
    } else {
      readFault(
          words.oneOf(
              List.of(Action.values()), "ranks, seed, network, set or send, nor one of the faults"),
          words);
    }
  }

  private boolean takesOnce(Words words, String word) {
    boolean found = words.skip(word);
    checkArgument(!found || given.add(word), "'%s' is given twice", word);
    return found;
  }

  private void readSetting(Words words, String typed) {
    String name = words.next("set", "a setting and its value");
    checkArgument(
        !name.equals(Setting.FAULTS.name()) && !name.equals(Setting.SEED.name()),
        "a scenario gives its %s on lines of their own, not as a setting",
        name);
    String value = keepingClassName(words.next(name, "a value"), typed);
    Settings.defaults().with(name, value);
    checkArgument(settings.put(name, value) == null, "'%s' is set twice", name);
  }

  /** Case matters in the name of a class, which is told by having both cases. */
  private static String keepingClassName(String value, String line) {
    int start = Ascii.toLowerCase(line).lastIndexOf(value);
    String typed = start < 0 ? value : line.substring(start, start + value.length());
    return Character.isLetter(value.charAt(0)) && !typed.equals(Ascii.toUpperCase(typed))
        ? typed
        : value;
  }

  private void readSend(Words words) {
    int[] link = link(words, "send");
    int bytes = Ints.saturatedCast(Quantities.parseBytes(words.next("send", "a size")));
    boolean synchronous = false;
    boolean late = false;
    Duration pause = Duration.ZERO;
    while (!words.isEmpty()) {
      if (words.skip("after")) {
        pause = words.time("after");
      } else if (words.skip("sync")) {
        synchronous = true;
      } else if (words.skip("late")) {
        late = true;
      } else {
        throw words.refusal("is not sync, late or after");
      }
    }
    sends.add(new Send(link[0], link[1], bytes, synchronous, late, pause));
  }

  private void readFault(Action action, Words words) {
    int[] link = link(words, Words.wordFor(action));
    Address.Kind kind = words.oneOf(List.of(Address.Kind.values()), "one of the frames");
    int number =
        kind == Address.Kind.VFRAG || kind == Address.Kind.ACK
            ? words.count(Words.wordFor(kind))
            : 0;
    int fragment =
        kind == Address.Kind.VFRAG && words.skip("fragment") ? words.count("fragment") : 0;
    int attempt = words.skip("attempt") ? words.count("attempt") : 1;
    Duration time = words.skip("for") ? words.time("for") : Duration.ZERO;

    Address address = new Address(link[0], link[1], kind, number, fragment, attempt);
    checkArgument(
        faults.put(address, new Fault(action, address, time)) == null,
        "the frame %s has a fault already",
        address);
  }

  private int[] link(Words words, String owner) {
    checkArgument(ranks > 0, "'ranks N' must come before '%s'", owner);
    String word = words.next(owner, "a link, such as 0->1");
    Matcher link = LINK.matcher(word);
    checkArgument(link.matches(), "'%s' is not a link such as 0->1", word);
    int[] ends = {Integer.parseInt(link.group(1)), Integer.parseInt(link.group(2))};
    Scenario.checkLink(ends[0], ends[1], ranks);
    return ends;
  }
}
