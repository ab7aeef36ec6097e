package io.drpml.mechanism;

import static com.google.common.base.Preconditions.checkArgument;

import io.drpml.DrpmlException;
import io.drpml.Setting;
import io.drpml.Settings;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Makes the mechanisms that the settings name. Any name but a built-in one is that of a public
 * class, whose public constructor takes a {@link Setup} or nothing.
 */
public final class Mechanisms {
  /** All ranks of a job must agree on these. */
  public static final List<Setting<String>> SETTINGS =
      List.of(Setting.CHECKSUM, Setting.RECOVERY, Setting.CONGESTION);

  private final Function<Setup, Checksum> checksums;
  private final Function<Setup, RecoveryPolicy> recoveries;
  private final Function<Setup, CongestionPolicy> congestions;

  private Mechanisms(Settings settings, ClassLoader loader) {
    checksums =
        switch (settings.get(Setting.CHECKSUM)) {
          case "crc32c" -> setup -> Checksum.crc32c();
          case "additive" -> setup -> new AdditiveChecksum();
          case "internet" -> setup -> new InternetChecksum();
          case "none" -> setup -> bytes -> 0;
          default -> load(Checksum.class, Setting.CHECKSUM, settings, loader);
        };
    recoveries =
        switch (settings.get(Setting.RECOVERY)) {
          case "selective" -> setup -> new SelectiveRecovery();
          case "timer" -> TimerRecovery::new;
          case "go-back-n" -> setup -> new GoBackN();
          default -> load(RecoveryPolicy.class, Setting.RECOVERY, settings, loader);
        };
    congestions =
        switch (settings.get(Setting.CONGESTION)) {
          case "delay" ->
              setup -> new CongestionWindow(setup.frameBytes(), setup.firstTransmission());
          case "reno" -> Reno::new;
          case "fixed" -> Mechanisms::fixedWindow;
          default -> load(CongestionPolicy.class, Setting.CONGESTION, settings, loader);
        };
  }

  /** Looks for classes with the thread's context class loader. */
  public static Mechanisms of(Settings settings) {
    return of(
        settings,
        Objects.requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), Mechanisms.class.getClassLoader()));
  }

  /**
   * Refuses a class that is missing or unfit. It runs none of the class's code, so a launcher can
   * call it.
   */
  public static Mechanisms of(Settings settings, ClassLoader loader) {
    return new Mechanisms(settings, loader);
  }

  /** For ranks that meet without a roster. */
  public static void checkAgreed(int rank, Settings own, int otherRank, Settings others) {
    for (Setting<String> setting : SETTINGS) {
      if (!own.get(setting).equals(others.get(setting))) {
        throw new DrpmlException(
            "Rank %s has %s=%s, but rank %s has %s. All ranks must agree on it."
                .formatted(rank, setting.name(), own.get(setting), otherRank, others.get(setting)));
      }
    }
  }

  public Checksum newChecksum(Setup setup) {
    return checksums.apply(setup);
  }

  public RecoveryPolicy newRecovery(Setup setup) {
    return recoveries.apply(setup);
  }

  public CongestionPolicy newCongestion(Setup setup) {
    return congestions.apply(setup);
  }

  private static CongestionPolicy fixedWindow(Setup setup) {
    long bytes = setup.settings().get(Setting.CONGESTION_WINDOW);
    return () -> bytes;
  }

  private static <T> Function<Setup, T> load(
      Class<T> kind, Setting<String> setting, Settings settings, ClassLoader loader) {
    String name = settings.get(setting);
    String refusal = "Bad value for " + setting.name() + ": ";
    Class<?> type;
    try {
      type = Class.forName(name, false, loader);
    } catch (ClassNotFoundException | LinkageError e) {
      throw new IllegalArgumentException(
          e instanceof LinkageError
              ? refusal + "class " + name + " cannot be loaded: " + e
              : "%sthere is no class %s on the class path; give its place with -cp. The nearest built-in name is '%s'."
                  .formatted(refusal, name, Settings.nearest(name, setting.choices())),
          e);
    }
    checkArgument(
        kind.isAssignableFrom(type),
        "%sclass %s does not implement %s",
        refusal,
        name,
        kind.getName());
    boolean usable =
        Modifier.isPublic(type.getModifiers()) && !Modifier.isAbstract(type.getModifiers());
    Constructor<?> constructor =
        Arrays.stream(type.getConstructors())
            .filter(
                each ->
                    usable
                        && Arrays.stream(each.getParameterTypes()).allMatch(Setup.class::equals)
                        && each.getParameterCount() <= 1)
            .max(Comparator.comparingInt(Constructor::getParameterCount))
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        refusal
                            + "class "
                            + name
                            + " must be public and not abstract, with a public constructor that takes a Setup or nothing"));
    return setup -> kind.cast(construct(constructor, setup));
  }

  private static Object construct(Constructor<?> constructor, Setup setup) {
    try {
      return constructor.getParameterCount() == 0
          ? constructor.newInstance()
          : constructor.newInstance(setup);
    } catch (ReflectiveOperationException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new DrpmlException(
          "The constructor of " + constructor.getName() + " failed: " + cause, cause);
    }
  }
}
