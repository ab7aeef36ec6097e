package io.drpml.bootstrap;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.transport.socket.Board;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Chooses the network interfaces that a rank uses. */
public final class Interfaces {
  /** The choice of a job that is all on one machine. */
  private static final String LOOPBACK = "127.0.0.1/32";

  /** What container engines and hypervisors make. They lead to no other host. */
  private static final Pattern HOST_ONLY =
      Pattern.compile(
          "(docker|podman|virbr|lxcbr|lxdbr|cni|cali|flannel|kube-|nodelocal|vmnet|vboxnet|br-\\p{XDigit}{12}|veth\\p{XDigit}{7}).*");

  private Interfaces() {}

  public static Settings loopbackUnlessChosen(Settings settings) {
    return settings.get(Setting.INTERFACES).isEmpty()
        ? settings.with(Setting.INTERFACES, LOOPBACK)
        : settings;
  }

  /** One address of each, the fastest interface first. */
  static List<Board> choose(List<Board> all, Settings settings) {
    List<String> included = settings.get(Setting.INTERFACES);
    List<String> excluded = settings.get(Setting.INTERFACES_EXCLUDED);
    List<Board> allowed =
        all.stream()
            .filter(
                board ->
                    !(board.address() instanceof Inet6Address
                        && board.address().isLinkLocalAddress()))
            .filter(
                board ->
                    (included.isEmpty() || matches(board, included)) && !matches(board, excluded))
            .sorted(Comparator.comparing(board -> !(board.address() instanceof Inet4Address)))
            .toList();
    checkArgument(
        !allowed.isEmpty(),
        "no interface that is up fits interfaces=%s and interfaces.exclude=%s; there are %s",
        String.join(",", included),
        String.join(",", excluded),
        all.stream()
            .map(board -> board.name() + " " + board.address().getHostAddress())
            .collect(joining(", ")));
    int best = allowed.stream().mapToInt(Interfaces::drawback).min().orElseThrow();
    Set<String> names = new HashSet<>();
    return allowed.stream()
        .filter(board -> !included.isEmpty() || drawback(board) == best)
        .filter(board -> names.add(board.name()))
        .sorted(Comparator.comparingInt(board -> -megabits(board)))
        .toList();
  }

  /** Zero if the system does not say. */
  static int megabits(Board board) {
    try {
      return Math.max(
          0,
          Integer.parseInt(
              Files.readString(Path.of("/sys/class/net", board.name(), "speed")).strip()));
    } catch (IOException unknown) {
      return 0;
    }
  }

  private static int drawback(Board board) {
    if (board.address().isLoopbackAddress() || board.name().equals("lo")) {
      return 2;
    }
    return HOST_ONLY.matcher(board.name()).matches() || board.address().isLinkLocalAddress()
        ? 1
        : 0;
  }

  private static boolean matches(Board board, List<String> patterns) {
    return patterns.stream().anyMatch(pattern -> matches(board, pattern));
  }

  /** The setting has checked the pattern's form. */
  private static boolean matches(Board board, String pattern) {
    List<String> parts = Splitter.on('/').splitToList(pattern);
    if (!InetAddresses.isInetAddress(parts.get(0))) {
      return pattern.endsWith("*")
          ? board.name().startsWith(pattern.substring(0, pattern.length() - 1))
          : board.name().equals(pattern);
    }
    InetAddress subnet = InetAddresses.forString(parts.get(0));
    int bits =
        parts.size() == 1 ? Byte.SIZE * subnet.getAddress().length : Integer.parseInt(parts.get(1));
    return Board.sharePrefix(subnet, board.address(), bits);
  }
}
