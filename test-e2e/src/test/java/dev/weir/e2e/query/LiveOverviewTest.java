package dev.weir.e2e.query;

import static dev.weir.e2e.harness.Host.io;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Forwarder;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirUi;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The API behind the console's overview, as its pages use it. */
class LiveOverviewTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  @AutoClose private final HttpClient http = HttpClient.newHttpClient();
  @AutoClose private final Forwarder forwarder = new Forwarder(sandbox.plane());
  private final String namespace = sandbox.namespace();

  /** Does what a page does: it signs in, and keeps the states of the sandbox's objects current. */
  private final class Reader {
    private final String url;
    private final String key;
    private final Map<String, String> states = new TreeMap<>();
    private JsonNode last = Json.parse("{}");
    private int wholeAnswers;

    Reader(WeirUi ui) {
      url = ui.url();
      String token = "{\"token\": \"%s\"}".formatted(ui.link().replaceFirst(".*#token=", ""));
      key =
          Json.parse(
                  send(HttpRequest.newBuilder(URI.create(url + "/auth/token"))
                          .header("Content-Type", "application/json")
                          .POST(HttpRequest.BodyPublishers.ofString(token)))
                      .body())
              .path("key")
              .asText();
    }

    HttpResponse<String> get(String after) {
      return send(
          HttpRequest.newBuilder(URI.create(url + "/api/v1/overview?after=" + after))
              .header("Authorization", "Bearer " + key));
    }

    private void poll() {
      HttpResponse<String> response = get(last.path("version").asText(""));
      assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
      last = Json.parse(response.body());
      wholeAnswers += last.path("whole").asBoolean() ? 1 : 0;
      last.path("removed").forEach(id -> states.remove(nameOf(id)));
      last.path("objects")
          .forEach(node -> states.put(nameOf(node.path("object")), node.path("state").asText()));
      states.keySet().removeIf(name -> name.contains("/"));
    }

    private String nameOf(JsonNode id) {
      return id.asText().replaceFirst("\\..*/" + namespace + "/", " ");
    }

    void awaitStates(Map<String, String> expected) {
      Wait.until(
          "the states " + expected,
          () -> {
            poll();
            return states.equals(expected);
          },
          states::toString);
    }

    void awaitNote(String text) {
      Wait.until(
          "the note " + text,
          () -> {
            poll();
            return last.path("notes").toString().contains(text);
          },
          () -> last.path("notes").toString());
    }
  }

  private HttpResponse<String> send(HttpRequest.Builder request) {
    return io(() -> http.send(request.build(), HttpResponse.BodyHandlers.ofString()));
  }

  /** By kind, since other tests add and remove the kinds of Stacks. */
  private static Map<String, Long> fluxWatchesOf(ControlPlane.User user) {
    return user.requests().stream()
        .filter(request -> request.isWatch() && request.code() == 200)
        .filter(request -> request.uri().matches("/apis/(\\w+\\.toolkit\\.fluxcd\\.io|apps)/.*"))
        .collect(Collectors.groupingBy(ApiRequest::resource, Collectors.counting()));
  }

  @Test
  void allReadersFollowTheClusterThroughOneWatchForEachKind() {
    sandbox.push(Map.of("app/a.yaml", Operator.configMap("a", "1")));
    LiveObject app = sandbox.kustomization("app", "path: ./app");
    app.awaitReady();
    ControlPlane.User user = sandbox.plane().newUser();
    try (WeirUi ui = new WeirUi(fileOf(forwarder.kubeconfigOf(user)))) {
      Reader first = new Reader(ui);
      String source = "GitRepository repo";
      first.awaitStates(Map.of(source, "ready", "Kustomization app", "ready"));
      Reader second = new Reader(ui);

      app.patch("spec: {path: ./absent, prune: false}");
      app.awaitFailure("ArtifactFailed");
      sandbox.kustomization("next", "{path: ./app, dependsOn: [{name: app}]}");
      for (Reader reader : List.of(first, second)) {
        reader.awaitStates(
            Map.of(
                source, "ready", "Kustomization app", "failing", "Kustomization next", "waiting"));
      }
      assertThat(new Operator(sandbox).weir("status").out())
          .contains("3 objects: 1 failing, 1 waiting, 1 ready.");
      // A busy API server may end a watch early, but not those of the kinds that few tests write.
      assertThat(fluxWatchesOf(user)).containsKey("kustomizations").containsEntry("buckets", 1L);

      sandbox.object("Kustomization", "next").delete();
      first.awaitStates(Map.of(source, "ready", "Kustomization app", "failing"));
      assertThat(first.wholeAnswers).isEqualTo(1);
      assertThat(Json.parse(first.get("unknown-1").body()).path("whole").asBoolean()).isTrue();

      forwarder.dropConnections();
      app.patch("spec: {path: ./app}");
      first.awaitStates(Map.of(source, "ready", "Kustomization app", "ready"));
      forwarder.close();
      first.awaitNote("This may be out of date");
      assertThat(first.last.path("stale").asBoolean()).isTrue();
      assertThat(first.states).containsEntry("Kustomization app", "ready");
    }
  }

  private static Path fileOf(String kubeconfig) {
    return Host.write(Host.folder("kubeconfig").resolve("config"), kubeconfig);
  }

  @Test
  void aTenantSeesTheirNamespaceAndACauseThatOnlyAPodShows() {
    Operator operator = new Operator(sandbox);
    sandbox.push(Map.of("web/web.yaml", Operator.WEB));
    sandbox.kustomization("web", "path: ./web").awaitReady();
    operator.reportWeb(0, "ReplicaSetUpdated");
    LiveObject pod = operator.startUnreadyPod();
    sandbox.kubectl("create", "serviceaccount", "tenant").ok();
    sandbox
        .kubectl(
            "create",
            "rolebinding",
            "tenant",
            "--clusterrole=cluster-admin",
            "--serviceaccount=" + namespace + ":tenant")
        .ok();
    String token = sandbox.kubectl("create", "token", "tenant").ok().strip();
    try (WeirUi ui = new WeirUi(sandbox.plane().kubeconfigFor(token), "-n", namespace)) {
      Reader reader = new Reader(ui);
      reader.awaitStates(Map.of("GitRepository repo", "ready", "Kustomization web", "progressing"));
      assertThat(Json.parse(reader.get("").body()).path("objects")).hasSize(2);
      assertThat(reader.last.path("notes").toString()).contains("only in " + namespace);

      operator.reportRunning(pod, Instant.now().minusSeconds(7200));

      reader.awaitStates(Map.of("GitRepository repo", "ready", "Kustomization web", "degraded"));
      assertThat(reader.last.path("causes").toString()).contains("readiness probe");
    }
  }

  @Test
  void somebodyWithNoRightsIsToldWhatToDo() {
    sandbox.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: nobody}}");
    String token = sandbox.kubectl("create", "token", "nobody").ok().strip();
    try (WeirUi ui = new WeirUi(sandbox.plane().kubeconfigFor(token), "-n", namespace)) {
      HttpResponse<String> response = new Reader(ui).get("");

      assertThat(response.statusCode()).isEqualTo(403);
      assertThat(response.body()).contains("name yours with -n");
    }
  }
}
