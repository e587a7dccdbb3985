package dev.weir.e2e.source;

import static dev.weir.e2e.harness.Host.io;
import static dev.weir.e2e.source.Fixtures.files;
import static dev.weir.e2e.source.Fixtures.git;
import static dev.weir.e2e.source.Fixtures.secret;
import static dev.weir.e2e.source.Fixtures.source;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Charts;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.ObjectStore;
import dev.weir.e2e.harness.Registry;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Site;
import dev.weir.e2e.harness.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Sources are suspended, their servers move on, and another Weir with an empty disk takes over. */
class SuspendedSourceTest {
  private static final String FAILED = "ArtifactRebuildFailed";

  @AutoClose final Sandbox box = new Sandbox();
  final GitRepo repo = box.repo();
  final Map<LiveObject, JsonNode> recorded = new LinkedHashMap<>();

  @BeforeEach
  void startTheFirstLeader() {
    box.startOwnWeir();
  }

  @Test
  void rebuildsWhatCameFromGitAtItsRecordedCommits() {
    GitRepo library = box.newRepo("library");
    library.commit("lib.txt", "1");
    repo.commit(
        Map.of(
            "app/cm.yaml", configMap("1"),
            "notes.md", "",
            "chart/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}",
            "chart/prod.yaml", "v: 1"));
    String first = repo.sha();
    LiveObject moving = box.gitRepository();
    LiveObject included = git(box, "library", library.url(), "");
    LiveObject plain = git(box, "plain", repo.url(), "ignore: '*.md'");
    LiveObject including =
        git(box, "including", repo.url(), "include: [{repository: {name: library}}]");
    LiveObject chart =
        chart("chart", "GitRepository", "repo", "chart: chart, valuesFiles: [chart/prod.yaml]");
    LiveObject generator =
        box.apply(
            """
            apiVersion: source.extensions.fluxcd.io/v1beta1
            kind: ArtifactGenerator
            metadata: {name: apps}
            spec:
              sources: [{alias: repo, kind: GitRepository, name: repo}]
              artifacts: [{name: app, copy: [{from: "@repo/app/**", to: "@artifact/"}]}]
            """);
    LiveObject consumer =
        box.kustomization("app", "{path: app, sourceRef: {kind: GitRepository, name: plain}}");
    List.of(consumer, chart, generator).forEach(LiveObject::awaitReady);
    suspend(plain, including);
    // With no new version, this commit is observed but not packaged.
    String second = box.push(Map.of("chart/prod.yaml", "v: 2"));
    chart.awaitText("/status/observedSourceArtifactRevision", second);
    suspend(chart);
    generator.patch("metadata: {annotations: {source.extensions.fluxcd.io/reconcile: disabled}}");
    generator.reconcile();
    remember(box.object("ExternalArtifact", "app"));

    box.push(Map.of("app/cm.yaml", configMap("2")));
    library.commit("lib.txt", "2");
    included.reconcile();
    plain.patch("spec: {ignore: app/}");
    changeLeader();

    recorded.keySet().forEach(this::awaitRebuilt);
    moving.reconcile();
    assertThat(files(moving)).containsEntry("app/cm.yaml", configMap("2"));
    box.object("ConfigMap", "app").delete();
    box.object("ConfigMap", "app").awaitText("/data/v", "1");
    assertThat(consumer.awaitReady().at("/status/lastAppliedRevision").asText()).endsWith(first);

    // A disk that is lost under a running Weir is the same to the source.
    io(() -> Files.move(box.weir().storage(), Host.folder("lost").resolve("storage")));
    plain.reconcile();
    awaitRebuilt(plain);
  }

  @Test
  void verifiesWhatItRebuildsAndSaysWhenACommitIsGone() {
    Path key = Host.folder("key").resolve("id");
    Path stranger = key.resolveSibling("stranger");
    List.of(key, stranger)
        .forEach(file ->
            Command.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", file.toString()).ok());
    trust(key);
    repo.commit("f", "1");
    Map.of(
            "gpg.format",
            "ssh",
            "user.signingKey",
            key.toString(),
            "user.name",
            "T",
            "user.email",
            "t@example.com")
        .forEach((name, value) -> repo.git("config", name, value).ok());
    repo.git("tag", "-s", "-m", "signed", "v1.0.0", "main").ok();
    LiveObject signed =
        source(
            box,
            "GitRepository",
            "signed",
            "url: '%s', ref: {semver: 1.x}, verify: {mode: Tag, secretRef: {name: keys}}"
                .formatted(repo.url()));
    GitRepo rewritten = box.newRepo("rewritten");
    rewritten.commit(
        Map.of("f", "1", "chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}"));
    String kept = rewritten.sha();
    String revision = rewritten.commit("f", "2");
    LiveObject gone = git(box, "gone", rewritten.url(), "");
    git(box, "following", rewritten.url(), "");
    LiveObject chart = chart("chart", "GitRepository", "following", "chart: chart");
    suspend(signed, gone, chart);

    repo.commit("f", "2");
    repo.git("tag", "-s", "-m", "signed", "v1.1.0", "main").ok();
    trust(stranger);
    rewritten.git("update-ref", "refs/heads/main", kept).ok();
    rewritten.git("gc", "--quiet", "--prune=now").ok();
    changeLeader();

    assertThat(signed.awaitFailure(FAILED)).contains("signature verification of tag");
    trust(key);
    signed.requestReconcile();
    awaitRebuilt(signed);
    signed.awaitCondition("SourceVerified", "True");

    awaitRebuilt(chart);
    assertThat(gone.awaitFailure(FAILED)).contains(revision, "not found", "Resume this source");
    assertThat(gone.text("/status/artifact/revision")).isEqualTo(revision);
    gone.patch("spec: {suspend: false}");
    assertThat(files(gone)).containsEntry("f", "1");
  }

  @Test
  void rebuildsChartsAndAnIndexOnlyWithTheirRecordedBytes() {
    Path web = Host.folder("charts");
    publish(web.resolve("still"), "app", "1.0.0", "");
    publish(web.resolve("busy"), "app", "1.0.0", "");
    publish(web.resolve("busy"), "mutable", "1.0.0", "");
    // As some buckets do, this labels every file as compressed for the transfer.
    try (Site site =
        new Site(exchange -> {
          exchange.getResponseHeaders().set("Content-Encoding", "gzip");
          Site.serving(web).handle(exchange);
        })) {
      LiveObject still = source(box, "HelmRepository", "still", "url: " + site.url() + "/still");
      LiveObject busy = source(box, "HelmRepository", "busy", "url: " + site.url() + "/busy");
      LiveObject live = source(box, "HelmRepository", "live", "url: " + site.url() + "/busy");
      LiveObject merged =
          chart("merged", "HelmRepository", "live", "chart: app, valuesFiles: [prod.yaml]");
      LiveObject mutable = chart("mutable", "HelmRepository", "live", "chart: mutable");
      LiveObject held = chart("held", "HelmRepository", "busy", "chart: app");
      remember(held);
      suspend(still, busy, merged, mutable);

      publish(web.resolve("busy"), "app", "1.1.0", "");
      publish(web.resolve("busy"), "mutable", "1.0.0", "changed: true");
      live.reconcile();
      changeLeader();

      List.of(still, merged, held).forEach(this::awaitRebuilt);
      assertThat(busy.awaitFailure(FAILED)).contains("has changed its index", "Resume");
      assertThat(mutable.awaitFailure(FAILED)).contains("does not have the recorded digest");
      busy.patch("spec: {suspend: false}");
      held.awaitText("/status/artifact/revision", "1.1.0");
    }
  }

  @Test
  void rebuildsFromARegistryAndABucket() {
    Registry registry = Registry.shared();
    String path = box.namespace();
    registry.pushArtifact(path + "/files:latest", Map.of("a.yaml", "1"));
    registry.pushChart(Charts.folder("app", "1.0.0", Map.of()), path);
    LiveObject files =
        source(box, "OCIRepository", "files", "url: " + registry.url(path + "/files"));
    source(box, "HelmRepository", "charts", "type: oci, url: " + registry.url(path));
    LiveObject chart = chart("chart", "HelmRepository", "charts", "chart: app");
    try (ObjectStore store = new ObjectStore()) {
      store.put(path, "still/a", "1");
      store.put(path, "busy/a", "1");
      secret(
          box,
          "keys",
          Map.of("accesskey", ObjectStore.ACCESS_KEY, "secretkey", ObjectStore.SECRET_KEY));
      String bucket =
          "bucketName: %s, endpoint: '%s', insecure: true, secretRef: {name: keys}, prefix: "
              .formatted(path, store.endpoint());
      LiveObject still = source(box, "Bucket", "still", bucket + "still/");
      LiveObject busy = source(box, "Bucket", "busy", bucket + "busy/");
      suspend(files, chart, still, busy);

      registry.pushArtifact(path + "/files:latest", Map.of("a.yaml", "2"));
      registry.pushChart(Charts.folder("app", "1.1.0", Map.of()), path);
      store.put(path, "busy/a", "2");
      changeLeader();

      List.of(files, chart, still).forEach(this::awaitRebuilt);
      assertThat(busy.awaitFailure(FAILED)).contains("have changed since", "Resume");
      store.put(path, "busy/a", "1");
      busy.requestReconcile();
      awaitRebuilt(busy);
    }
  }

  @Test
  void doesNotGoBackToWhatARestoredStatusNames() {
    repo.commit("f", "1");
    LiveObject source = git(box, "restored", repo.url(), "");
    ObjectNode backup = source.awaitReady().at("/status/artifact").deepCopy();
    backup.put("lastUpdateTime", "2020-01-01T00:00:00Z");
    repo.commit("f", "2");
    source.reconcile();
    suspend(source);

    box.weir().kill();
    source.patchStatus("artifact: " + backup);
    box.weir().restart();
    assertThat(source.awaitFailure(FAILED)).contains("a restore of etcd", "Resume this source");

    // Another leader has gone back to that revision on purpose, after this one's last fetch.
    backup.put("lastUpdateTime", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    recorded.put(source, backup);
    source.patchStatus("artifact: " + backup);
    source.requestReconcile();
    awaitRebuilt(source);
  }

  private void remember(LiveObject source) {
    recorded.put(source, source.awaitReady().at("/status/artifact"));
  }

  private void suspend(LiveObject... sources) {
    for (LiveObject source : sources) {
      remember(source);
      source.patch("spec: {suspend: true}");
    }
    List.of(sources).forEach(LiveObject::reconcile);
  }

  private void changeLeader() {
    box.startOwnWeir();
  }

  private void awaitRebuilt(LiveObject source) {
    WeirProcess weir = box.weir();
    JsonNode state =
        source.await(
            "be served by the new leader",
            now -> {
              JsonNode artifact = now.at("/status/artifact");
              String path = "/" + artifact.path("path").asText();
              return artifact
                      .path("url")
                      .asText()
                      .equals(weir.url(WeirProcess.Listener.STORAGE) + path)
                  && LiveObject.condition(now, "Ready").path("status").asText().equals("True")
                  && weir.get(WeirProcess.Listener.STORAGE, path).statusCode() == 200;
            });
    for (String field : List.of("revision", "digest", "metadata")) {
      assertThat(state.at("/status/artifact").path(field))
          .as("%s of %s", field, source)
          .isEqualTo(recorded.get(source).path(field));
    }
    assertThat(Fixtures.download(source)).isNotEmptyFile();
  }

  private LiveObject chart(String name, String kind, String source, String spec) {
    return source(
        box,
        "HelmChart",
        name,
        "sourceRef: {kind: %s, name: %s}, %s".formatted(kind, source, spec));
  }

  private void trust(Path key) {
    secret(box, "keys", Map.of("team.sshpub", io(() -> Files.readString(Path.of(key + ".pub")))));
  }

  private static void publish(Path folder, String name, String version, String values) {
    Charts.pack(
        Charts.folder(name, version, Map.of("values.yaml", values, "prod.yaml", "v: 1")), folder);
    Charts.helm("repo", "index", folder.toString()).ok();
  }

  private static String configMap(String value) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {v: '%s'}}"
        .formatted(value);
  }
}
