package dev.weir.e2e.helmrelease;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Charts;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.WeirProcess;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A first install gets its hooks once, however many revisions it takes. */
class UnfinishedInstallTest {
  private static final String HOOKS =
      """
      {apiVersion: v1, kind: ConfigMap, metadata: {name: before, annotations: {helm.sh/hook: pre-install}}}
      ---
      {{- if .Release.IsInstall }}
      {apiVersion: v1, kind: ConfigMap, metadata: {name: first-admin, annotations: {helm.sh/hook: post-install}}}
      {{- else }}
      {apiVersion: v1, kind: ConfigMap, metadata: {name: upgraded, annotations: {helm.sh/hook: pre-upgrade}}}
      {{- end }}
      """;
  private static final String PASSWORD =
      """
      apiVersion: v1
      kind: Secret
      metadata: {name: db}
      data:
        {{- if .Release.IsInstall }}
        password: {{ randAlphaNum 16 | b64enc }}
        {{- else }}
        password: {{ (lookup "v1" "Secret" .Release.Namespace "db").data.password }}
        {{- end }}
      """;

  private static final String DATABASE =
      """
      {{- $password := randAlphaNum 20 }}
      {{- $name := printf "login-%s" (randAlpha 8 | lower) }}
      apiVersion: v1
      kind: Secret
      metadata: {name: dbpw, annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: "-5"}}
      stringData: {password: {{ quote $password }}, host: {{ .Values.host }} }
      ---
      apiVersion: v1
      kind: Secret
      metadata: {name: {{ $name }}, annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: "-5"}}
      stringData: {token: {{ randAlphaNum 20 | quote }} }
      ---
      apiVersion: v1
      kind: Secret
      metadata: {name: app}
      data:
        url: {{ printf "db://%s@%s" $password .Values.host | b64enc }}
        login: {{ b64enc $name }}
      """;

  private static final String SCHEMA_AND_MIGRATION =
      ", s: %s, m: %s"
          .formatted(
              Shop.pod("schema", "helm.sh/hook: post-install"),
              Shop.pod("migrate", "helm.sh/hook: pre-upgrade"));

  @AutoClose private final Shop shop = new Shop();

  @Test
  void newValuesAndANewChartInterruptItAndItStaysAnInstall() {
    shop.pushChart(chart("1.0.0"));
    LiveObject release = shop.release(web("one"));
    shop.awaitImage("one");
    String password = shop.object("Secret", "db").text("/data/password");
    shop.release(web("'two-{{ .Chart.Version }}'"));
    shop.awaitImage("two-1.0.0");
    assertThat(writesTo("upgraded")).isEmpty();
    shop.pushChart(chart("2.0.0"));
    shop.rollOut("two-2.0.0");

    assertThat(Shop.reasonOf(Shop.awaitDone(release), "Ready")).isEqualTo("InstallSucceeded");
    assertThat(writesTo("before", "upgraded", "first-admin"))
        .containsExactly("patch before", "patch upgraded", "patch first-admin");
    assertThat(shop.writesSince(0)).noneMatch(write -> write.startsWith("delete"));
    assertThat(shop.object("Secret", "db").text("/data/password")).isEqualTo(password);
    assertThat(shop.sandbox.helm("history", "till").ok()).contains("Install complete");
    assertThat(shop.sandbox.helm("get", "all", "till", "--revision=1").ok())
        .contains("first-admin");

    // An interrupted upgrade's post hooks run once, too: with the upgrade that takes over.
    int mark = shop.sandbox.requests().size();
    String after = ", h: " + Shop.configMap("after", "helm.sh/hook: post-upgrade");
    shop.release(values("a: " + Shop.deployment("three") + after));
    shop.awaitImage("three");
    shop.release(values("a: " + Shop.deployment("four") + after));
    shop.rollOut("four");
    Shop.awaitDone(release);
    assertThat(shop.writesSince(mark))
        .containsOnlyOnce("patch after")
        .doesNotContain("patch first-admin");
  }

  @Test
  void aKillOrARestartRunsNoHookTwice() {
    WeirProcess weir = shop.startOwnWeir();
    LiveObject release =
        shop.release(
            values(
                "a: %s, b: %s, c: %s, d: %s"
                    .formatted(
                        Shop.deployment("one"),
                        Shop.pod("schema", "helm.sh/hook: pre-install"),
                        Shop.pod(
                            "'admin-{{ .Release.Revision }}'",
                            "helm.sh/hook: post-install, helm.sh/hook-delete-policy: hook-succeeded"),
                        Shop.pod("seed", "helm.sh/hook: post-install"))));
    shop.object("Pod", "schema").awaitExists();
    weir.kill();
    weir.restart();
    shop.storage(2).awaitExists();
    shop.finishPod("schema", "Succeeded");

    shop.awaitImage("one");
    weir.stop();
    weir.restart();
    shop.storage(3).awaitExists();
    shop.rollOut("one");

    shop.finishPod("admin-3", "Succeeded");
    shop.object("Pod", "seed").awaitExists();
    weir.kill();
    shop.finishPod("seed", "Succeeded");
    weir.restart();

    assertThat(Shop.awaitDone(release).path("status").has("failures")).isFalse();
    assertThat(writesTo("schema", "admin-3", "admin-4", "seed"))
        .containsExactly("patch schema", "patch admin-3", "patch seed", "delete admin-3");
  }

  @Test
  void aPasswordThatAHookGeneratedStaysWhenALaterHookFails() {
    Map<String, String> files = chart("1.0.0");
    files.put("templates/database.yaml", DATABASE);
    shop.pushChart(files);
    String spec =
        "values: {host: %%s, objects: {a: %s, b: %s, c: %s}}"
            .formatted(
                Shop.pod("createuser", "helm.sh/hook: pre-install"),
                Shop.pod("migrate", "helm.sh/hook: pre-install"),
                Shop.configMap("schema", "helm.sh/hook: pre-upgrade"));
    LiveObject release = shop.release(spec.formatted("typo"));
    shop.finishPod("createuser", "Succeeded");
    shop.finishPod("migrate", "Failed");
    Shop.awaitStalled(release, "RetriesExceeded");
    String password = secret("dbpw", "password");
    List<String> logins = names("Secret", "login-");

    shop.release(spec.formatted("db"));
    shop.finishPod("migrate", "Succeeded");
    Shop.awaitDone(release);

    assertThat(secret("dbpw", "password")).isEqualTo(password);
    assertThat(secret("dbpw", "host")).isEqualTo("db");
    assertThat(secret("app", "url")).isEqualTo("db://" + password + "@db");
    assertThat(names("Secret", "login-")).isEqualTo(logins).containsExactly(secret("app", "login"));
    assertThat(writesTo("createuser", "schema", "first-admin"))
        .containsExactly("patch createuser", "patch schema", "patch first-admin");
  }

  @ParameterizedTest
  @ValueSource(strings = {"randAlpha 5 | lower", "toJson .Values | sha256sum | trunc 20"})
  void aHookWhoseNameChangesRunsOnce(String suffix) {
    String seed = ", h: " + Shop.pod("'seed-{{ " + suffix + " }}'", "helm.sh/hook: pre-install");
    LiveObject release = shop.release(values("a: " + Shop.deployment("one") + seed));
    shop.storage(1).awaitExists();
    String name = shop.stored(1).at("/hooks/0/name").asText();
    shop.finishPod(name, "Succeeded");
    shop.awaitImage("one");

    shop.release(values("a: " + Shop.deployment("two") + seed));
    shop.rollOut("two");
    Shop.awaitDone(release);
    assertThat(names("Pod", "seed-")).containsExactly(name);
  }

  @Test
  void itIsFinishedFirstIfAMigrationMayNeedItsPostInstallHook() {
    String hooks = ", i: " + Shop.pod("init", "helm.sh/hook: pre-install") + SCHEMA_AND_MIGRATION;
    LiveObject release = shop.release(values("a: " + Shop.deployment("one") + hooks));
    shop.finishPod("init", "Succeeded");
    shop.awaitImage("one");

    shop.release(values("a: " + Shop.deployment("two") + hooks));
    shop.rollOut("one");
    shop.finishPod("schema", "Succeeded");
    shop.finishPod("migrate", "Succeeded");
    shop.rollOut("two");

    Shop.awaitDone(release);
    assertThat(writesTo("init", "schema", "migrate"))
        .containsExactly("patch init", "patch schema", "patch migrate");
  }

  @Test
  void aMigrationThatFailsBeforeThePostInstallHookIsNextTriedAfterIt() {
    shop.pushChart(chart("1.0.0"));
    LiveObject release =
        shop.release(
            values("a: " + Shop.deployment("'v{{ .Chart.Version }}'") + SCHEMA_AND_MIGRATION));
    shop.awaitImage("v1.0.0");
    shop.pushChart(chart("2.0.0"));
    shop.finishPod("migrate", "Failed");
    Shop.awaitStalled(release, "RetriesExceeded");

    shop.pushChart(chart("3.0.0"));
    shop.rollOut("v3.0.0");
    shop.finishPod("schema", "Succeeded");
    shop.finishPod("migrate", "Succeeded");

    Shop.awaitDone(release);
  }

  @Test
  void upgradeHooksThatAreTurnedOffStayOff() {
    shop.pushChart(chart("1.0.0"));
    LiveObject release =
        shop.release(web("'v{{ .Chart.Version }}'") + "\nupgrade: {disableHooks: true}");
    shop.awaitImage("v1.0.0");
    shop.pushChart(chart("2.0.0"));
    shop.rollOut("v2.0.0");
    Shop.awaitDone(release);
    assertThat(writesTo("upgraded", "first-admin")).containsExactly("patch first-admin");
  }

  @Test
  void anInstallThatFailedWithItsObjectsWrittenIsMigratedAndNotSeeded() {
    shop.pushChart(chart("1.0.0"));
    String seed = ", h: " + Shop.configMap("seed", "helm.sh/hook: post-install");
    LiveObject release =
        shop.release(
            values("a: " + Shop.deployment("'v{{ .Chart.Version }}'") + seed)
                + "\ninstall: {timeout: 1s}");
    Shop.awaitStalled(release, "RetriesExceeded");

    shop.pushChart(chart("2.0.0"));
    shop.rollOut("v2.0.0");
    assertThat(Shop.reasonOf(Shop.awaitDone(release), "Ready")).isEqualTo("UpgradeSucceeded");
    assertThat(writesTo("before", "upgraded", "first-admin", "seed"))
        .containsExactly("patch before", "patch upgraded");
  }

  @Test
  void anInstallThatHelmLeftFailedIsUpgradedAndNotSeeded() {
    String folder = Charts.folder("till", "1.0.0", chart("1.0.0")).toString();
    assertThat(shop.sandbox.helm("install", "till", folder, "--set=broken=true").exit()).isOne();
    shop.pushChart(chart("1.0.0"));
    shop.ready(values("h: " + Shop.configMap("seed", "helm.sh/hook: post-install")));
    assertThat(writesTo("before", "upgraded", "first-admin", "seed"))
        .containsExactly("patch upgraded");
  }

  @Test
  void anInterruptedInstallThatThenFailsGetsTheInstallsRemedy() {
    String policy = "\ninstall: {remediation: {remediateLastFailure: true}}";
    shop.release(web("one") + policy);
    shop.awaitImage("one");
    JsonNode state =
        Shop.awaitStalled(shop.release("values: {broken: true}" + policy), "RetriesExceeded");
    assertThat(Shop.reasonOf(state, "Remediated")).isEqualTo("UninstallSucceeded");
  }

  private List<String> writesTo(String... names) {
    return shop.writesSince(0).stream()
        .filter(write -> List.of(names).contains(write.substring(write.indexOf(' ') + 1)))
        .toList();
  }

  private String secret(String name, String key) {
    return new String(
        Base64.getDecoder().decode(shop.object("Secret", name).text("/data/" + key)), UTF_8);
  }

  private List<String> names(String kind, String prefix) {
    return shop.sandbox.list(kind).stream()
        .map(object -> object.at("/metadata/name").asText())
        .filter(name -> name.startsWith(prefix))
        .toList();
  }

  private static String web(String image) {
    return values("a: " + Shop.deployment(image));
  }

  private static String values(String objects) {
    return "values: {objects: {%s}}".formatted(objects);
  }

  private static Map<String, String> chart(String version) {
    Map<String, String> files = new HashMap<>(Shop.chart("till", version));
    files.put("templates/hooks.yaml", HOOKS);
    files.put("templates/password.yaml", PASSWORD);
    return files;
  }
}
