package dev.weir.e2e.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.gate.Gated;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import dev.weir.e2e.kustomization.Apps;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A HelmRelease under a DeployPolicy. */
class GatedReleaseTest {
  private static final String APPROVAL = "approval: true";
  private static final String FROZEN = Gated.frozenUntil(Instant.parse("2200-01-01T00:00:00Z"));
  private static final String AWAITING = "AwaitingApproval";
  private static final String HEALING = "driftDetection: {mode: enabled}\n";
  private static final String BLUE = "values: {data: {colour: blue}}";

  @AutoClose private final Shop shop = new Shop();

  private Gated under(String policy, LiveObject release) {
    Gated gated = new Gated(shop.sandbox, release);
    gated.policy(policy);
    return gated;
  }

  private void applyPolicy(String fields) {
    shop.sandbox.apply(
        "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: till}, spec: {owners: [{name: till}], %s}}"
            .formatted(fields));
  }

  private static JsonNode awaitHeld(Gated gated, String reason, String text) {
    return gated.awaitHeld(reason, hold -> diffOf(hold).toString().contains(text));
  }

  /** Each changed field as {@code ConfigMap data.colour: red > blue}, or the object's action. */
  static List<String> diffOf(JsonNode hold) {
    return hold.path("objects")
        .valueStream()
        .flatMap(object -> {
          String name = object.path("object").asText().replaceFirst("/.*/", "/");
          return object.path("action").asText().equals("changed")
              ? object
                  .path("fields")
                  .valueStream()
                  .map(field ->
                      "%s %s: %s > %s"
                          .formatted(
                              name,
                              field.path("path").asText(),
                              field.path("before").asText(),
                              field.path("after").asText()))
              : List.of(object.path("action").asText() + " " + name).stream();
        })
        .toList();
  }

  private void pushChartWith(String version, Map<String, String> files) {
    Map<String, String> all = new HashMap<>(Shop.chart("till", version));
    all.putAll(files);
    shop.pushChart(all);
  }

  private void assertHealedTo(String colour) {
    shop.object("ConfigMap", "till").patch("data: {colour: edited}");
    shop.object("ConfigMap", "till").awaitText("/data/colour", colour);
  }

  @Test
  void aChangeWaitsForItsApprovalWhileTheReleaseIsHealedAcrossAKill() {
    WeirProcess weir = shop.startOwnWeir();
    LiveObject release = shop.ready(HEALING);
    Gated gated = under(APPROVAL, release);
    JsonNode before = release.get().path("status");

    shop.release("driftDetection: {mode: disabled}\n" + BLUE);
    JsonNode hold = gated.awaitHeld(AWAITING, "1.0.0");
    assertThat(diffOf(hold)).containsExactly("ConfigMap/till data.colour: red > blue");
    assertHealedTo("red");
    Shop.ask(release, "forceAt");

    weir.kill();
    shop.sandbox.object("ConfigMap", "till").delete();
    Command.run("find", weir.storage().toString(), "-mindepth", "1", "-delete").ok();
    weir.restart();
    shop.object("ConfigMap", "till").awaitText("/data/colour", "red");
    JsonNode waiting = Shop.awaitDone(release).path("status");
    for (String field :
        List.of("lastAttemptedGeneration", "lastAttemptedConfigDigest", "failures", "history")) {
      assertThat(waiting.path(field)).as(field).isEqualTo(before.path(field));
    }

    gated.approve(hold);
    shop.object("ConfigMap", "till").awaitText("/data/colour", "blue");
    gated.awaitNothingHeld();
    Shop.awaitDone(release);
    assertThat(shop.revisions()).containsExactly("1 superseded", "2 deployed");
  }

  @Test
  void aChangeWaitsWhereverItComesFrom() {
    String from = "valuesFrom: [{kind: ConfigMap, name: values, optional: true}]\n";
    LiveObject release = shop.ready(from);
    Gated gated = under(APPROVAL, release);
    int mark = shop.sandbox.requests().size();

    LiveObject values =
        shop.sandbox.apply(
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: values}, data: {values.yaml: 'data: {colour: green}'}}");
    release.requestReconcile();
    awaitHeld(gated, AWAITING, "red > green");
    values.delete();
    release.requestReconcile();
    gated.awaitNothingHeld();

    shop.release(from + "releaseName: other");
    assertThat(diffOf(awaitHeld(gated, AWAITING, "releaseName")))
        .containsExactly(
            "spec releaseName: till > other", "pruned ConfigMap/till", "created ConfigMap/other");

    shop.release(from);
    String crd =
        """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: tills.%1$s.example.com},
         spec: {group: %1$s.example.com, scope: Namespaced, names: {kind: Till, plural: tills},
                versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
        """
            .formatted(shop.namespace());
    pushChartWith(
        "1.1.0",
        Map.of(
            "crds/till.yaml",
            crd,
            "templates/hook.yaml",
            Shop.configMap("migrate", "helm.sh/hook: pre-upgrade")));
    assertThat(diffOf(gated.awaitHeld(AWAITING, "1.1.0")))
        .containsExactly(
            "created ConfigMap/migrate",
            "created CustomResourceDefinition/tills.%s.example.com".formatted(shop.namespace()));
    assertThat(
            shop.object(
                    "CustomResourceDefinition", "tills.%s.example.com".formatted(shop.namespace()))
                .exists())
        .isFalse();

    shop.pushChart(Shop.chart("till", "1.0.0"));
    assertThat(shop.writesSince(mark)).allMatch(write -> write.contains("change-"));
    assertThat(shop.revisions()).containsExactly("1 deployed");
  }

  @Test
  void newPostRenderersAreReleasedAfterTheirWaitAndANewNameToo() {
    LiveObject release = shop.ready("{}");
    Gated gated = under(APPROVAL, release);
    String patched =
        "postRenderers: [{kustomize: {patches: [{target: {kind: ConfigMap}, patch: '[{op: add, path: /data/colour, value: pink}]'}]}}]\n";

    shop.release(patched);
    JsonNode hold = awaitHeld(gated, AWAITING, "red > pink");
    Shop.awaitDone(release);
    release.reconcile();
    gated.approve(hold);
    shop.object("ConfigMap", "till").awaitText("/data/colour", "pink");

    shop.release(patched + "releaseName: other");
    gated.approve(awaitHeld(gated, AWAITING, "releaseName"));
    shop.object("ConfigMap", "other").awaitText("/data/colour", "pink");
    shop.object("ConfigMap", "till").awaitGone();
    gated.awaitNothingHeld();
  }

  @Test
  void chanceAndTimeAreNoChangeAndSecretsDoNotShow() {
    pushChartWith(
        "1.0.0",
        Map.of(
            "templates/more.yaml",
            """
            {{- $old := lookup "v1" "Secret" .Release.Namespace "drawn" }}
            {apiVersion: v1, kind: Secret, metadata: {name: drawn}, data: {key: {{ dig "data" "key" (randAlpha 9 | b64enc) $old }}}}
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: more}
            data:
              noise: {{ print (randAlpha 9) now .Release.Revision .Release.IsInstall | quote }}
              sum: {{ sha256sum .Values.password | quote }}
              {{ .Values.password | upper }}: key
              image: {{ .Values.image | default "one" }}
            """));
    String secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {values.yaml: 'password: %s'}}";
    shop.sandbox.apply(secret.formatted("hunter22"));
    applyPolicy(APPROVAL);
    String from = "valuesFrom: [{kind: Secret, name: db}]\n";
    LiveObject release = shop.release(from);
    Gated gated = new Gated(shop.sandbox, release);
    JsonNode install = gated.awaitHeld(AWAITING, "1.0.0");
    assertThat(install.toString())
        .contains("image: one")
        .doesNotContainIgnoringCase("hunter22")
        .doesNotContainPattern("[0-9a-f]{64}");
    assertThat(shop.revisions()).isEmpty();
    gated.approve(install);
    Shop.awaitDone(release);

    shop.release(from + "values: {unused: 1}");
    Shop.awaitDone(release);
    assertThat(shop.revisions()).containsExactly("1 superseded", "2 deployed");

    shop.sandbox.apply(secret.formatted("swordfish"));
    shop.release(from + "values: {image: two}");
    assertThat(diffOf(awaitHeld(gated, AWAITING, "two")))
        .containsExactly(
            "ConfigMap/more data[\"***\"]: *** > ***",
            "ConfigMap/more data.image: one > two",
            "ConfigMap/more data.sum: *** > ***");
  }

  @Test
  void whatAParentTookFromASecretIsMaskedAndTheRestIsReadable() {
    shop.pushChart(Shop.chart("till", "1.0.0"));
    shop.sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: vars}, stringData: {pw: hunter22}}");
    applyPolicy(APPROVAL);
    String child =
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: till}
        spec:
          interval: 1h
          chart: {spec: {chart: ./till, sourceRef: {kind: GitRepository, name: repo}}}
          values: {data: {colour: blue, url: 'db://%s'}}
        """;
    shop.sandbox.push(Map.of("apps/till.yaml", child.formatted("${pw}")));
    shop.sandbox.kustomization(
        "apps",
        "path: apps\ntargetNamespace: %s\npostBuild: {substituteFrom: [{kind: Secret, name: vars}]}"
            .formatted(shop.namespace()));
    Gated gated = new Gated(shop.sandbox, shop.object("HelmRelease", "till"));
    JsonNode plain = gated.awaitHeld(AWAITING, "1.0.0");
    assertThat(plain.toString()).contains("colour: blue", "url: '***'").doesNotContain("hunter22");

    shop.sandbox.push(Map.of("apps/till.yaml", child.formatted("${pw:0:6}")));
    JsonNode cut =
        gated.awaitHeld(AWAITING, hold -> !hold.path("token").equals(plain.path("token")));
    assertThat(cut.toString()).contains("url: '***'").doesNotContain("hunter");
  }

  @Test
  void aForcedUpgradeWaitsForTheWindow() {
    LiveObject release = shop.ready("{}");
    Gated gated = under(FROZEN, release);

    Shop.ask(release, "forceAt");
    gated.awaitHeld("OutsideWindow", "1.0.0");
    assertThat(shop.revisions()).containsExactly("1 deployed");
    assertThat(LiveObject.has(Shop.awaitDone(release), "ChangeHeld", "True")).isTrue();

    applyPolicy(APPROVAL);
    release.awaitText("/status/history/0/version", "2");
    gated.awaitNothingHeld();
  }

  @Test
  void aRetryKeepsItsApprovalAndWaitsForTheWindow() {
    LiveObject release = shop.ready("{}");
    Gated gated = under(APPROVAL, release);
    shop.release(
        "upgrade: {remediation: {retries: 1}}\nvalues: {data: {colour: blue}, objects: {a: %s}}"
            .formatted(Shop.pod("migrate", "helm.sh/hook: post-upgrade")));
    gated.approve(awaitHeld(gated, AWAITING, "blue"));
    shop.object("Pod", "migrate").awaitExists();

    applyPolicy(APPROVAL + ", " + FROZEN);
    shop.finishPod("migrate", "Failed");
    JsonNode hold = gated.awaitHeld("OutsideWindow", "1.0.0");
    assertThat(diffOf(hold)).contains("ConfigMap/till data.colour: red > blue");
    assertThat(release.awaitFailure("RollbackSucceeded")).contains("migrate");
    assertThat(shop.revisions()).containsExactly("1 superseded", "2 failed", "3 deployed");
    assertThat(release.text("/status/upgradeFailures")).isEqualTo("1");

    applyPolicy(APPROVAL);
    shop.finishPod("migrate", "Succeeded");
    Shop.awaitDone(release);
    assertThat(shop.colour()).isEqualTo("blue");
  }

  @Test
  void aPendingPruneGoesOnAndLeavesWhatOnlyTheHeldChangeDrops() {
    String claim =
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
    String values = "install: {disableWait: true}\nvalues: {objects: {a: %s%s}}";
    shop.ready(values.formatted(Shop.configMap("kept", ""), ", b: " + claim));
    LiveObject release = shop.ready(values.formatted(Shop.configMap("kept", ""), ""));
    Gated gated = under(APPROVAL, release);
    String token = shop.sandbox.list(Gated.HOLD).getFirst().at("/spec/token").asText();
    shop.release("{}");
    awaitHeld(gated, AWAITING, "pruned ConfigMap/kept");

    release.patch("metadata: {annotations: {weir.dev/prune-approved: '%s'}}".formatted(token));
    LiveObject data = shop.object("PersistentVolumeClaim", "data");
    Wait.until(
        "the claim to be deleted",
        () ->
            data.find().stream().allMatch(live -> live.path("metadata").has("deletionTimestamp")));
    release.reconcile();
    assertThat(shop.object("ConfigMap", "kept").exists()).isTrue();
    assertThat(LiveObject.has(release.get(), "ChangeHeld", "True")).isTrue();
  }

  @Test
  void aDependantWaitsBehindAHeldChange() {
    Gated first = under(APPROVAL, shop.ready("{}"));
    String depends = "dependsOn: [{name: till}]\n";
    LiveObject second = shop.release("second", depends);
    Shop.awaitDone(second);

    shop.release(BLUE);
    JsonNode hold = first.awaitHeld(AWAITING, "1.0.0");
    shop.release("second", depends + BLUE);
    assertThat(diffOf(new Gated(shop.sandbox, second).awaitHeld("DependencyHeld", "1.0.0")))
        .containsExactly("ConfigMap/second data.colour: red > blue");
    Shop.awaitDone(second);
    assertThat(shop.object("ConfigMap", "second").text("/data/colour")).isEqualTo("red");

    first.approve(hold);
    shop.object("ConfigMap", "second").awaitText("/data/colour", "blue");
    assertThat(shop.colour()).isEqualTo("blue");
    assertThat(LiveObject.condition(Shop.awaitDone(second), "Gated").isMissingNode()).isTrue();
  }

  @Test
  void aDeletionWaitsForItsApproval() {
    LiveObject release = shop.ready("{}");
    Gated gated = under(APPROVAL, release);

    release.delete();
    JsonNode hold = awaitHeld(gated, AWAITING, "pruned ConfigMap/till");
    assertThat(shop.revisions()).containsExactly("1 deployed");

    gated.approve(hold);
    release.awaitGone();
    assertThat(shop.object("ConfigMap", "till").exists()).isFalse();
    assertThat(gated.holds("")).isEmpty();
  }

  @Test
  void anotherReleaseTakesNoObjectBeforeItsRemovalHasPassed() {
    String values =
        "values: {objects: {a: {apiVersion: v1, kind: ConfigMap, metadata: {name: moved}, data: {key: '%s'}}}}";
    Gated giver = under(APPROVAL, shop.ready(HEALING + values.formatted("1")));
    LiveObject moved = shop.object("ConfigMap", "moved");
    String uid = moved.text("/metadata/uid");

    LiveObject taker = shop.release("taker", values.formatted("2"));

    assertThat(taker.awaitFailure("AwaitingHandover")).contains("/moved belongs to", "/till");
    shop.release(HEALING);
    JsonNode hold = awaitHeld(giver, AWAITING, "moved");
    Gated.assertHealed(moved, "1");

    giver.approve(hold);

    assertThat(LiveObject.condition(Shop.awaitDone(taker), "PrunePending")).isEmpty();
    assertThat(moved.text("/data/key")).isEqualTo("2");
    assertThat(moved.text("/metadata/uid")).isEqualTo(uid);
  }

  @Test
  void aRollbackTakesBackNoObjectThatAGatedOwnerHasSince() {
    String moved =
        "values: {objects: {a: {apiVersion: v1, kind: ConfigMap, metadata: {name: moved}, data: {key: '%s'}}}}";
    Gated giver = new Gated(shop.sandbox, shop.ready(moved.formatted(1)));
    shop.ready("{}");
    LiveObject taker = shop.release("taker", moved.formatted(2));
    Shop.awaitDone(taker);
    under(APPROVAL, taker);

    giver.confirm(giver.planRollback(""), "");

    giver
        .owner()
        .await(
            "the rollback to be refused",
            state -> Apps.message(state, "Ready").contains("/moved belongs to"));
    assertThat(shop.object("ConfigMap", "moved").text("/data/key")).isEqualTo("2");
  }

  @Test
  void aReleaseThatCeasesToWantAGatedObjectForgetsIt() {
    String values = "values: {objects: {a: %s}}".formatted(Shop.configMap("kept", ""));
    under(APPROVAL, shop.ready(values));
    Shop.awaitDone(shop.release("taker", ""));
    shop.release("taker", values).awaitFailure("AwaitingHandover");

    JsonNode state = Shop.awaitDone(shop.release("taker", ""));

    assertThat(state.at("/status/inventory").toString()).doesNotContain("kept");
    assertThat(shop.object("ConfigMap", "kept").exists()).isTrue();
  }

  @Test
  void noObjectIsTakenFromAReleaseThatIsStillAtWorkOnAnEarlierChange() {
    String moved = "{apiVersion: v1, kind: ConfigMap, metadata: {name: moved}, data: {key: '%s'}}";
    Gated giver =
        under(APPROVAL, shop.ready("values: {objects: {a: %s}}".formatted(moved.formatted(1))));
    // The hook never ends, and no newer spec cuts a hook short.
    String hook = Shop.pod("migrate", "helm.sh/hook: pre-upgrade");
    shop.release("values: {objects: {a: %s, b: %s}}".formatted(moved.formatted(1), hook));
    giver.approve(giver.awaitHeld(AWAITING, _ -> true));
    shop.object("Pod", "migrate").awaitExists();
    shop.release("values: {objects: {b: %s}}".formatted(hook));

    shop.sandbox.push(Map.of("taker/moved.yaml", moved.formatted(2)));
    shop.sandbox.kustomization("taker", "path: ./taker").awaitReady();

    assertThat(shop.object("ConfigMap", "moved").text("/data/key")).isEqualTo("1");
  }

  @Test
  void twoGatedReleasesSwapObjects() {
    String values = "values: {objects: {a: %s}}";
    String one = values.formatted(Shop.configMap("one", ""));
    String two = values.formatted(Shop.configMap("two", ""));
    Gated first = under(APPROVAL, shop.ready(one));
    LiveObject other = shop.release("other", two);
    Shop.awaitDone(other);
    Gated second = under(APPROVAL, other);
    shop.release(two);
    shop.release("other", one);

    first.approve(first.awaitHeld(AWAITING, _ -> true));
    first.owner().awaitFailure("AwaitingHandover");
    second.approve(second.awaitHeld(AWAITING, _ -> true));

    String holder = "/metadata/labels/helm.toolkit.fluxcd.io~1name";
    shop.object("ConfigMap", "one").awaitText(holder, "other");
    shop.object("ConfigMap", "two").awaitText(holder, "till");
    first.owner().awaitReady();
    other.awaitReady();
  }
}
