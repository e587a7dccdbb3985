package dev.weir.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import dev.weir.e2e.approving.Team;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Registry;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChangesTest extends BrowserTest {
  private static final String MARKUP = "<img src=x onerror=alert(1)>";

  /** Every planted Secret value starts with this. Six characters keep their form in base64. */
  private static final String PLANTED = "Zq7Zq7";

  private static final String CLAIM =
      "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";

  @Test
  void showsATenantWhatWaitsAndTheDiffOfTwoCommits() {
    secret("variables", "TOKEN", PLANTED + "variable");
    String first = sandbox.push(files("1", "old"));
    sandbox.kustomization(
        "app", "path: ./app\npostBuild: {substituteFrom: [{kind: Secret, name: variables}]}");
    team.app.awaitText("/status/lastAppliedRevision", first);
    sandbox.repo().describeAs("Tune " + MARKUP);
    String second = sandbox.push(files(MARKUP, "new"), "app/old.yaml");
    team.app.awaitText("/status/lastAppliedRevision", second);
    team.app.awaitReady();
    sandbox.object("PersistentVolumeClaim", "data").patchStatus("phase: Bound");
    String third = sandbox.push(Map.of(), "app/claim.yaml");
    team.app.awaitText("/status/lastAppliedRevision", third);
    team.app.awaitCondition("PruneHeld", "True");
    team.gate("approval: true");
    sandbox.repo().describeAs("Wait for me");
    sandbox.push(Map.of("app/a.yaml", settings("held")), "app/new.yaml");

    Tab tab = tenant(team.person("viewer", "view").kubeconfig()).open("/changes");
    tab.shows("a prune", "data would be lost", "a change", "Wait for me", "Tune " + MARKUP);
    assertThat(tab.find(AriaRole.LIST, "To delete"))
        .containsText(new String[] {"ConfigMap/" + namespace + "/new", "PersistentVolumeClaim"});
    assertThat(tab.main().locator("ins")).hasText("mode = held");
    assertThat(tab.main().getByRole(AriaRole.BUTTON)).hasCount(0);
    tab.checkAccessibility("changes");

    tab.page.getByLabel("Only failures").check();
    tab.shows("No change matches");
    assertThat(tab.page.url()).endsWith("?outcome=failed");
    tab.page.getByLabel("Only failures").uncheck();

    // Neither commit is the source's artifact any more, so both are fetched.
    entry(tab, "Tune").last().getByText("Diff").click();
    Locator compared = tab.find(AriaRole.REGION, "Compare revisions");
    tab.find(AriaRole.COMBOBOX, "To").selectOption(second);
    tab.find(AriaRole.COMBOBOX, "From").selectOption(first);
    tab.page.reload();
    assertThat(compared.locator(".diff-heading"))
        .hasText(new String[] {"1 object to delete", "2 objects to change", "1 object to create"});
    assertThat(compared.locator("ins")).hasText(new String[] {"mode = " + MARKUP, "***"});
    assertThat(compared).containsText("equal lines");
    assertThat(compared).containsText("today's spec");
    assertThat(tab.main().locator("img")).hasCount(0);
    tab.checkAccessibility("changes-owner");

    String app = "object=" + idOf("Kustomization", "app");
    assertHasNoSecret(read(tab, "diff?%s&from=%s&to=%s".formatted(app, first, third), 200));
    assertHasNoSecret(
        read(tab, "hold?object=Hold.weir.dev/" + namespace + "/change-kustomization-app", 200));
    assertThat(read(tab, "diff?%s&from=%s&to=%s".formatted(app, "f".repeat(40), third), 400))
        .contains("cannot be fetched", "still has the revision");
    assertThat(read(tab, "history?limit=0", 400)).contains("from 1 to 1000");
    assertThat(read(tab, "history?namespace=flux-system", 200)).contains("\"changes\":[]");
    read(tab, "hold?object=Hold.weir.dev/default/any", 403);

    secret("login", "password", PLANTED + "login");
    sandbox
        .object("GitRepository", "repo")
        .patch("spec: {suspend: true, secretRef: {name: login}}");
    assertThat(read(tab, "diff?%s&from=%s&to=%s".formatted(app, second, first), 403))
        .contains("takes the source's credentials", "in a clone");
  }

  @Test
  void comparesGeneratedArtifactsOnlyWhereTheirFilesAreKnown() {
    team.push("1");
    LiveObject generator =
        sandbox.apply(
            """
            apiVersion: source.extensions.fluxcd.io/v1beta1
            kind: ArtifactGenerator
            metadata: {name: split}
            spec:
              sources: [{alias: git, kind: GitRepository, name: repo}]
              artifacts:
                - {name: app, originRevision: "@git", copy: [{from: "@git/app/**", to: "@artifact/"}]}
                - {name: lent, revision: "@git", copy: [{from: "@git/app/**", to: "@artifact/"}]}
            """);
    sandbox.kustomization("app", "sourceRef: {kind: ExternalArtifact, name: app}");
    LiveObject lent =
        sandbox.kustomization(
            "lent", "namePrefix: lent-\nsourceRef: {kind: ExternalArtifact, name: lent}");
    team.app.awaitReady();
    lent.awaitReady();
    for (String value : List.of("2", "3")) {
      String revision = team.push(value);
      team.app.awaitText("/status/history/0/metadata/originRevision", revision);
      lent.awaitText("/status/history/0/metadata/revision", revision);
    }

    Tab tab = admin().open("/changes?namespace=" + namespace);
    assertThat(diffOf(tab, "app", 0, 1, 200))
        .contains("\"after\":\"\\\"2", "\"before\":\"\\\"1")
        .doesNotContain("No digest");
    assertThat(diffOf(tab, "lent", 0, 1, 200)).contains("lent-a", "No digest confirms");

    generator.patch(
        """
        spec:
          artifacts:
            - {name: app, originRevision: "@git", copy: [{from: "@git/app/**", to: "@artifact/in/"}]}
            - {name: lent, revision: "@git", copy: [{from: "@git/app/**", to: "@artifact/in/"}]}
        """);
    // The other way round, since a diff is kept for a while.
    assertThat(diffOf(tab, "app", 1, 0, 400)).contains("now makes other files");
    assertThat(diffOf(tab, "lent", 1, 0, 400)).contains("has been edited since");
  }

  /** Compares two entries of a Kustomization's history, where 0 is the oldest. */
  private String diffOf(Tab tab, String name, int from, int to, int status) {
    String object = "object=" + idOf("Kustomization", name);
    List<String> versions =
        Json.parse(read(tab, "history?" + object, 200)).findValuesAsText("version").reversed();
    return read(
        tab,
        "diff?%s&from=%s&to=%s".formatted(object, versions.get(from), versions.get(to)),
        status);
  }

  @Test
  void comparesHelmRevisionsWithoutTheirSecretsAndOffersARollback() {
    secret("private", "values.yaml", "password: " + PLANTED + "first");
    sandbox.push(
        Map.of(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: shop, version: 1.0.0}",
            "chart/values.yaml",
            "colour: green",
            "chart/templates/map.yaml",
            """
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: shop}
            data:
              colour: {{ .Values.colour }}
              plain: {{ .Values.password }}
              encoded: {{ .Values.password | b64enc }}
              hashed: {{ .Values.password | sha256sum }}
            """));
    LiveObject release =
        sandbox.apply(
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: shop}
            spec:
              interval: 1h
              chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
              valuesFrom: [{kind: Secret, name: private}]
            """);
    release.awaitReady();
    // Nothing in the spec tells any more that the first revision had a Secret.
    release.patch("spec: {valuesFrom: null, values: {colour: blue, password: none}}");
    release.awaitText("/status/history/0/version", "2");
    release.awaitReady();

    Tab tab = admin().open("/changes?namespace=" + namespace);
    // Its next words depend on whether another test has a Hold just now.
    assertThat(tab.find(AriaRole.REGION, "Waiting")).containsText("Nothing");
    tab.shows("Revision 2");
    assertThat(entry(tab, "Revision 1").getByRole(AriaRole.BUTTON)).hasText("Roll back");
    assertThat(entry(tab, "Revision 2").getByRole(AriaRole.BUTTON)).hasCount(0);
    entry(tab, "Revision 2").getByText("Diff").click();
    assertThat(tab.main().locator("del")).hasText(new String[] {"green", "***", "***", "***"});
    assertThat(tab.main().locator("ins").first()).hasText("blue");
    tab.checkAccessibility("changes-release");

    String diff = "diff?object=" + idOf("HelmRelease", "shop") + "&to=2&from=";
    assertHasNoSecret(read(tab, diff + 1, 200));
    assertThat(read(tab, diff + 9, 400)).contains("not in Helm's storage");
    assertThat(read(tab, diff + "../x", 400)).contains("by their numbers");

    Tab viewer = tenant(team.person("viewer", "view").kubeconfig());
    viewer.open(pageOf("HelmRelease", "shop") + "?tab=changes&from=1&to=2");
    viewer.shows("Forbidden", "the right to get Secrets in " + namespace);
    viewer.checkAccessibility("changes-forbidden");
  }

  @Test
  void masksAnImageThatAParentHasSubstitutedFromASecret() {
    secret("variables", "REGISTRY", PLANTED + "registry");
    String release =
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec:
          interval: 1h
          chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
          install: {disableWait: true}
          upgrade: {disableWait: true}
          values: {image: {registry: "${REGISTRY}", tag: TAG}}
        """;
    sandbox.push(
        Map.of(
            "app/release.yaml",
            release.replace("TAG", "first"),
            "chart/Chart.yaml",
            "{apiVersion: v2, name: shop, version: 1.0.0}",
            "chart/templates/pod.yaml",
            """
            apiVersion: v1
            kind: PodTemplate
            metadata: {name: shop}
            template:
              spec:
                containers:
                  - {name: private, image: "{{ .Values.image.registry }}/web:{{ .Values.image.tag }}"}
                  - {name: public, image: "web:{{ .Values.image.tag }}"}
            """));
    sandbox.kustomization(
        "app", "{path: ./app, postBuild: {substituteFrom: [{kind: Secret, name: variables}]}}");
    sandbox.object("HelmRelease", "shop").awaitReady();
    // Nothing in the cluster but Helm's record has the first value any more.
    secret("variables", "REGISTRY", PLANTED + "mirror");
    sandbox.push(Map.of("app/release.yaml", release.replace("TAG", "second")));
    LiveObject shop = sandbox.object("HelmRelease", "shop");
    shop.awaitText("/spec/values/image/tag", "second");
    String last = shop.awaitReady().at("/status/history/0/version").asText();

    String diff =
        read(
            admin().open("/changes"),
            "diff?from=1&to=" + last + "&object=" + idOf("HelmRelease", "shop"),
            200);

    assertHasNoSecret(diff);
    assertThat(diff).contains("\"web:second\"", "name=private");
  }

  @Test
  void comparesEncryptedArtifactsOfAPrivateRegistryUnderAParentsPatch() {
    Registry registry = Registry.guarded();
    String identity = Command.run("age-keygen").ok();
    secret("keys", "identity.agekey", identity.replaceAll("(?s).*(AGE-SECRET-KEY\\S+).*", "$1"));
    secret("variables", "TOKEN", PLANTED + "patch");
    secret(
        "login",
        ".dockerconfigjson",
        "{\"auths\": {\"%s\": {\"username\": \"%s\", \"password\": \"%s\"}}}"
            .formatted(registry.host(), Registry.USERNAME, Registry.PASSWORD));
    String first = pushEncrypted("old", identity);
    LiveObject source =
        sandbox.apply(
            "{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: oci}, spec: {interval: 1h, url: '%s', secretRef: {name: login}}}"
                .formatted(registry.url(namespace + "/app")));
    sandbox.push(
        Map.of(
            "root/app.yaml",
            """
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {name: app}
            spec:
              interval: 1h
              prune: true
              targetNamespace: %s
              sourceRef: {kind: OCIRepository, name: oci}
              decryption: {provider: sops, secretRef: {name: keys}}
              patches: [{target: {kind: ConfigMap}, patch: '[{op: add, path: /data/token, value: ${TOKEN}}]'}]
            """
                .formatted(namespace)));
    sandbox.kustomization(
        "root", "path: ./root\npostBuild: {substituteFrom: [{kind: Secret, name: variables}]}");
    team.app.awaitText("/status/history/0/metadata/revision", first);
    String second = pushEncrypted("new", identity);
    source.reconcile();
    team.app.awaitText("/status/history/0/metadata/revision", second);
    sandbox.object("ConfigMap", "new").awaitText("/data/token", PLANTED + "patch");

    Tab tab = admin().open(pageOf("Kustomization", "app") + "?tab=changes");
    tab.button("Compare").click();
    tab.shows("1 object to delete", "data.password", "Nothing is decrypted");
    tab.main().locator("summary").last().click();
    tab.shows("token: '***'", "value: new");
    String diff =
        read(
            tab,
            "diff?object=%s&from=%s&to=%s".formatted(idOf("Kustomization", "app"), first, second),
            200);
    assertHasNoSecret(diff);
    assertThat(diff).doesNotContain("ENC[");
  }

  private String pushEncrypted(String name, String identity) {
    List<String> sops =
        List.of(
            "sops",
            "encrypt",
            "--age=" + identity.replaceAll("(?s).*public key: (\\S+).*", "$1"),
            "--encrypted-regex=^stringData$",
            "--filename-override=a.yaml");
    String plain =
        "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: %s}}"
            .formatted(PLANTED + name);
    Map<String, String> files =
        Map.of(
            "db.yaml", Command.run(sops, Map.of(), plain.getBytes(UTF_8)).ok(),
            "map.yaml", Team.configMap(name, name));
    return "latest@" + Registry.shared().pushArtifact(namespace + "/app:latest", files);
  }

  private static Map<String, String> files(String mode, String name) {
    return Map.of(
        "app/a.yaml",
        settings(mode),
        "app/claim.yaml",
        CLAIM,
        "app/" + name + ".yaml",
        Team.configMap(name, "${TOKEN}"),
        "app/secret.yaml",
        "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {key: %s}}"
            .formatted(PLANTED + name));
  }

  private static String settings(String mode) {
    return Team.configMap("a", "comment\\n".repeat(10) + "mode = " + mode + "\\n");
  }

  private void secret(String name, String key, String value) {
    sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {%s: '%s'}}"
            .formatted(name, key, value));
  }

  private static Locator entry(Tab tab, String text) {
    return tab.find(AriaRole.REGION, "Timeline")
        .getByRole(AriaRole.LISTITEM)
        .filter(new Locator.FilterOptions().setHasText(text));
  }

  private static String read(Tab tab, String path, int status) {
    List<?> answer =
        (List<?>)
            tab.page.evaluate(
                """
                async path => {
                  const headers = {Authorization: 'Bearer ' + localStorage.getItem('weir.key')};
                  const response = await fetch('/api/v1/' + path, {headers});
                  return [response.status, await response.text()];
                }
                """,
                path);
    assertThat(answer.getFirst()).as("%s", answer).isEqualTo(status);
    return answer.getLast().toString();
  }

  private static void assertHasNoSecret(String text) {
    assertThat(text)
        .contains("\"objects\":[{")
        .doesNotContain(PLANTED, Base64.getEncoder().encodeToString(PLANTED.getBytes(UTF_8)))
        .doesNotContainPattern("\"(before|after)\":\"\\p{XDigit}{64}");
  }
}
