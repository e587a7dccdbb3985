package dev.weir.e2e.harness;

import static dev.weir.e2e.harness.Host.io;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A small client of the Kubernetes API that shares no code with Weir's. A kind is named as {@code
 * Deployment}, or as {@code apps/v1/Deployment} where several groups have it.
 */
public final class Kube {
  private static final String ACCEPT_DISCOVERY =
      "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

  private record Endpoint(String prefix, String plural, boolean namespaced) {}

  private final String url;
  private final Path certificate;
  private final String token;
  private final UnaryOperator<String> logs;
  private final HttpClient http;
  private final Map<String, Endpoint> endpoints = new ConcurrentHashMap<>();

  Kube(String url, Path certificate, String token, UnaryOperator<String> logs) {
    this.url = url;
    this.certificate = certificate;
    this.token = token;
    this.logs = logs;
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(Certificates.trusting(certificate))
            .build();
  }

  public String url() {
    return url;
  }

  /** The same cluster with another bearer token. */
  public Kube as(String otherToken) {
    return new Kube(url, certificate, otherToken, logs);
  }

  /** Sends another client's request on as this user, and gives the answer as it arrives. */
  public HttpResponse<InputStream> forward(
      String method, String path, Map<String, String> headers, byte[] body) {
    HttpRequest.Builder request = request(path).method(method, BodyPublishers.ofByteArray(body));
    headers.forEach(request::setHeader);
    return io(() -> http.send(request.build(), BodyHandlers.ofInputStream()));
  }

  /** A handle on an object that need not exist. Cluster-scoped kinds ignore the namespace. */
  public LiveObject object(String kind, String namespace, String name) {
    return new LiveObject(this, kind, namespace, name);
  }

  /** The objects of a kind in a namespace, or in all if it is empty. */
  public List<JsonNode> list(String kind, String namespace) {
    return call("GET", path(kind, namespace), "").path("items").valueStream().toList();
  }

  /** Each object as it is now, then as it changes, until the server ends the watch. Close it. */
  public Stream<JsonNode> watch(String kind, String namespace, Duration atMost, String moreQuery) {
    return events(kind, namespace, atMost, moreQuery).map(event -> event.path("object"));
  }

  /** The same as whole events, each with its {@code type} and {@code object}. */
  public Stream<JsonNode> events(String kind, String namespace, Duration atMost, String moreQuery) {
    HttpRequest request =
        request(
                path(kind, namespace)
                    + "?watch=true&timeoutSeconds="
                    + atMost.toSeconds()
                    + moreQuery)
            .build();
    return io(() -> http.send(request, BodyHandlers.ofLines())).body().map(Json::parse);
  }

  /** Applies YAML documents, in {@code namespace} unless they name one, and gives the last. */
  public LiveObject apply(String namespace, String yaml) {
    return Json.documents(yaml).stream().map(each -> apply(namespace, each)).toList().getLast();
  }

  /** A forced server-side apply as the field manager {@code e2e}. */
  public LiveObject apply(String namespace, ObjectNode body) {
    LiveObject object =
        object(
            body.path("apiVersion").asText() + "/" + body.path("kind").asText(),
            body.at("/metadata/namespace").asText(namespace),
            body.at("/metadata/name").asText());
    String path = object.path() + "?fieldManager=e2e&force=true";
    checked(send("PATCH", path, "application/apply-patch+yaml", body.toString()));
    return object;
  }

  public LiveObject createNamespace(String name) {
    return apply("", "{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(name));
  }

  /** Any JSON request that must succeed; a PATCH is a merge patch. */
  public JsonNode call(String method, String path, String json) {
    String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
    return Json.parse(checked(send(method, path, type, json)));
  }

  /** Any request, whatever its answer. */
  public HttpResponse<String> send(String method, String path, String contentType, String body) {
    return send(
        request(path)
            .header("Content-Type", contentType)
            .method(method, BodyPublishers.ofString(body)));
  }

  /** The path of a kind's collection. Waits for a kind whose CRD was only just created. */
  public String path(String kind, String namespace) {
    if (!endpoints.containsKey(kind)) {
      Wait.until("the API server to serve " + kind, () -> discover(kind));
    }
    Endpoint endpoint = endpoints.get(kind);
    String scope = endpoint.namespaced() && !namespace.isEmpty() ? "/namespaces/" + namespace : "";
    return endpoint.prefix() + scope + "/" + endpoint.plural();
  }

  /** Applies the CRDs of a checkout of Weir, and waits until they are served. */
  public void installCrds(Path checkout) {
    Path crds = checkout.resolve("config/crd");
    Stream<String> files =
        Json.yaml(io(() -> Files.readString(crds.resolve("kustomization.yaml"))))
            .path("resources")
            .valueStream()
            .map(name -> io(() -> Files.readString(crds.resolve(name.asText()))));
    for (LiveObject object : files.map(yaml -> apply("", yaml)).toList()) {
      if (object.kind().endsWith("/CustomResourceDefinition")) {
        object.awaitCondition("Established", "True");
      }
    }
  }

  /** The API server takes up to a second to put a new admission policy in force. */
  public void awaitApprovalsChecked() {
    String forged =
        """
        {"apiVersion": "weir.dev/v1alpha1", "kind": "Approval", "metadata": {"name": "probe"},
         "spec": {"approver": "nobody", "token": "a", "owner": {"apiVersion": "a", "kind": "a", "name": "a"}}}
        """;
    String path = path("Approval", "default") + "?dryRun=All";
    Wait.until(
        "Approvals to be checked",
        () -> send("POST", path, "application/json", forged).body().contains("spec.approver must"));
  }

  String logsAbout(String namespace) {
    return logs.apply(namespace);
  }

  static String checked(HttpResponse<String> response) {
    if (response.statusCode() >= 300) {
      throw new AssertionError(response + ": " + response.body());
    }
    return response.body();
  }

  private boolean discover(String kind) {
    for (String root : List.of("/api", "/apis")) {
      JsonNode groups = Json.parse(checked(send(request(root).header("Accept", ACCEPT_DISCOVERY))));
      for (JsonNode group : groups.path("items")) {
        String name = group.at("/metadata/name").asText();
        for (JsonNode version : group.path("versions")) {
          String apiVersion = (name.isEmpty() ? "" : name + "/") + version.path("version").asText();
          version.path("resources").forEach(resource -> learn(root, apiVersion, resource));
        }
      }
    }
    return endpoints.containsKey(kind);
  }

  private void learn(String root, String apiVersion, JsonNode resource) {
    String kind = resource.at("/responseKind/kind").asText();
    Endpoint endpoint =
        new Endpoint(
            root + "/" + apiVersion,
            resource.path("resource").asText(),
            resource.path("scope").asText().equals("Namespaced"));
    endpoints.putIfAbsent(kind, endpoint);
    endpoints.put(apiVersion + "/" + kind, endpoint);
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url + path))
        .timeout(Wait.DEADLINE)
        .header("Authorization", "Bearer " + token);
  }

  private HttpResponse<String> send(HttpRequest.Builder request) {
    return io(() -> http.send(request.build(), BodyHandlers.ofString()));
  }
}
