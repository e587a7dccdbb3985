package dev.weir.engines.origin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.build.Builder;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.yaml.ParseCache;
import dev.weir.values.yaml.Yaml;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OriginsTest {
  private static final Map<String, String> FILES =
      Map.of(
          "base/kustomization.yaml",
          "resources: [all.yaml]",
          "base/all.yaml",
          """
          {apiVersion: v1, kind: ConfigMap, metadata: {name: "${app}-settings"}}
          ---
          {apiVersion: v1, kind: ConfigMap, metadata: {name: "cache-${zone}"}}
          ---
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec:
            template:
              spec:
                containers:
                - name: proxy
                  image: proxy:1
                - name: web
                  image: web:1
          """,
          "prod/replicas.yaml",
          """
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec:
            replicas: 3
          """,
          "prod/kustomization.yaml",
          """
          resources: [../base]
          images:
          - {name: web, newTag: "2"}
          patches:
          - path: replicas.yaml
          - target: {kind: Deployment}
            patch: |
              - op: add
                path: /spec/paused
                value: true
          """);

  private static final String KUSTOMIZATION =
      """
      metadata: {name: apps, namespace: flux-system}
      spec:
        interval: 1m
        prune: true
        sourceRef: {kind: GitRepository, name: apps}
        path: ./prod
        targetNamespace: shop
        postBuild: {substitute: {app: web}}
        patches:
        - target: {kind: Deployment}
          patch: "[{op: add, path: /spec/minReadySeconds, value: 1}]"
      """;

  @ParameterizedTest
  @CsvSource({
    "Deployment, web, '', base/all.yaml:5",
    "Deployment, web, spec.replicas, prod/replicas.yaml:5",
    "Deployment, web, spec.paused, prod/kustomization.yaml:10",
    "Deployment, web, spec.minReadySeconds, spec.patches[0] (patch):1",
    "Deployment, web, spec.template.spec.containers.0.image, base/all.yaml:13",
    "Deployment, web, spec.template.spec.containers.web.image, prod/kustomization.yaml:3",
    "Deployment, web, spec.template.spec.containers.web.absent, base/all.yaml:14",
    "Deployment, other, '', nowhere",
    "ConfigMap, web-settings, '', base/all.yaml:1",
    "ConfigMap, api-settings, '', nowhere",
    "ConfigMap, cache-west, '', base/all.yaml:3"
  })
  void findsTheLineThatSetAField(String kind, String name, String field, String place) {
    Origins origins =
        Origins.of(
            new Builder(ParseCache.none(Limits.DEFAULT), Remotes.REFUSED, true),
            MemoryTree.ofText(FILES),
            ApiJson.decode(Yaml.KUBECTL.first(KUSTOMIZATION, "ks"), Kustomization.class));
    ObjectId id = new ObjectId(kind.equals("Deployment") ? "apps" : "", kind, "shop", name);

    assertThat(
            origins
                .find(id, field.isEmpty() ? List.of() : List.of(field.split("\\.", -1)))
                .map(Location::toString)
                .orElse("nowhere"))
        .isEqualTo(place);
  }
}
