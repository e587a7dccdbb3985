package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.configMap;
import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependencyGraphTest {
  private static final String CRD =
      """
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: issuers.example.com}
      spec:
        group: example.com
        scope: Cluster
        names: {kind: Issuer, plural: issuers}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
      ---
      {apiVersion: example.com/v1, kind: Issuer, metadata: {name: acme}}
      """;

  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void create() {
    repo =
        Repo.in(folder)
            .write("infra/all.yaml", release("db", ""), configMap("settings", ""), CRD)
            .chart("db", "", "")
            .write("app/a.yaml", configMap("own", ""));
  }

  private static String on(String entries, String manifest) {
    return manifest.replaceFirst(
        "namespace: ops", "$0, annotations: {weir.dev/depends-on: '" + entries + "'}");
  }

  private void app(String entries, String infra) {
    repo.write(
        "cluster/all.yaml", on(entries, kustomization("app", "")), kustomization("infra", infra));
  }

  @Test
  void theGraphShowsOwnersAndObjectsThatAreDependedOn() {
    app("HelmRelease/db, Issuer/acme, Kafka/events", "");

    assertThat(repo.render("--graph").out())
        .isEqualTo(
            """
            flowchart LR
              n0["Folder/cluster"]
              n1["Kustomization/ops/app"]
              n2["Kustomization/ops/infra"]
              n3(["HelmRelease/ops/db"])
              n4{{"Issuer/acme"}}
              n5{{"Kafka/events"}}
              n0 --> n1
              n2 --> n4
              n1 -. depends on .-> n3
              n1 -. depends on .-> n4
              n1 -. depends on .-> n5
              n0 --> n2
              n2 --> n3
            """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hr/db               | ''                       | fault      | write it as in a manifest
          HelmRelease/dbb     | ''                       | fault      | depends on HelmRelease/ops/dbb, which nothing renders (did you mean HelmRelease/ops/db?)
          HelmRelease/absent  | ''                       | fault      | depends on HelmRelease/ops/absent, which nothing renders
          Isuer/acme          | ''                       | fault      | (did you mean "Issuer"?)
          Issuer/ops/acme     | ''                       | fault      | write Issuer/acme
          ConfigMap/own       | ''                       | fault      | depends on ConfigMap/ops/own, which it applies itself
          HelmRelease/db      | dependsOn: [{name: app}] | fault      | cycle: Kustomization/ops/app -> HelmRelease/ops/db -> Kustomization/ops/infra -> Kustomization/ops/app
          ConfigMap/settings  | dependsOn: [{name: app}] | fault      | cycle: Kustomization/ops/app -> ConfigMap/ops/settings -> Kustomization/ops/infra -> Kustomization/ops/app
          Kustomization/infra | dependsOn: [{name: app}] | fault      | cycle: Kustomization/ops/app -> Kustomization/ops/infra -> Kustomization/ops/app
          Deployment/operator | ''                       | unresolved | depends on Deployment/ops/operator, which nothing renders
          Kafka/events        | ''                       | unresolved | no CRD or object of that kind is known
          """)
  void findsWhatWouldWaitForEver(String entries, String infra, String severity, String text) {
    app(entries, infra);

    Programs.Result result = repo.render();

    assertThat(result.err().lines().filter(line -> line.contains(text)))
        .singleElement()
        .asString()
        .startsWith(severity + ": ");
    assertThat(result.exit()).isEqualTo(severity.equals("fault") ? 2 : 0);
  }

  @Test
  void aChildMayDependOnAnObjectOfAParentThatWaitsForIt() {
    repo.write("cluster/all.yaml", kustomization("infra", "wait: true"))
        .write(
            "infra/app.yaml", on("ConfigMap/settings, HelmRelease/db", kustomization("app", "")));

    assertThat(repo.render("--strict").exit()).isZero();
  }

  @Test
  void anOwnerWithAKubeConfigLooksForOtherObjectsInItsOwnCluster() {
    repo.write(
        "cluster/all.yaml",
        on(
            "HelmRelease/db, ConfigMap/settings",
            kustomization("app", "kubeConfig: {secretRef: {name: edge}}")),
        kustomization("infra", ""));

    assertThat(repo.render().err())
        .contains("depends on ConfigMap/ops/settings")
        .doesNotContain("depends on HelmRelease", "fault: ");
  }

  @Test
  void theAnnotationOnAnObjectThatIsNoOwnerGetsAWarning() {
    app("", "");
    repo.write("app/a.yaml", on("HelmRelease/db", configMap("own", "")));

    assertThat(repo.render().err()).contains("does nothing on ConfigMap/ops/own");
  }

  @Test
  void aDiffFailsIfItRemovesWhatIsDependedOn() {
    app("ConfigMap/settings", "");
    repo.commit().write("infra/all.yaml", release("db", ""), CRD);

    Programs.Result result = repo.diff();

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.out() + result.err())
        .contains("depends on ConfigMap/ops/settings, which this change removes");
  }

  @Test
  void aDiffFailsOnACycleThatIsNew() {
    app("HelmRelease/db", "");
    repo.commit();
    app("HelmRelease/db", "dependsOn: [{name: app}]");

    Programs.Result result = repo.diff();

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.out() + result.err()).contains("waits for itself in a cycle");
  }
}
