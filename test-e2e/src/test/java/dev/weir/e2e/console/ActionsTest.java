package dev.weir.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.weir.e2e.approving.Team;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ActionsTest extends BrowserTest {
  private static final String ANNOTATIONS = "/metadata/annotations/weir.dev~1";
  private static final String CLAIM =
      "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";

  private final LiveObject app = team.app;
  private final LiveObject value = sandbox.object("ConfigMap", "a");
  private final String id = idOf("Kustomization", "app");

  @Test
  void reconcilesAndSuspendsAsTheFluxCommandDoes() {
    sandbox.push(
        Map.of(
            "app/a.yaml",
            Team.configMap("a", "1"),
            "root/app.yaml",
            """
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {name: app}
            spec: {interval: 1h, prune: true, suspend: false, path: ./app, targetNamespace: %s, sourceRef: {kind: GitRepository, name: repo}}
            """
                .formatted(namespace)));
    LiveObject root = sandbox.kustomization("root", "path: ./root");
    value.awaitText("/data/value", "1");
    Tab tab = admin().open(pageOf("Kustomization", "app"));

    sandbox.repo().commit(Map.of("app/a.yaml", Team.configMap("a", "2")));
    open(tab, "Reconcile", "ahead of its interval", "GitRepository/" + namespace + "/repo");
    dialog(tab).getByLabel("Fetch its source first").check();
    // The URL is what the console logs beside the user's name.
    assertThat(
            tab.page
                .waitForRequest(
                    request -> request.url().contains("/act?"),
                    () -> confirm(tab, "Reconcile", "/repo "))
                .url())
        .endsWith(namespace + "%2Fapp&action=reconcile");
    value.awaitText("/data/value", "2");

    open(tab, "Suspend", "sets spec.suspend: false", "lets your suspension stand");
    confirm(tab, "Suspend", "is suspended");
    root.reconcile();
    root.awaitCondition("Overridden", "True");
    assertThat(app.text("/spec/suspend")).isEqualTo("true");
    LiveObject twin = sandbox.kustomization("twin", "path: ./app\ndependsOn: [{name: none}]");
    sandbox.flux("suspend", "kustomization", "twin").ok();
    assertThat(settersOfSuspend(app)).isNotEmpty().isEqualTo(settersOfSuspend(twin));

    String third = team.push("3");
    open(tab, "Unsuspend", shortHashOf(third), "is waiting to be applied");
    String fourth = team.push("4");
    showNewPlan(tab, "Unsuspend");
    assertThat(app.text("/spec/suspend")).isEqualTo("true");
    assertThat(dialog(tab)).containsText(shortHashOf(fourth));
    confirm(tab, "Unsuspend", "no longer suspended");
    value.awaitText("/data/value", "4");
  }

  @Test
  void approvesOnlyThePlanThatWasShown() {
    sandbox.push(Map.of("app/b.yaml", Team.configMap("b", "1"), "app/claim.yaml", CLAIM));
    team.deploy("1");
    LiveObject claim = sandbox.object("PersistentVolumeClaim", "data");
    claim.patchStatus("phase: Bound");
    team.gate("approval: true, " + Team.FREEZE);
    team.push("first");
    Tab tab = admin().open(pageOf("Kustomization", "app") + "?tab=changes");
    tab.shows("Review what waits");
    assertThat(tab.find(AriaRole.REGION, "Cause")).not().containsText("weir approve");
    open(
        tab,
        "Approve change of Kustomization/" + namespace + "/app",
        "a change of 1 object",
        "first",
        "stocktaking");

    String revision =
        sandbox.push(
            Map.of("app/a.yaml", Team.configMap("a", "second")), "app/b.yaml", "app/claim.yaml");
    sandbox.object("Hold", "change-kustomization-app").awaitText("/spec/change/revision", revision);
    // The page behind the dialog moves on, and the dialog does not.
    tab.shows("second");
    assertThat(dialog(tab)).not().containsText("second");
    showNewPlan(tab, "Approve");
    assertThat(sandbox.list("Approval")).isEmpty();
    assertThat(dialog(tab)).containsText("second");
    dialog(tab).getByLabel("Override the window").check();
    dialog(tab).getByLabel("Reason").fill("INC-42");
    dialog(tab).getByLabel("Reason").press("Enter");
    tab.checkAccessibility("action-approve");
    assertThat(sandbox.list("Approval")).isEmpty();
    confirm(tab, "Approve and delete 2 objects", "is approved as");
    value.awaitText("/data/value", "second");
    sandbox.object("ConfigMap", "b").awaitGone();
    app.awaitEvent("INC-42");

    open(tab, "Approve prune", "data would be lost", "PersistentVolumeClaim");
    assertThat(claim.text("/metadata/deletionTimestamp")).isEmpty();
    confirm(tab, "Approve and delete 1 object", "Approved");
    claim.await("be deleted", state -> state.path("metadata").has("deletionTimestamp"));
  }

  @Test
  void rollsBackAndResumesAndLeavesNoRequestBehind() {
    String first = team.deploy("1");
    app.awaitText(
        "/status/lastAppliedRevision",
        sandbox.push(Map.of("app/b.yaml", Team.configMap("b", "1"))));
    team.deploy("2");
    team.gate("approval: true");
    LiveObject added = sandbox.object("ConfigMap", "b");
    Tab tab = admin().open(pageOf("Kustomization", "app"));

    open(tab, "Roll back", "a rollback of 1 object", "which this gives in your name");
    assertThat(app.text(ANNOTATIONS + "rollback")).isEmpty();
    sandbox.object("Hold", "rollback-kustomization-app").awaitGone();
    tab.page.keyboard().press("Escape");
    assertThat(tab.button("Roll back")).isFocused();
    assertThat(
            post(tab, "effect", "rollback", "{revision: ffffffff}").at("/body/objection").asText())
        .contains("cannot be rolled back", "ffffffff");

    // The plan of one revision does not serve for another.
    String plan = post(tab, "effect", "rollback", "{}").at("/body/plan").asText();
    assertThat(
            statusOf(
                post(
                    tab, "act", "rollback", "{plan: '%s', revision: '%s'}".formatted(plan, first))))
        .isEqualTo(409);
    assertThat(app.text(ANNOTATIONS + "rollback")).isEmpty();
    assertThat(value.text("/data/value")).isEqualTo("2");

    tab.open(pageOf("Kustomization", "app") + "?tab=changes");
    open(
        tab,
        "Roll back Kustomization/%s/app to main@%s".formatted(namespace, shortHashOf(first)),
        "a rollback of 2 objects");
    tab.checkAccessibility("action-rollback");
    confirm(tab, "Roll back and delete 1 object", "is pinned to");
    value.awaitText("/data/value", "1");
    added.awaitGone();
    assertThat(app.text(ANNOTATIONS + "rollback")).isEmpty();

    sandbox.object("Hold", "change-kustomization-app").awaitText("/spec/count", "2");
    app.awaitReady();
    open(tab, "Resume", "The pin of its rollback ends", "a change of 2 objects");
    confirm(tab, "Resume", "no longer pinned");
    open(tab, "Approve change", "a change of 2 objects");
    confirm(tab, "Approve", "is approved as");
    value.awaitText("/data/value", "2");
  }

  @Test
  void takesAReleaseToItsNewChartAndBackAndPausesOneOfItsObjects() {
    sandbox.push(chart("1.0.0"));
    LiveObject release =
        sandbox.apply(
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: web}
            spec:
              interval: 1h
              chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
            """);
    release.awaitReady();
    sandbox.repo().commit(chart("2.0.0"));
    Tab tab = admin().open(pageOf("HelmRelease", "web"));

    open(tab, "Reconcile", "/repo, then HelmChart/");
    dialog(tab).getByLabel("Fetch its source first").check();
    confirm(tab, "Reconcile", "HelmChart/");
    release.awaitText("/status/history/0/chartVersion", "2.0.0");
    release.awaitReady();
    open(tab, "Roll back", "from 2.0.0 to 1.0.0");
    confirm(tab, "Roll back", "is pinned to 1.0.0");
    value.awaitText("/data/value", "1.0.0");

    tab.open("/object/ConfigMap/" + namespace + "/a");
    open(tab, "Pause", "its whole next upgrade waits");
    dialog(tab).getByLabel("Reason").fill("hot-fix");
    confirm(tab, "Pause", "is paused by");
    release.awaitCondition("Paused", "True");
    open(tab, "Resume", "a hot-fix that is not committed is lost");
    confirm(tab, "Resume", "no longer paused");
    assertThat(value.text(ANNOTATIONS + "paused-until")).isEmpty();
  }

  @Test
  void offersTenantsOnlyWhatTheyMayAndWorksByKeyboard() {
    team.deploy("1");
    team.gate("approval: true");
    sandbox.kustomization("after", "path: ./none\ndependsOn: [{name: app}]");
    Team.Person editor = team.person("editor", "view", "edit");
    team.push("2");
    app.awaitCondition("ChangeHeld", "True");

    Tab viewer = tenant(team.person("viewer", "view").kubeconfig());
    assertThat(send(viewer, "actions?object=" + id, "").at("/body/offers")).isEmpty();
    assertThat(statusOf(send(viewer, "actions?object=" + id, ""))).isEqualTo(200);
    for (String action : List.of("reconcile", "suspend", "pause")) {
      assertThat(statusOf(post(viewer, "act", action, "{duration: 1h}"))).as(action).isEqualTo(403);
    }
    assertThat(statusOf(post(viewer, "effect", "rollback", "{}"))).isEqualTo(403);
    assertThat(app.get().at("/metadata/annotations")).isEmpty();
    assertThat(app.text("/spec/suspend")).isNotEqualTo("true");

    Tab tab = tenant(editor.kubeconfig()).open(pageOf("Kustomization", "app"));
    assertThat(tab.find(AriaRole.GROUP, "Actions").getByRole(AriaRole.BUTTON))
        .hasText(new String[] {"Reconcile", "Pause", "Suspend", "Roll back"});
    String plan = post(tab, "effect", "approve_change", "{}").at("/body/plan").asText();
    assertThat(statusOf(post(tab, "act", "approve_change", "{plan: '%s'}".formatted(plan))))
        .isEqualTo(403);
    assertThat(sandbox.list("Approval")).isEmpty();
    assertThat(statusOf(post(tab, "act", "approve_change", "{}"))).isEqualTo(400);
    assertThat(statusOf(post(tab, "act", "pause", "{duration: -1h}"))).isEqualTo(400);
    assertThat(statusOf(post(tab, "act", "delete", "{}"))).isEqualTo(400);
    assertThat(statusOf(post(tab, "act", "resume", "{}"))).isEqualTo(409);

    pressByKeyboard(tab, tab.button("Pause"));
    assertThat(dialog(tab)).containsText("Kustomization/" + namespace + "/after");
    tabTo(tab, dialog(tab).getByLabel("Duration"));
    tab.page.keyboard().press("ArrowDown");
    tab.page.keyboard().press("Tab");
    tab.page.keyboard().type("<b>migration</b>");
    tab.checkAccessibility("action-pause");
    tab.page.keyboard().press("Enter");
    assertThat(outcome(tab)).containsText("<b>migration</b>");
    assertThat(tab.button("Pause")).isFocused();
    tab.checkAccessibility("action-done");
    assertThat(app.text(ANNOTATIONS + "paused-by")).isEqualTo(editor.name());
    assertThat(
            Duration.between(Instant.now(), Instant.parse(app.text(ANNOTATIONS + "paused-until"))))
        .isBetween(Duration.ofHours(3), Duration.ofHours(5));

    tab.shows("To end it now, choose Resume.");
    pressByKeyboard(tab, tab.button("Resume"));
    assertThat(dialog(tab)).containsText("is waiting to be applied");
    pressByKeyboard(tab, buttonIn(tab, "Resume"));
    assertThat(outcome(tab)).containsText("no longer paused");
    assertThat(app.text(ANNOTATIONS + "paused-until")).isEmpty();
  }

  private static Map<String, String> chart(String version) {
    return Map.of(
        "chart/Chart.yaml",
        "{apiVersion: v2, name: web, version: " + version + "}",
        "chart/templates/a.yaml",
        Json.toYaml(Json.yaml(Team.configMap("a", version))));
  }

  private static Locator dialog(Tab tab) {
    return tab.page.getByRole(AriaRole.DIALOG);
  }

  private static Locator outcome(Tab tab) {
    return tab.find(AriaRole.STATUS, "Outcome");
  }

  private static Locator buttonIn(Tab tab, String name) {
    return dialog(tab).locator(tab.button(name));
  }

  private static void open(Tab tab, String action, String... effects) {
    tab.button(action).click();
    for (String effect : effects) {
      assertThat(dialog(tab)).containsText(effect);
    }
    assertThat(dialog(tab).getByRole(AriaRole.HEADING).first()).isFocused();
  }

  private static void confirm(Tab tab, String button, String result) {
    buttonIn(tab, button).click();
    assertThat(outcome(tab)).containsText(result);
    assertThat(dialog(tab)).isHidden();
  }

  /** Confirms a plan that is out of date. */
  private static void showNewPlan(Tab tab, String button) {
    buttonIn(tab, button).click();
    assertThat(dialog(tab).getByRole(AriaRole.ALERT)).containsText("the plan has changed");
    assertThat(buttonIn(tab, button)).isHidden();
    buttonIn(tab, "Show the new plan").click();
  }

  private static void pressByKeyboard(Tab tab, Locator button) {
    tabTo(tab, button);
    tab.page.keyboard().press("Enter");
  }

  private static void tabTo(Tab tab, Locator target) {
    target.waitFor();
    for (int i = 0; i < 100 && target.and(tab.page.locator(":focus")).count() == 0; i++) {
      tab.page.keyboard().press("Tab");
    }
    assertThat(target).isFocused();
  }

  private JsonNode post(Tab tab, String path, String action, String yaml) {
    return send(
        tab, "%s?object=%s&action=%s".formatted(path, id, action), Json.yaml(yaml).toString());
  }

  /** A request that no page has made, with the tab's key. Without a body it is a GET. */
  private static JsonNode send(Tab tab, String path, String body) {
    return Json.yaml(
        (String)
            tab.page.evaluate(
                """
                async ([path, body]) => {
                  const answer = await fetch('/api/v1/' + path, {
                    method: body ? 'POST' : 'GET',
                    body: body || null,
                    headers: {'Content-Type': 'application/json', Authorization: 'Bearer ' + localStorage['weir.key']}});
                  return JSON.stringify({status: answer.status, body: await answer.json()});
                }
                """,
                List.of(path, body)));
  }

  private static int statusOf(JsonNode answer) {
    return answer.path("status").asInt();
  }

  private static String shortHashOf(String revision) {
    return revision.replaceFirst(".*:", "").substring(0, 7);
  }

  private static List<String> settersOfSuspend(LiveObject object) {
    return object
        .get()
        .at("/metadata/managedFields")
        .valueStream()
        .filter(entry -> entry.at("/fieldsV1/f:spec").has("f:suspend"))
        .map(entry -> entry.path("manager").asText() + " " + entry.path("operation").asText())
        .toList();
  }
}
