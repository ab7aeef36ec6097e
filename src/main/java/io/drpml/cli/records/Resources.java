package io.drpml.cli.records;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a process holds, so that a leak shows. A figure that the system does not give is zero.
 *
 * @param heapBytes in use after the last collection, and zero before the first
 */
public record Resources(long heapBytes, long residentBytes, long threads, long openFiles) {
  private static final Pattern RESIDENT_KIB = Pattern.compile("VmRSS:\\s*(\\d+) kB");

  public static Resources ofThisProcess() {
    return new Resources(
        heapAfterLastCollection(),
        resident(),
        ManagementFactory.getThreadMXBean().getThreadCount(),
        ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
            ? unix.getOpenFileDescriptorCount()
            : 0);
  }

  private static long heapAfterLastCollection() {
    Map<String, MemoryUsage> usage =
        ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
            .map(GarbageCollectorMXBean::getLastGcInfo)
            .filter(Objects::nonNull)
            .max(Comparator.comparingLong(GcInfo::getEndTime))
            .map(GcInfo::getMemoryUsageAfterGc)
            .orElse(Map.of());
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(pool -> usage.get(pool.getName()))
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }

  private static long resident() {
    try {
      Matcher line =
          RESIDENT_KIB.matcher(
              Files.readString(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1));
      return line.find() ? Long.parseLong(line.group(1)) * 1024 : 0;
    } catch (IOException notLinux) {
      return 0;
    }
  }
}
