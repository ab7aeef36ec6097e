package io.drpml;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.drpml.transport.MonotonicClock;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.drpml", "mpi");

  private static final String[] PURE = {
    "io.drpml.engine",
    "io.drpml.collective",
    "io.drpml.reliability",
    "io.drpml.matching",
    "io.drpml.wire",
    "io.drpml.faultinject.sim"
  };

  @Test
  void dependenciesPointOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("commands")
        .definedBy("io.drpml.cli..")
        .layer("mpi")
        .definedBy("mpi")
        .layer("collective")
        .definedBy("io.drpml.collective")
        .layer("job")
        .definedBy(belongToAnyOf(Job.class, Member.class, RealMember.class, SimulatedMember.class))
        .layer("bootstrap")
        .definedBy("io.drpml.bootstrap")
        .layer("faultinject")
        .definedBy("io.drpml.faultinject..")
        .layer("progress")
        .definedBy("io.drpml.progress")
        .layer("engine")
        .definedBy("io.drpml.engine")
        .layer("reliability")
        .definedBy("io.drpml.reliability")
        .layer("matching")
        .definedBy("io.drpml.matching")
        .layer("trace")
        .definedBy("io.drpml.trace")
        .layer("mechanism")
        .definedBy("io.drpml.mechanism")
        .layer("wire")
        .definedBy("io.drpml.wire")
        .layer("api")
        .definedBy(
            resideInAPackage("io.drpml")
                .and(
                    not(
                        belongToAnyOf(
                            Job.class, Member.class, RealMember.class, SimulatedMember.class))))
        .layer("tcp")
        .definedBy("io.drpml.transport.tcp")
        .layer("gm")
        .definedBy("io.drpml.transport.gm")
        .layer("socket")
        .definedBy("io.drpml.transport.socket")
        .layer("transport")
        .definedBy("io.drpml.transport")
        .whereLayer("commands")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("mpi")
        .mayOnlyAccessLayers("job", "api")
        .whereLayer("mpi")
        .mayOnlyBeAccessedByLayers("commands")
        .whereLayer("collective")
        .mayOnlyAccessLayers("api")
        .whereLayer("job")
        .mayOnlyBeAccessedByLayers("commands", "mpi")
        .whereLayer("bootstrap")
        .mayOnlyBeAccessedByLayers("job", "commands")
        .whereLayer("faultinject")
        .mayOnlyBeAccessedByLayers("job", "commands")
        .whereLayer("progress")
        .mayOnlyBeAccessedByLayers("job")
        .whereLayer("engine")
        .mayOnlyBeAccessedByLayers("progress", "faultinject", "bootstrap", "job")
        .whereLayer("reliability")
        .mayOnlyBeAccessedByLayers("engine")
        .whereLayer("matching")
        .mayOnlyBeAccessedByLayers("engine")
        .whereLayer("trace")
        .mayOnlyAccessLayers("wire", "mechanism", "api", "transport")
        .whereLayer("mechanism")
        .mayOnlyAccessLayers("api", "transport")
        .whereLayer("wire")
        .mayOnlyAccessLayers("mechanism", "transport")
        .whereLayer("api")
        .mayOnlyAccessLayers("transport")
        .whereLayer("tcp")
        .mayOnlyBeAccessedByLayers("bootstrap")
        .whereLayer("gm")
        .mayOnlyBeAccessedByLayers("bootstrap")
        .whereLayer("tcp")
        .mayOnlyAccessLayers("socket", "transport")
        .whereLayer("gm")
        .mayOnlyAccessLayers("socket", "transport")
        .whereLayer("socket")
        .mayOnlyAccessLayers("transport")
        .whereLayer("transport")
        .mayNotAccessAnyLayer()
        .check(PRODUCT);
  }

  @Test
  void theEngineHasNoClockThreadLockSocketOrRandomNumber() {
    noClasses()
        .that()
        .resideInAnyPackage(PURE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.net..",
            "java.nio.channels..",
            "java.util.concurrent.locks",
            "java.util.concurrent.atomic",
            "java.util.random",
            "java.security",
            "io.drpml.transport.socket")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(
            Thread.class,
            MonotonicClock.class,
            java.time.Clock.class,
            java.time.Instant.class,
            Random.class,
            SplittableRandom.class)
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Math.class, "random")
        .check(PRODUCT);
  }

  @Test
  void guavaStaysOutOfPublicSignatures() {
    noMethods()
        .that()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .arePublic()
        .should()
        .haveRawReturnType(resideInAPackage("com.google.common.."))
        .check(PRODUCT);
  }

  @Test
  void onlyTheCommandsUseTheOptionalLibraries() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.drpml.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("picocli..", "com.fasterxml.jackson.databind..", "org.HdrHistogram..")
        .check(PRODUCT);
  }
}
