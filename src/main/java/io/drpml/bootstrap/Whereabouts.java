package io.drpml.bootstrap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.core.OS;

/**
 * Where a rank's process runs.
 *
 * @param machine the same for all that share a kernel and so its cores, whatever their host names
 * @param pidSpace the same for those of a machine that see each other's processes
 */
record Whereabouts(String host, String machine, String pidSpace, long pid) {
  static Whereabouts here() {
    long pid = ProcessHandle.current().pid();
    try {
      return new Whereabouts(
          Files.readString(Path.of("/proc/sys/kernel/hostname")).strip(),
          Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip(),
          Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString(),
          pid);
    } catch (IOException notLinux) {
      String host = OS.getHostName();
      return new Whereabouts(host, host, "", pid);
    }
  }

  /** A process that has ended has no command, also while nothing has reaped it. */
  boolean isSeenRunningFrom(Whereabouts observer) {
    return machine.equals(observer.machine)
        && pidSpace.equals(observer.pidSpace)
        && pid != observer.pid
        && ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }
}
