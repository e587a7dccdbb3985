package dev.weir;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameStartingWith;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.plan.Step;
import dev.weir.entry.cli.Weir;
import dev.weir.services.deploy.Deleter;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses WEIR =
      new ClassFileImporter()
          .importUrl(Weir.class.getProtectionDomain().getCodeSource().getLocation());
  private static final List<String> LAYERS =
      List.of("values", "engines", "clients", "services", "features", "entry");

  @Test
  void importsPointDown() {
    for (int layer = 1; layer < LAYERS.size(); layer++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(LAYERS.subList(0, layer)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(LAYERS.subList(layer, LAYERS.size())))
          .allowEmptyShould(true)
          .check(WEIR);
    }
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.weir.(*).(*)..").should().beFreeOfCycles().check(WEIR);
  }

  @Test
  void featuresNeverImportEachOther() {
    slices()
        .matching("dev.weir.features.(*)..")
        .should()
        .notDependOnEachOther()
        .allowEmptyShould(true)
        .check(WEIR);
  }

  @Test
  void valuesAndEnginesTouchNoNetworkOrClock() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(List.of("values", "engines")))
        .should()
        .dependOnClassesThat(resideInAnyPackage("java.net.http..", "okhttp3..", "javax.net.."))
        .orShould()
        .dependOnClassesThat()
        .haveNameMatching("java\\.net\\.(.*Socket|.*URLConnection)")
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(Clock.class, "systemUTC")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .check(WEIR);
  }

  @Test
  void eachLibraryHasOneHome() {
    onlyIn("io.kubernetes..", "dev.weir.clients.kube..", "dev.weir.services.runtime..");
    onlyIn("org.eclipse.jgit..", "dev.weir.clients.git..");
    onlyIn("org.yaml.snakeyaml..", "dev.weir.values.yaml..");
    onlyIn("dev.sigstore..", "dev.weir.engines.signature..", "dev.weir.services.verify..");
    onlyIn("org.jose4j..", "dev.weir.clients.oidc..");
    onlyIn("com.nimbusds..", "dev.weir.clients.oidc..");
    onlyIn("io.nats..", "dev.weir.features.notification..");
    onlyIn("io.opentelemetry..", "dev.weir.features.notification..");
    onlyIn("com.cronutils..", "dev.weir.engines.gate..");
    onlyIn("picocli..", "dev.weir.entry..");
  }

  @Test
  void onlyTheEntryLayerReadsTheEnvironment() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.weir.entry..")
        .should()
        .callMethod(System.class, "getenv", String.class)
        .orShould()
        .callMethod(System.class, "getenv")
        .check(WEIR);
  }

  @Test
  void onlyTheDeleterDeletes() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Deleter.class, KubeClient.class)
        .should()
        .accessTargetWhere(
            target(owner(type(KubeClient.class))).and(target(nameStartingWith("delete"))))
        .check(WEIR);
    // No other class of the client can offer a second way.
    noClasses()
        .that()
        .resideInAPackage("dev.weir.clients.kube..")
        .and()
        .doNotBelongToAnyOf(KubeClient.class)
        .should()
        .accessTargetWhere(
            target(nameMatching("delete|method"))
                .and(target(owner(name("okhttp3.Request$Builder")))))
        .check(WEIR);
  }

  @Test
  void onlyThePlannersDecideOnADelete() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.weir.engines.plan")
        .should()
        .callConstructorWhere(target(owner(type(Step.Delete.class).or(type(Step.Recreate.class)))))
        .check(WEIR);
  }

  private static void onlyIn(String library, String... homes) {
    noClasses()
        .that()
        .resideOutsideOfPackages(homes)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(WEIR);
  }

  private static String[] packages(List<String> layers) {
    return layers.stream().map(layer -> "dev.weir." + layer + "..").toArray(String[]::new);
  }
}
