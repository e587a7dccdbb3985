package dev.weir.e2e.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Registry;
import java.util.List;
import java.util.Map;

/**
 * The layout of fluxcd/flux-benchmark. Each app has its own OCIRepository, all of one artifact, and
 * a Kustomization that names the app by substitution and applies it as a tenant.
 */
final class Tenants {
  private static final String TENANT =
      """
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: tenant}}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: tenant}
      rules: [{apiGroups: ["", apps, networking.k8s.io], resources: ["*"], verbs: ["*"]}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: tenant}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
      subjects: [{kind: ServiceAccount, name: tenant}]
      """;

  /** Once substituted, these have every field that {@link Fleet#verify} looks for. */
  private static final String MANIFESTS =
      """
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: ${APP}
        labels: {app: "${APP}", tier: web}
      ---
      apiVersion: v1
      kind: Service
      metadata:
        name: ${APP}
        labels: {app: "${APP}", tier: web}
      spec:
        selector: {app: "${APP}"}
        ports: [{name: http, port: 80, targetPort: http}]
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ${APP}
        labels: {app: "${APP}", tier: web}
      spec:
        replicas: ${REPLICAS:=1}
        selector:
          matchLabels: {app: "${APP}"}
        template:
          metadata:
            labels: {app: "${APP}"}
            annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080"}
          spec:
            serviceAccountName: ${APP}
            containers:
              - name: app
                image: registry.example.com/${APP}:1.0.0
                args: [serve, --listen=:8080, --cache=/cache, --log-format=json]
                env: [{name: INSTANCE, value: "${APP}"}]
                ports: [{name: http, containerPort: 8080}]
                livenessProbe:
                  httpGet: {path: /healthz, port: http}
                readinessProbe:
                  httpGet: {path: /readyz, port: http}
                resources:
                  requests: {cpu: "${CPU}", memory: 64Mi}
                volumeMounts: [{name: cache, mountPath: /cache}]
            volumes: [{name: cache, emptyDir: {}}]
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: ${APP}
        labels: {app: "${APP}", tier: web}
      spec:
        rules:
          - host: ${APP}.example.com
            http:
              paths:
                - path: /
                  pathType: Prefix
                  backend:
                    service: {name: "${APP}", port: {name: http}}
      """;

  private Tenants() {}

  /** For half as many apps as the user chose. */
  static void run(Arena arena) {
    Fleet fleet = arena.fleet().part(2);
    Registry registry = Registry.shared();
    String digest = registry.pushArtifact("bench/app:latest", Map.of("app.yaml", MANIFESTS));
    arena.startDeploymentController();
    arena.kube().apply(Fleet.NAMESPACE, TENANT);
    List<ObjectNode> declarations =
        fleet.names().stream()
            .map(app -> declarationOf(app, registry.url("bench/app")))
            .flatMap(yaml -> Json.documents(yaml).stream())
            .toList();
    arena.record(
        fleet.size() + " apps, each with its own OCIRepository",
        arena.measure(() -> {
          Bulk.apply(arena.kube(), declarations);
          Bulk.await(
              arena.kube(),
              "Kustomization",
              fleet.names(),
              state ->
                  LiveObject.has(state, "Ready", "True")
                      && state.at("/status/lastAppliedRevision").asText().equals("latest@" + digest)
                      && state.at("/status/inventory/entries").size() == 4);
        }));
    fleet.verify(arena.kube());
  }

  private static String declarationOf(String app, String url) {
    return """
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: OCIRepository
    metadata: {name: %1$s}
    spec: {interval: 1h, insecure: true, url: "%2$s", ref: {tag: latest}}
    ---
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: %1$s}
    spec:
      interval: 1h
      retryInterval: 2m
      timeout: 10m
      path: /
      prune: true
      wait: true
      sourceRef: {kind: OCIRepository, name: %1$s}
      serviceAccountName: tenant
      targetNamespace: %3$s
      postBuild:
        substitute: {APP: %1$s, REPLICAS: "0", CPU: 100m}
    """
        .formatted(app, url, Fleet.NAMESPACE);
  }
}
