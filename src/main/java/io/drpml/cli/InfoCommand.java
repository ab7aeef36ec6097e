package io.drpml.cli;

import io.drpml.Setting;
import io.drpml.Settings;
import io.drpml.cli.launch.ExitStatus;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "info", description = "Lists the settings and this machine's network interfaces.")
final class InfoCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Prints the result as one line of JSON.")
  private boolean json;

  record SettingInfo(String name, String value, String variable, String help) {}

  record InterfaceInfo(String name, int mtu, List<String> addresses) {}

  record Info(String version, List<SettingInfo> settings, List<InterfaceInfo> interfaces) {}

  @Override
  public Integer call() throws SocketException {
    Settings current = Settings.defaults().withEnvironment(System.getenv());
    List<SettingInfo> settings =
        Setting.all().stream()
            .map(
                setting ->
                    new SettingInfo(
                        setting.name(), current.text(setting), setting.variable(), setting.help()))
            .toList();
    Info info = new Info(Main.Version.number(), settings, interfaces());
    System.out.print(json ? Json.line(info) + "\n" : text(info));
    return ExitStatus.OK;
  }

  private static List<InterfaceInfo> interfaces() throws SocketException {
    List<InterfaceInfo> interfaces = new ArrayList<>();
    for (NetworkInterface board : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      if (board.isUp()) {
        interfaces.add(
            new InterfaceInfo(
                board.getName(),
                board.getMTU(),
                board.inetAddresses().map(InetAddress::getHostAddress).toList()));
      }
    }
    return interfaces;
  }

  private static String text(Info info) {
    StringBuilder text =
        new StringBuilder("drpml " + info.version() + " on Java " + Runtime.version());
    text.append("\n\nSettings. Change one with --set NAME=VALUE, or with its variable.\n");
    for (SettingInfo setting : info.settings()) {
      text.append(
          "  %s=%s (%s)\n      %s\n"
              .formatted(setting.name(), setting.value(), setting.variable(), setting.help()));
    }
    text.append("\nInterfaces. Local jobs use only loopback; see the setting interfaces.\n");
    for (InterfaceInfo board : info.interfaces()) {
      text.append(
          "  %-10s MTU %-6s %s\n"
              .formatted(board.name(), board.mtu(), String.join(" ", board.addresses())));
    }
    return text.toString();
  }
}
