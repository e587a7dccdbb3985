package dev.weir.e2e.bench;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Kube;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The benchmark's apps. Each has a folder of its own, with four objects and no shared file. */
record Fleet(int size) {
  static final String NAMESPACE = "apps";
  static final String TAG = "1.0.0";
  static final String IMAGE = "/spec/template/spec/containers/0/image";
  static final Set<String> RESOURCES =
      Set.of("serviceaccounts", "services", "deployments", "ingresses");

  private static final Map<String, String> MANIFESTS =
      Map.of(
          "ServiceAccount",
          """
          apiVersion: v1
          kind: ServiceAccount
          metadata:
            name: APP
          """,
          "Service",
          """
          apiVersion: v1
          kind: Service
          metadata:
            name: APP
          spec:
            selector: {app: APP}
            ports: [{name: http, port: 80, targetPort: http}]
          """,
          "Deployment",
          """
          apiVersion: apps/v1
          kind: Deployment
          metadata:
            name: APP
          spec:
            replicas: 0
            selector:
              matchLabels: {app: APP}
            template:
              metadata:
                labels: {app: APP}
              spec:
                serviceAccountName: APP
                containers:
                  - name: app
                    image: registry.example.com/APP:1.0.0
                    ports: [{name: http, containerPort: 8080}]
                    readinessProbe:
                      httpGet: {path: /readyz, port: http}
                    resources:
                      requests: {cpu: 100m, memory: 64Mi}
          """,
          "Ingress",
          """
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata:
            name: APP
          spec:
            rules:
              - host: APP.example.com
                http:
                  paths:
                    - path: /
                      pathType: Prefix
                      backend:
                        service: {name: APP, port: {name: http}}
          """);

  /** Its comment makes each copy a different blob, so that no cache of parses helps. */
  private static final String KUSTOMIZATION_FILE =
      """
      namespace: %s
      resources: [ServiceAccount.yaml, Service.yaml, Deployment.yaml, Ingress.yaml]
      # APP
      """
          .formatted(NAMESPACE);

  Fleet times(int factor) {
    return new Fleet(size * factor);
  }

  /** The first half, third and so on. */
  Fleet part(int divisor) {
    return new Fleet(Math.ceilDiv(size, divisor));
  }

  List<String> names() {
    return IntStream.range(0, size).mapToObj("app-%05d"::formatted).toList();
  }

  /** The repository's files. */
  Map<String, String> files() {
    Map<String, String> files = new HashMap<>();
    for (String app : names()) {
      files.put(app + "/kustomization.yaml", KUSTOMIZATION_FILE.replace("APP", app));
      for (String kind : MANIFESTS.keySet()) {
        files.put(app + "/" + kind + ".yaml", manifest(kind, app, TAG));
      }
    }
    return files;
  }

  /** The one file that gives an app another version of its image. */
  static Map<String, String> withImage(String app, String tag) {
    return Map.of(app + "/Deployment.yaml", manifest("Deployment", app, tag));
  }

  /** An app as the templates of a chart, whose value {@code tag} is the image's version. */
  static Map<String, String> templates() {
    Map<String, String> files = new HashMap<>();
    for (String kind : MANIFESTS.keySet()) {
      files.put(
          "templates/" + kind + ".yaml",
          manifest(kind, "{{ .Release.Name }}", "{{ .Values.tag }}"));
    }
    return files;
  }

  /** The objects of every app. */
  List<ObjectNode> objects() {
    return names().stream()
        .flatMap(app -> MANIFESTS.keySet().stream().sorted().map(kind -> object(kind, app, TAG)))
        .toList();
  }

  /** A Flux Kustomization for each app, of the GitRepository {@code apps}. */
  List<ObjectNode> kustomizations(String interval, boolean healthChecks) {
    String yaml =
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: APP}
        spec: {interval: %s, wait: %s, timeout: 10m, prune: true, path: ./APP, sourceRef: {kind: GitRepository, name: apps}}
        """
            .formatted(interval, healthChecks);
    return names().stream()
        .map(app -> Json.documents(yaml.replace("APP", app)).getFirst())
        .toList();
  }

  /** Fails unless every object is in the cluster with every field of its manifest. */
  void verify(Kube kube) {
    verify(kube, _ -> TAG);
  }

  /** The same, where {@code tagOf} gives the version of each app's image. */
  void verify(Kube kube, UnaryOperator<String> tagOf) {
    verify(kube, NAMESPACE, tagOf);
  }

  void verify(Kube kube, String namespace, UnaryOperator<String> tagOf) {
    for (String kind : MANIFESTS.keySet()) {
      Map<String, JsonNode> live =
          kube.list(kind, namespace).stream()
              .collect(toMap(each -> each.at("/metadata/name").asText(), each -> each));
      for (String app : names()) {
        // The items of a list do not repeat their type.
        JsonNode wanted = object(kind, app, tagOf.apply(app)).remove(List.of("apiVersion", "kind"));
        if (!live.containsKey(app) || !Json.covers(live.get(app), wanted)) {
          throw new AssertionError(kind + "/" + app + " is not as in Git: " + live.get(app));
        }
      }
    }
  }

  static ObjectNode object(String kind, String app, String tag) {
    return Json.documents(manifest(kind, app, tag)).getFirst();
  }

  private static String manifest(String kind, String app, String tag) {
    return MANIFESTS.get(kind).replace("APP", app).replace(TAG, tag);
  }
}
