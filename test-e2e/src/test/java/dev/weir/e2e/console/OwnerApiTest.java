package dev.weir.e2e.console;

import static dev.weir.e2e.harness.Host.io;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.approving.Team;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Site;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirUi;
import dev.weir.e2e.stack.Platform;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The routes behind the page of one object, with no browser. */
class OwnerApiTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String KUSTOMIZATION = "Kustomization.kustomize.toolkit.fluxcd.io";
  private static final String RELEASE = "HelmRelease.helm.toolkit.fluxcd.io";

  @AutoClose private final Team team = new Team();
  private final Sandbox sandbox = team.sandbox;
  private final Shop shop = new Shop(sandbox);

  /** A {@code weir ui}, of which no answer may have a Secret's value. */
  private final class Api implements AutoCloseable {
    private final WeirUi ui;
    private final String key;

    Api(Path kubeconfig) {
      ui = new WeirUi(kubeconfig, "-n", sandbox.namespace());
      String token = "{\"token\": \"%s\"}".formatted(ui.link().replaceFirst(".*#token=", ""));
      key =
          Json.parse(
                  send(
                      request("/auth/token")
                          .header("Content-Type", "application/json")
                          .POST(HttpRequest.BodyPublishers.ofString(token))))
              .path("key")
              .asText();
    }

    JsonNode get(String route, String kind, String name, String... parameters) {
      String path =
          "/api/v1/%s?object=%s/%s/%s&%s"
              .formatted(route, kind, sandbox.namespace(), name, String.join("&", parameters));
      String answer = send(request(path).header("Authorization", "Bearer " + key));
      Shop.assertHasNoSecret(answer);
      return Json.parse(answer);
    }

    /** Repeats what leads to the cause, since a controller may still write its own status. */
    void awaitCause(String text, Runnable provoke) {
      StringBuilder answers = new StringBuilder();
      HttpRequest.Builder overview =
          request("/api/v1/overview").header("Authorization", "Bearer " + key);
      Wait.until(
          text,
          () -> {
            provoke.run();
            answers.append(send(overview));
            return answers.indexOf(text) >= 0 || answers.indexOf(Shop.PLANTED) >= 0;
          });
      Shop.assertHasNoSecret(answers.toString());
    }

    /** The value in force by each path, and "null" for one that is masked. */
    Map<String, String> valuesOf(String release) {
      return get("values", RELEASE, release)
          .required("values")
          .valueStream()
          .collect(
              Collectors.toMap(
                  value -> value.path("path").asText(),
                  value -> value.at("/settings/0/json").asText()));
    }

    private HttpRequest.Builder request(String path) {
      return HttpRequest.newBuilder(URI.create(ui.url() + path)).timeout(Wait.DEADLINE);
    }

    private String send(HttpRequest.Builder request) {
      return io(() -> HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString())).body();
    }

    @Override
    public void close() {
      ui.close();
    }
  }

  /** Of this namespace alone, since the overview of the cluster has other tests' Secrets in it. */
  private Path readerOfSecrets() {
    sandbox.kubectl("create", "role", "all", "--verb=get,list,watch", "--resource=*.*").ok();
    String account = "--serviceaccount=" + sandbox.namespace() + ":bob";
    sandbox.kubectl("create", "rolebinding", "all", "--role=all", account).ok();
    return team.person("bob", "view").kubeconfig();
  }

  @Test
  void masksWhatComesFromASecretAlsoAfterItHasChanged() {
    shop.release();
    sandbox.object("Kustomization", "app").patch("spec: {suspend: true}");
    sandbox.object("Secret", "variables").patch("stringData: {TOKEN: rotated}");

    try (Api api = new Api(team.admin.kubeconfig())) {
      assertThat(api.valuesOf("shop"))
          .isEqualTo(
              Map.of(
                  "api.key", "null",
                  "colour", "\"green\"",
                  "db.password", "null",
                  "db.***", "null",
                  "hosts.***", "null",
                  "prefix", "null",
                  "replicas", "3",
                  "token", "null",
                  "url", "null"));
      for (String route : List.of("why", "tree", "events")) {
        assertThat(api.get(route, RELEASE, "shop").has("notes")).isTrue();
        assertThat(api.get(route, "Secret", "login").has("notes")).isTrue();
      }

      sandbox.object("Secret", "private").patch("stringData: {values.yaml: 'a: *Zq7password'}");
      assertThat(api.get("values", RELEASE, "shop").path("notes").toString())
          .contains("cannot be read as values", "/app reads a Secret");

      sandbox.object("GitRepository", "repo").delete();
      sandbox.object("GitRepository", "repo").awaitGone();
      assertThat(api.valuesOf("shop"))
          .containsEntry("***", "null")
          .allSatisfy((_, value) -> assertThat(value).isEqualTo("null"));
    }
  }

  @Test
  void masksWhatAConditionOrAnEventQuotesAsUnderFlux() {
    shop.release();
    LiveObject release = sandbox.object("HelmRelease", "shop");
    team.app.patch("spec: {suspend: true}");
    release.patch("spec: {suspend: true}");
    String failure =
        """
        conditions:
          - type: Ready
            status: "False"
            reason: UpgradeFailed
            message: Zq7token, Zq7password and https://ann:Zq7url@example.com are refused
            lastTransitionTime: "2026-01-01T00:00:00Z"
        """;
    sandbox.apply(
        """
        {apiVersion: v1, kind: Secret, metadata: {name: chat}, stringData: {address: "https://example.com/Zq7hook"}}
        ---
        apiVersion: notification.toolkit.fluxcd.io/v1beta3
        kind: Provider
        metadata: {name: chat}
        spec: {type: slack, suspend: true, secretRef: {name: chat}}
        ---
        apiVersion: notification.toolkit.fluxcd.io/v1beta3
        kind: Alert
        metadata: {name: all}
        spec: {suspend: true, providerRef: {name: chat}, eventSources: [{kind: Bucket, name: none}]}
        ---
        apiVersion: v1
        kind: Event
        metadata: {name: lost}
        involvedObject: {kind: Alert, namespace: %s, name: all}
        message: Post "https://example.com/Zq7hook" failed
        """
            .formatted(sandbox.namespace()));

    try (Api api = new Api(readerOfSecrets())) {
      api.awaitCause(
          "last failed: ***, *** and https://***@example.com are refused",
          () -> release.patchStatus(failure));
      assertThat(api.get("events", "Alert.notification.toolkit.fluxcd.io", "all").toString())
          .contains("***");
    }
  }

  @Test
  void masksWhatWasDecryptedAndWhatAParentHasPassedOn() {
    String identity = Command.run("age-keygen").ok();
    sandbox
        .kubectl("create", "secret", "generic", "keys", "--from-literal=a.agekey=" + identity)
        .ok();
    String release =
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: %s}
        spec: {interval: 1h, suspend: true, chartRef: {kind: OCIRepository, name: none}, values: %s}
        """;
    String child =
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: child}
        spec:
          interval: 1h
          prune: true
          path: ./child
          targetNamespace: %s
          sourceRef: {kind: GitRepository, name: repo}
          postBuild: {substitute: {password: Zq7variable}}
          patches:
            - target: {kind: HelmRelease}
              patch: '[{op: add, path: /spec/values/patched, value: Zq7patch}]'
        """
            .formatted(sandbox.namespace());
    List<String> sops =
        List.of(
            "sops",
            "encrypt",
            "--age=" + identity.replaceAll("(?s).*public key: (\\S+).*", "$1"),
            "--encrypted-regex=^(password|patch)$",
            "--filename-override=a.yaml");
    UnaryOperator<String> encrypt = text -> Command.run(sops, Map.of(), text.getBytes(UTF_8)).ok();
    sandbox.push(
        Map.of(
            "app/a.yaml", encrypt.apply(release.formatted("a", "{user: ann, password: Zq7sops}")),
            "app/child.yaml", encrypt.apply(child),
            "child/b.yaml", release.formatted("b", "{user: bob, password: '${password}'}"),
            "plain/c.yaml", release.formatted("c", "{region: '${region}'}")));
    sandbox.kustomization(
        "app", "{path: ./app, decryption: {provider: sops, secretRef: {name: keys}}}");
    sandbox
        .kustomization("plain", "{path: ./plain, postBuild: {substitute: {region: north}}}")
        .awaitReady();
    Stream.of("a", "b", "c").forEach(name -> sandbox.object("HelmRelease", name).awaitExists());

    try (Api api = new Api(team.admin.kubeconfig())) {
      assertThat(api.valuesOf("a")).isEqualTo(Map.of("user", "\"ann\"", "password", "null"));
      assertThat(api.valuesOf("b"))
          .isEqualTo(Map.of("user", "\"bob\"", "password", "null", "***", "null"));
      assertThat(api.valuesOf("c")).isEqualTo(Map.of("region", "\"north\""));

      // What is in the cluster may stem from a spec that is gone.
      sandbox.object("Kustomization", "plain").patch("spec: {suspend: true}");
      assertThat(api.valuesOf("c")).isEqualTo(Map.of("region", "null"));
    }
  }

  @Test
  void masksAPodsSecretsAndShowsNoLogToSomebodyWhoMayNotReadThem() throws Exception {
    try (AutoCloseable _ = shop.crashingWeb();
        Api admin = new Api(readerOfSecrets())) {

      assertThat(admin.get("why", KUSTOMIZATION, "app").at("/log/lines").toString())
          .contains("with *** failed");
      assertThat(
              admin
                  .get("tree", "Deployment.apps", "web")
                  .at("/objects/0/children/0/state")
                  .asText())
          .isEqualTo("failing");
      assertThat(admin.get("events", "Pod", "web-1-a").at("/events/0/message").asText())
          .endsWith("to ***");
      assertThat(admin.get("log", "Pod", "web-1-a", "lines=2001").path("error").asText())
          .contains("from 1 to 2000");
      assertThat(admin.get("log", "Pod", "web-1-a", "container=x").path("error").asText())
          .contains("web, proxy");

      sandbox
          .object("Pod", "web-1-a")
          .patchStatus(
              """
              containerStatuses:
                - {name: web, image: "web:1", imageID: "", ready: false, restartCount: 5,
                   state: {waiting: {reason: CreateContainerConfigError, message: "bad value Zq7password"}}}
              """);
      // A workload that has changed is looked at again at once.
      String down =
          "conditions: [{type: Available, status: 'False', lastTransitionTime: '2026-01-01T00:00:00Z'}]";
      admin.awaitCause(
          "bad value ***", () -> sandbox.object("Deployment", "web").patchStatus(down));

      sandbox.kubectl("create", "role", "logs", "--verb=get", "--resource=pods,pods/log").ok();
      sandbox
          .kubectl(
              "create",
              "rolebinding",
              "logs",
              "--role=logs",
              "--serviceaccount=" + sandbox.namespace() + ":ann")
          .ok();
      try (Api tenant = new Api(team.person("ann", "view").kubeconfig())) {
        JsonNode log = tenant.get("log", "Pod", "web-1-a");
        assertThat(log.path("lines").isNull()).isTrue();
        assertThat(log.at("/notes/0").asText()).contains("Secrets could not be read");
      }
    }
  }

  @Test
  void readsManyObjectsInAFewRequestsAndBuildsTheirSourceOnce() {
    String objects =
        IntStream.range(0, 30)
            .mapToObj(n ->
                Team.configMap("c" + n, "1")
                    + "\n---\n{apiVersion: v1, kind: Service, metadata: {name: s%d}, spec: {clusterIP: None}}"
                        .formatted(n))
            .collect(Collectors.joining("\n---\n"));
    sandbox.push(Map.of("app/all.yaml", objects));
    sandbox.kustomization("app", "path: ./app").awaitReady();
    team.app.patch("spec: {suspend: true}");
    sandbox.object("ConfigMap", "c7").delete();
    LiveObject source = sandbox.object("GitRepository", "repo");
    source.patch("spec: {suspend: true}");
    URI artifact = URI.create(source.text("/status/artifact/url"));
    ControlPlane.User user = sandbox.plane().newUser();

    try (Site storage = new Site(Site.forwardingTo("http://" + artifact.getAuthority()));
        Api api = new Api(user.kubeconfig())) {
      source.patchStatus("artifact: {url: '%s'}".formatted(storage.url() + artifact.getPath()));
      api.get("why", KUSTOMIZATION, "app");
      api.get("tree", KUSTOMIZATION, "app");
      JsonNode tree = api.get("tree", KUSTOMIZATION, "app").path("objects");

      assertThat(tree).hasSize(60);
      assertThat(tree.at("/0/message").asText()).isEqualTo("it does not exist");
      assertThat(tree.at("/0/place").asText()).isEqualTo("app/all.yaml:29");
      assertThat(storage.visits()).hasSize(1);
      assertThat(user.requests())
          .filteredOn(request -> request.namespace().equals(sandbox.namespace()))
          .filteredOn(request -> request.resource().matches("configmaps|services"))
          .hasSizeBetween(3, 10);
    }
  }

  @Test
  void fetchesNoBaseOfACommitThatOnlyTheViewerNamesAndQuotesNoPatch() {
    try (Site site = new Site(exchange -> Site.answer(exchange, 200, Team.configMap("far", "1")))) {
      String remote = "resources: [%s/%s.yaml]";
      String plain = sandbox.push(Map.of("app/a.yaml", Team.configMap("a", "1")));
      String stranger =
          sandbox.push(Map.of("app/kustomization.yaml", remote.formatted(site.url(), "stranger")));
      String applied =
          sandbox.push(Map.of("app/kustomization.yaml", remote.formatted(site.url(), "own")));
      String present = sandbox.push(Map.of("app/kustomization.yaml", "resources: [a.yaml]"));
      sandbox.object("GitRepository", "repo").awaitText("/status/artifact/revision", present);
      sandbox.kustomization("app", "path: ./app").awaitReady();
      team.app.patch("spec: {suspend: true}");
      team.app.awaitText("/status/observedGeneration", "2");
      team.app.patchStatus("lastAppliedRevision: " + applied);

      try (Api api = new Api(team.admin.kubeconfig())) {
        assertThat(
                api.get("diff", KUSTOMIZATION, "app", "from=" + plain, "to=" + applied).toString())
            .contains("/far");
        assertThat(
                api.get("diff", KUSTOMIZATION, "app", "from=" + plain, "to=" + stranger).toString())
            .contains("only for a revision in the status");
        assertThat(site.visits()).hasSize(1);

        team.app.patch(
            "spec: {patches: [{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: Zq7}}'}]}");
        assertThat(api.get("tree", KUSTOMIZATION, "app").path("notes").toString())
            .contains("its patches or images do not apply");
      }
    }
  }

  @Test
  void showsTheObjectsOfARemoteOwnerAndOfAReleaseWithNoInventory() {
    shop.release();
    team.app.patch("spec: {suspend: true, kubeConfig: {secretRef: {name: other}}}");
    LiveObject release = sandbox.object("HelmRelease", "shop");
    release.patch("spec: {suspend: true}");
    release.patchStatus("inventory: null");

    try (Api api = new Api(team.admin.kubeconfig())) {
      JsonNode remote = api.get("tree", KUSTOMIZATION, "app");
      assertThat(remote.path("remote").asBoolean()).isTrue();
      assertThat(remote.findValuesAsText("state")).containsExactly("null", "null");
      assertThat(api.get("tree", RELEASE, "shop").findValuesAsText("object"))
          .containsExactly("Secret/" + sandbox.namespace() + "/login");
    }
  }

  @Test
  void showsTheObjectsOfAGeneratorAndOfAnInstanceWhoseKindIsNew() {
    Platform platform = new Platform(sandbox);
    try (Api api = new Api(team.admin.kubeconfig())) {
      platform.push(Platform.lab(Team.configMap("a", "1"), ""));
      sandbox
          .apply(
              """
              apiVersion: source.extensions.fluxcd.io/v1beta1
              kind: ArtifactGenerator
              metadata: {name: all}
              spec:
                sources: [{alias: repo, kind: GitRepository, name: repo}]
                artifacts: [{name: copy, copy: [{from: "@repo/**", to: "@artifact/"}]}]
              """)
          .awaitReady();
      assertThat(
              api.get("tree", "ArtifactGenerator.source.extensions.fluxcd.io", "all")
                  .findValuesAsText("object"))
          .containsExactly(
              "ExternalArtifact.source.toolkit.fluxcd.io/" + sandbox.namespace() + "/copy");

      platform.stack("lab", "").awaitReady();
      platform.instance("one", "").awaitReady();
      // The API server's list of kinds lags a new CRD by a moment.
      String kind = "Lab." + platform.group();
      Wait.until("the kind to be listed", () -> api.get("tree", kind, "one").has("objects"));
      assertThat(api.get("tree", kind, "one").findValuesAsText("state")).containsExactly("ready");
    }
  }

  @Test
  void masksTheValuesOfAReleaseWhoseParentChartIsGivenASecret() {
    sandbox.push(
        Map.of(
            "chart/Chart.yaml", "{apiVersion: v2, name: parent, version: 1.0.0}",
            "chart/templates/child.yaml",
                """
                apiVersion: helm.toolkit.fluxcd.io/v2
                kind: HelmRelease
                metadata: {name: {{ .Release.Name }}-child}
                spec:
                  interval: 1h
                  suspend: true
                  chartRef: {kind: OCIRepository, name: none}
                  values: {word: {{ .Values.word }} }
                """));
    String parent =
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: %s}
        spec:
          interval: 1h
          install: {disableWait: true}
          chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
          %s
        """;
    sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {values.yaml: 'word: Zq7word'}}");
    sandbox.apply(parent.formatted("open", "values: {word: hello}")).awaitReady();
    sandbox.apply(parent.formatted("closed", "valuesFrom: [{kind: Secret, name: s}]")).awaitReady();

    try (Api api = new Api(team.admin.kubeconfig())) {
      JsonNode open = api.get("values", RELEASE, "open-child").at("/values/0/settings/0");
      assertThat(open.path("json").asText()).isEqualTo("\"hello\"");
      assertThat(open.path("place").asText()).isEqualTo("parent/templates/child.yaml");
      assertThat(api.valuesOf("closed-child")).isEqualTo(Map.of("***", "null"));
    }
  }
}
