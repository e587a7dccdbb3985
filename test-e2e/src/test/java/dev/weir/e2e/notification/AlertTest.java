package dev.weir.e2e.notification;

import static dev.weir.e2e.notification.Fixtures.alert;
import static dev.weir.e2e.notification.Fixtures.app;
import static dev.weir.e2e.notification.Fixtures.post;
import static dev.weir.e2e.notification.Fixtures.secret;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Daemon;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Site;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AlertTest {
  private static final String KUSTOMIZATIONS = "eventSources: [{kind: Kustomization, name: '*'}]";

  @AutoClose private final Sandbox box = new Sandbox();
  @AutoClose private final Inbox inbox = new Inbox();

  @Test
  void aFailingCommitFiresInAlertmanagerAndFailsItsStatusAndTheFixSucceeds() {
    String address = "127.0.0.1:" + Host.freePort();
    try (Daemon _ = alertmanager(address)) {
      String alerts = "http://" + address + "/api/v2/alerts";
      alert(
          box,
          "am",
          "type: alertmanager, address: '%s/'".formatted(alerts),
          "eventSeverity: error, summary: prod, eventMetadata: {cluster-name: one}, "
              + KUSTOMIZATIONS);
      secret(box, "forge", Map.of("token", "forge-token"));
      alert(
          box,
          "forge",
          "type: github, address: '%s/org/repo', secretRef: {name: forge}".formatted(inbox.url()),
          KUSTOMIZATIONS);

      String revision = box.push(app("["));
      String broken = box.repo().sha();
      box.kustomization("app", "path: ./");
      Inbox.Post failed = inbox.await("/state", "failure");
      assertThat(failed.path()).isEqualTo("/api/v3/repos/org/repo/statuses/" + broken);
      Wait.until(
          "the alert",
          () -> !Fixtures.get(alerts).isEmpty(),
          box.object("Alert", "am").events()::toString);
      JsonNode fired = Fixtures.get(alerts).get(0);
      assertThat(fired.at("/labels/alertname").asText()).isEqualTo("FluxKustomizationBuildfailed");
      assertThat(fired.at("/labels/revision").asText()).isEqualTo(revision);
      assertThat(fired.at("/labels/cluster_name").asText()).isEqualTo("one");
      assertThat(fired.at("/annotations/summary").asText()).isEqualTo("prod");
      assertThat(fired.at("/annotations/message").asText()).contains("cm.yaml");

      box.push(app("fixed"));
      Inbox.Post fixed = inbox.await("/state", "success");
      assertThat(fixed.path()).endsWith(box.repo().sha());
      String id = box.object("Provider", "forge").text("/metadata/uid").substring(0, 8);
      assertThat(fixed.body().path("context").asText()).isEqualTo("kustomization/app/" + id);
      assertThat(fixed.body().path("description").asText()).isEqualTo("reconciliation succeeded");
      assertThat(inbox.posts()).containsExactly(failed, fixed);
    }
  }

  @Test
  void aHeldCommitIsPendingThroughAHealAndSucceedsOnceItHasGone() {
    secret(box, "forge", Map.of("token", "forge-token"));
    alert(
        box,
        "forge",
        "type: github, address: '%s/org/repo', secretRef: {name: forge}".formatted(inbox.url()),
        KUSTOMIZATIONS);
    box.push(app("one"));
    LiveObject app = box.kustomization("app", "path: ./");
    inbox.await("/state", "success");
    LiveObject policy =
        box.apply(
            "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: gate}, spec: {owners: [{name: app}], approval: true}}");
    app.await("be selected", state -> state.path("status").toString().contains("/gate"));

    box.push(app("two"));
    String held = box.repo().sha();
    assertThat(inbox.await("/state", "pending").path()).endsWith(held);
    box.object("ConfigMap", "app").delete();
    box.object("ConfigMap", "app").awaitText("/data/k", "one");
    app.reconcile();
    Supplier<List<String>> states =
        () ->
            inbox.posts().stream()
                .filter(post -> post.path().endsWith(held))
                .map(post -> post.body().path("state").asText())
                .toList();
    assertThat(states.get()).containsExactly("pending");

    policy.delete();
    Wait.until("the success", () -> states.get().contains("success"), inbox.posts()::toString);
    assertThat(states.get()).containsExactly("pending", "success");
  }

  @Test
  void aFailurePagesAndCommentsAndTheFixResolvesThoughItWarns() {
    secret(box, "key", Map.of("token", "any-token"));
    String more = "address: '%s/org/repo', secretRef: {name: key}".formatted(inbox.url());
    alert(box, "pager", "type: pagerduty, channel: routing-key, " + more, KUSTOMIZATIONS);
    alert(box, "incident", "type: incident.io, " + more, KUSTOMIZATIONS);
    alert(box, "comment", "type: giteapullrequestcomment, " + more, KUSTOMIZATIONS);
    alert(box, "chat", "type: lark, " + more, "eventSeverity: error, " + KUSTOMIZATIONS);

    box.push(app("a"));
    LiveObject app = box.kustomization("app", "path: ./");
    app.awaitReady();
    app.patch(
        "metadata: {annotations: {event.toolkit.fluxcd.io/change_request: '7'}}\nspec: {path: ./later}");
    String uid = app.text("/metadata/uid");
    assertThat(inbox.await("/event_action", "trigger").body().path("dedup_key").asText())
        .isEqualTo(uid);
    assertThat(inbox.await("/status", "firing").authorization()).isEqualTo("Bearer any-token");
    String marker =
        "<!-- flux-pr-comment-key:%s/Kustomization/%s/app -->"
            .formatted(box.object("Provider", "comment").text("/metadata/uid"), box.namespace());
    Wait.until(
        "the comment",
        () ->
            texts("/body").stream()
                .anyMatch(body -> body.startsWith(marker) && body.contains("later")),
        inbox.posts()::toString);

    box.push(Map.of("later/kustomization.yaml", "{resources: [../cm.yaml], whatever: 1}"));
    Wait.until(
        "the warning in the chat, and both incidents to be resolved",
        () ->
            texts("/card/elements/0/text/content").toString().contains("whatever")
                && texts("/event_action").getLast().equals("resolve")
                && texts("/status").getLast().equals("resolved"),
        inbox.posts()::toString);
    assertThat(texts("/payload/custom_details/message"))
        .isNotEmpty()
        .noneMatch(text -> text.contains("whatever"));
  }

  /** What the posts that have a field say there, in their order. */
  private List<String> texts(String pointer) {
    return inbox.posts().stream()
        .map(post -> post.body().at(pointer).asText())
        .filter(text -> !text.isEmpty())
        .toList();
  }

  @Test
  void deliversPostedEventsOnceAndByTheLabelsOfTheLiveObject() {
    box.repo().commit(app("a"));
    box.gitRepository().patch("metadata: {labels: {team: a}}");
    alert(
        box,
        "hook",
        "type: generic, address: '%s'".formatted(inbox.url()),
        """
        inclusionList: ['^posted'], eventSources: [
          {kind: GitRepository, name: '*', matchLabels: {team: a}}, {kind: ImagePolicy, name: '*'}]
        """);
    String url = box.weir().url(WeirProcess.Listener.EVENTS);
    AtomicInteger count = new AtomicInteger();
    Wait.until(
        "the Alert to be known",
        () ->
            post(url, event("ImagePolicy", "any", "posted early " + count.incrementAndGet())) == 202
                && !inbox.posts().isEmpty());

    assertThat(post(url, event("GitRepository", "repo", "posted one"))).isEqualTo(202);
    assertThat(post(url, event("GitRepository", "repo", "posted one"))).isEqualTo(429);
    assertThat(post(url, event("GitRepository", "gone", "posted unlabelled"))).isEqualTo(202);
    assertThat(post(url, "{")).isEqualTo(400);
    assertThat(post(url, " ".repeat((3 << 20) + 1))).isEqualTo(413);
    assertThat(post(url, event("ImagePolicy", "any", "posted last"))).isEqualTo(202);
    inbox.await("/message", "posted last");
    assertThat(inbox.posts())
        .map(each -> each.body().path("message").asText())
        .filteredOn(message -> !message.contains("early"))
        .containsExactly("posted one", "posted last");
    assertThat(
            box.object("Alert", "hook")
                .awaitEvent("cannot read the labels")
                .path("reason")
                .asText())
        .isEqualTo("SourceFetchFailed");
  }

  @Test
  void aProviderThatHangsOrFailsHoldsUpNothingAndLeaksNothing() {
    Semaphore gate = new Semaphore(0);
    try (Site hanging = new Site(_ -> gate.acquireUninterruptibly());
        Site refusing = new Site(exchange -> Site.answer(exchange, 404, ""))) {
      alert(
          box,
          "hanging",
          "type: generic, timeout: 10m, address: '%s'".formatted(hanging.url()),
          KUSTOMIZATIONS);
      secret(box, "slack", Map.of("address", refusing.url() + "/services/hook-password"));
      LiveObject refused =
          alert(box, "refused", "type: slack, secretRef: {name: slack}", KUSTOMIZATIONS);
      LiveObject unknown =
          alert(
              box,
              "unknown",
              "type: azuredevops, address: '%s'".formatted(inbox.url()),
              KUSTOMIZATIONS);
      alert(box, "well", "type: generic, address: '%s'".formatted(inbox.url()), KUSTOMIZATIONS);
      box.object("Provider", "unknown").awaitEvent("cloud identity is not supported");

      box.push(app("a"));
      box.kustomization("app", "path: ./").awaitReady();
      inbox.await("/reason", "ReconciliationSucceeded");
      assertThat(unknown.awaitEvent("cloud identity is not supported").path("type").asText())
          .isEqualTo("Warning");
      assertThat(refused.awaitEvent("HTTP 404").path("reason").asText())
          .isEqualTo("NotificationDispatchFailed");
      assertThat(refused.events() + box.weir().log()).doesNotContain("hook-password");
      Wait.until("the request that hangs", () -> hanging.visits().size() == 1);
    } finally {
      gate.release(100);
    }
  }

  @Test
  void aGitHubAppFetchesAndSetsStatusesWithOneToken() {
    box.repo().commit(app("a"));
    String token =
        "{\"token\":\"app-token\",\"expires_at\":\"%s\"}"
            .formatted(Instant.now().plusSeconds(3600));
    try (Site api = new Site(exchange -> Site.answer(exchange, 201, token));
        Site git =
            new Site(
                Site.requiring(
                    Site.basic("x-access-token", "app-token"),
                    Site.forwardingTo(box.repo().url())))) {
      secret(
          box,
          "app",
          Map.of(
              "githubAppID",
              "7",
              "githubAppInstallationID",
              "42",
              "githubAppBaseURL",
              api.url(),
              // The form in which GitHub gives out keys.
              "githubAppPrivateKey",
              Command.run("openssl", "genrsa", "-traditional", "2048").ok()));
      alert(
          box,
          "forge",
          "type: github, address: '%s/org/repo', secretRef: {name: app}".formatted(inbox.url()),
          KUSTOMIZATIONS);
      LiveObject source =
          box.apply(
              """
              apiVersion: source.toolkit.fluxcd.io/v1
              kind: GitRepository
              metadata: {name: repo}
              spec: {interval: 1h, url: '%s/', ref: {branch: main}, secretRef: {name: app}}
              """
                  .formatted(git.url()));
      assertThat(source.awaitFailure("InvalidProviderConfiguration")).contains("'github'");
      source.patch("spec: {provider: github}");
      source.awaitReady();
      box.kustomization("app", "path: ./");
      assertThat(inbox.await("/state", "success").authorization()).isEqualTo("Bearer app-token");
      assertThat(api.visits())
          .map(Site.Visit::uri)
          .containsExactly("/app/installations/42/access_tokens");

      try (Site echoing =
          new Site(exchange ->
              Site.answer(exchange, 403, "app-token " + Site.authorization(exchange)))) {
        source.patch("spec: {url: '%s/'}".formatted(echoing.url()));
        assertThat(source.awaitFailure("GitOperationFailed") + box.list("Event") + box.weir().log())
            .doesNotContain("app-token", Site.basic("x-access-token", "app-token"), "PRIVATE KEY");
      }
    }
  }

  private String event(String kind, String name, String message) {
    return """
    {"involvedObject": {"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "%s", "namespace": "%s", "name": "%s"},
     "severity": "info", "message": "%s", "reason": "Test", "reportingController": "other"}
    """
        .formatted(kind, box.namespace(), name, message);
  }

  private static Daemon alertmanager(String address) {
    assumeTrue(
        Command.run("sh", "-c", "command -v prometheus-alertmanager").exit() == 0,
        "needs prometheus-alertmanager: run hack/install-system-packages as root");
    Path folder = Host.folder("alertmanager");
    Path config =
        Host.write(
            folder.resolve("config.yaml"), "{route: {receiver: none}, receivers: [{name: none}]}");
    Daemon daemon =
        new Daemon(
            List.of(
                "prometheus-alertmanager",
                "--config.file=" + config,
                "--storage.path=" + folder,
                "--web.listen-address=" + address,
                "--cluster.listen-address="),
            Map.of());
    daemon.awaitReady(() -> daemon.log().contains("Listening on"));
    return daemon;
  }
}
