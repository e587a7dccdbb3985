package dev.weir.e2e.faults;

import static dev.weir.e2e.faults.Repository.kindOf;
import static dev.weir.e2e.faults.Repository.nameOf;

import dev.weir.e2e.faults.Repository.Content;
import dev.weir.e2e.faults.Repository.Owner;
import dev.weir.e2e.faults.Repository.OwnerType;
import dev.weir.e2e.harness.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes a {@link Repository} as files: a folder for each Kustomization, chart and package. */
record RepositoryFiles(Repository repository, String namespace) {
  /** The annotation that has a claim's value, as {@code data.key} has a ConfigMap's. */
  static final String CLAIM_VALUE = "value";

  private static final String SOURCE = "sourceRef: {kind: GitRepository, name: repo}";
  private static final String VALUES_TEMPLATE =
      """
      {{ if .Values.broken }}{{ fail "broken" }}{{ end }}
      {{ range .Values.objects }}
      ---
      {{ toYaml . }}
      {{ end }}
      """;

  Map<String, String> all() {
    Map<String, String> files = new TreeMap<>();
    files.put("root/all.yaml", documentsOf(Repository.ROOT));
    addChart(files, "from-values", VALUES_TEMPLATE);
    repository
        .owners()
        .forEach((id, owner) -> {
          if (owner.type() == OwnerType.KUSTOMIZATION) {
            files.put(nameOf(id) + "/all.yaml", documentsOf(id));
            if (isBroken(id)) {
              files.put(nameOf(id) + "/broken.yaml", "{not yaml");
            }
          } else if (owner.type() == OwnerType.CHART) {
            addChart(
                files, nameOf(id), documentsOf(id) + (isBroken(id) ? "{{ fail \"broken\" }}" : ""));
          }
        });
    Repository.INSTANCE_KINDS.forEach(kind -> addPackage(files, kind));
    return files;
  }

  String group() {
    return namespace + ".example.com";
  }

  String kustomization(String name) {
    return """
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: %1$s, namespace: %2$s, %3$s}
    spec: {interval: 1h, prune: true, path: ./%1$s, targetNamespace: %2$s, %4$s, %5$s}
    """
        .formatted(name, namespace, shard(), SOURCE, stampOf("Kustomization/" + name));
  }

  private static void addChart(Map<String, String> files, String name, String template) {
    files.put(name + "/Chart.yaml", "{apiVersion: v2, name: %s, version: 1.0.0}".formatted(name));
    files.put(name + "/templates/all.yaml", template);
  }

  private void addPackage(Map<String, String> files, String kind) {
    String id = kind + "/" + Repository.INSTANCE;
    files.put(
        kind + "/.registry/behavior.yaml",
        "crd: {apiVersion: %s/v1, kind: %s}".formatted(group(), kind));
    files.put(
        kind + "/kustomization.yaml",
        isBroken(id) ? "resources: [all.yaml, missing.yaml]" : "resources: [all.yaml]");
    files.put(
        kind + "/all.yaml",
        documentsOf(id).replace("name: " + Repository.INSTANCE + "-", "name: "));
  }

  private String documentsOf(String owner) {
    return String.join("---\n", manifestsOf(owner));
  }

  private List<String> manifestsOf(String owner) {
    return repository.inventoryOf(owner).stream().map(this::manifestOf).toList();
  }

  String manifestOf(String id) {
    Owner owner = repository.owners().get(id);
    if (owner == null) {
      return object(id, repository.objects().get(id));
    }
    return switch (owner.type()) {
      case KUSTOMIZATION -> kustomization(nameOf(id));
      case CHART -> release(id, owner, nameOf(id), "Revision", "");
      case VALUES ->
          release(
              id,
              owner,
              "from-values",
              "ChartVersion",
              "values: {broken: %s, objects: %s}"
                  .formatted(isBroken(id), manifestsOf(id).stream().map(String::strip).toList()));
      case INSTANCE ->
          "{apiVersion: %s/v1, kind: %s, metadata: {name: %s}, spec: {}}\n"
              .formatted(group(), kindOf(id), nameOf(id));
    };
  }

  /** A release that a restart cuts short is tried again, with no remediation that would delete. */
  private String release(String id, Owner owner, String chart, String strategy, String values) {
    return """
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: %1$s, %2$s}
    spec:
      interval: 1h
      releaseName: %3$s
      chart:
        metadata: {%2$s}
        spec: {chart: ./%4$s, reconcileStrategy: %5$s, %6$s}
      driftDetection: {mode: enabled}
      install: {disableWait: true, strategy: {name: RetryOnFailure, retryInterval: 2s}}
      upgrade: {disableWait: true, strategy: {name: RetryOnFailure, retryInterval: 2s}}
      rollback: {disableWait: true}
      uninstall: {disableWait: true}
      %7$s
      %8$s
    """
        .formatted(
            nameOf(id), shard(), owner.releaseName(), chart, strategy, SOURCE, values, stampOf(id));
  }

  private static String object(String id, Content content) {
    String keep = "kustomize.toolkit.fluxcd.io/prune: disabled, helm.sh/resource-policy: keep";
    if (Repository.isClaim(id)) {
      return """
      {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s, annotations: {%s: '%s'%s}}, \
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
      """
          .formatted(nameOf(id), CLAIM_VALUE, content.value(), content.kept() ? ", " + keep : "");
    }
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s%s}, data: {key: '%s'}}\n"
        .formatted(
            nameOf(id), content.kept() ? ", annotations: {" + keep + "}" : "", content.value());
  }

  private String stampOf(String owner) {
    String stamp = repository.stamps().get(owner);
    return stamp == null ? "" : "commonMetadata: {annotations: {stamp: %s}}".formatted(stamp);
  }

  private boolean isBroken(String id) {
    return repository.broken().contains(id);
  }

  private String shard() {
    return "labels: {%s: %s}".formatted(Sandbox.SHARD_LABEL, namespace);
  }
}
