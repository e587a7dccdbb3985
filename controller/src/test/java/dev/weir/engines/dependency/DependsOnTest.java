package dev.weir.engines.dependency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.Yaml;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependsOnTest {
  private static final List<KnownKind> CUSTOM =
      List.of(
          new KnownKind("cert-manager.io", "v1", "Certificate", true),
          new KnownKind("cert-manager.io", "v1beta1", "Certificate", true),
          new KnownKind("cert-manager.io", "v1", "ClusterIssuer", false),
          new KnownKind("serving.knative.dev", "v1", "Service", true),
          new KnownKind("s3.aws.upbound.io", "v1", "Bucket", false),
          new KnownKind("cluster.x-k8s.io", "v1", "Cluster", true),
          new KnownKind("postgresql.cnpg.io", "v1", "Cluster", true));

  private static String resolve(String entry, String namespace) {
    return DependsOn.parse(entry)
        .getFirst()
        .resolve(namespace, () -> CUSTOM)
        .map(id -> (id + " " + id.group()).strip())
        .orElse("unknown");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          HelmRelease/db                  | HelmRelease/own/db helm.toolkit.fluxcd.io
          Deployment/other/web            | Deployment/other/web apps
          Deployment.apps/web             | Deployment/own/web apps
          Secret/tls                      | Secret/own/tls
          Event/one                       | Event/own/one
          CustomResourceDefinition/a.b.io | CustomResourceDefinition/a.b.io apiextensions.k8s.io
          ClusterRole/system:Node         | ClusterRole/system:Node rbac.authorization.k8s.io
          Certificate/tls                 | Certificate/own/tls cert-manager.io
          ClusterIssuer/acme              | ClusterIssuer/acme cert-manager.io
          Service/web                     | Service/own/web
          Service.serving.knative.dev/web | Service/own/web serving.knative.dev
          Bucket/b                        | Bucket/own/b source.toolkit.fluxcd.io
          Bucket.s3.aws.upbound.io/b      | Bucket/b s3.aws.upbound.io
          Cluster.postgresql.cnpg.io/db   | Cluster/own/db postgresql.cnpg.io
          Widget/w                        | unknown
          Certificate.example.com/tls     | unknown
          """)
  void namesAnObject(String entry, String expected) {
    assertThat(resolve(entry, "own")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          db                       | "db" names no object; write Kind/name
          HelmRelease db           | "HelmRelease" names no object
          - HelmRelease/db         | "-" names no object
          Secret//a                | names no object
          apps/v1/Deployment/web   | names no object
          hr/db                    | write it as in a manifest
          apps/Deployment/web      | write it as in a manifest
          [Secret/a]               | write it as in a manifest
          Deployment.v1.apps/web   | has an API version
          Secret/Shop/a            | has no valid namespace
          Secret/cache-*           | no pattern
          Secret/..                | has no valid name
          Secret/a;Secret/b        | has no valid namespace
          ClusterIssuer/shop/acme  | write ClusterIssuer/acme
          Cluster/db               | write Cluster.cluster.x-k8s.io or Cluster.postgresql.cnpg.io
          """)
  void saysWhatToWriteInstead(String entry, String expected) {
    assertThatThrownBy(() -> resolve(entry, "own"))
        .hasMessageStartingWith("the annotation weir.dev/depends-on: ")
        .hasMessageContaining(expected);
  }

  @Test
  void anOwnerWithoutANamespaceMustNameOne() {
    assertThatThrownBy(() -> resolve("Secret/a", "")).hasMessageEndingWith("Secret/NAMESPACE/a");
  }

  @ParameterizedTest
  @CsvSource({
    "Deploymnet/a, Deployment",
    "Helmrelease/a, HelmRelease",
    "Deployment.app/a, Deployment.apps",
    "Certificate.certmanager.io/a, Certificate.cert-manager.io",
    "Certifcate.cert-manager.io/a, Certificate.cert-manager.io",
    "Issuer.cert-manager.io/a, ''",
    "Kafka/a, ''"
  })
  void suggestsAKindOnlyForANearMiss(String entry, String meant) {
    assertThat(DependsOn.parse(entry).getFirst().hintAmong(CUSTOM))
        .isEqualTo(meant.isEmpty() ? "" : " (did you mean \"" + meant + "\"?)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                  | Kustomization/x/a, HelmRelease/x/db, Secret/x/s
          kubeConfig: {secretRef: {name: k}}  | Kustomization/x/a, HelmRelease/x/db
          """)
  void followsOnlyWhatIsInTheOwnersOwnCluster(String spec, String expected) {
    JsonNode owner =
        Yaml.KUBECTL.first(
            """
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata:
              namespace: x
              annotations: {weir.dev/depends-on: "HelmRelease/db, typo, Secret/s, Kustomization/a"}
            spec: {dependsOn: [{name: a}], %s}
            """
                .formatted(spec),
            "test");

    assertThat(DependsOn.besideOwner(owner, List::of).stream().map(ObjectId::toString))
        .containsExactly(expected.split(", ", -1));
  }

  @Test
  void readsBackWhatItPrintsWhateverSeparatesTheEntries() {
    Random random = new Random(23);
    for (int round = 0; round < 2000; round++) {
      List<Dependency> entries =
          Stream.generate(() ->
                  new Dependency(
                      pick(random, "Secret", "HelmRelease", "S3", "V1"),
                      pick(random, "", "apps", "cert-manager.io", "velero.io"),
                      pick(random, "", "a", "flux-system"),
                      pick(random, "a", "0", "a.b-c", "system:x")))
              .limit(random.nextInt(6))
              .toList();
      String text =
          entries.stream()
              .map(entry -> entry + pick(random, ",", ", ", "\n", ",\r\n  ", " ", "\t", ",,"))
              .collect(Collectors.joining("", pick(random, "", "\n", " "), ""));

      assertThat(DependsOn.parse(text)).as(text).isEqualTo(entries.stream().distinct().toList());
    }
  }

  @Test
  void anyTextGivesEntriesThatAreSafeInAUrlOrOnePrintableLine() {
    Random random = new Random(23);
    int accepted = 0;
    for (int round = 0; round < 20_000; round++) {
      String text =
          Stream.generate(() ->
                  pick(
                      random,
                      "Secret/",
                      "Secret/",
                      "a",
                      "a",
                      "/",
                      ".",
                      "..",
                      ",",
                      "%2f",
                      "?",
                      "=",
                      "\u001b",
                      Character.toString(0x202e),
                      "é",
                      "\n",
                      "x".repeat(300)))
              .limit(1 + random.nextInt(5))
              .collect(Collectors.joining());
      try {
        for (Dependency entry : DependsOn.parse(text)) {
          assertThat(entry.namespace() + "/" + entry.name()).matches("[a-z]*/\\w[\\w.]*");
          accepted++;
        }
      } catch (WeirException e) {
        assertThat(e.getMessage()).matches("[ -~]{1,320}");
      }
    }
    assertThat(accepted).isGreaterThan(100);
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
