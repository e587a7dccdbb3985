package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.configMap;
import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.object;
import static dev.weir.features.preview.Repo.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Programs;
import dev.weir.api.stack.Stack;
import dev.weir.values.yaml.Yaml;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A diff shows a change or says that it cannot, and an old fault fails only what reaches it. */
class UnseenTest {
  private static final String UNPATCHABLE = "patches: [{path: gone.yaml}]\n";

  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void create() {
    repo = Repo.in(folder);
  }

  private String diff(int exit, String... flags) {
    Programs.Result result =
        repo.diff(Stream.concat(Stream.of("--offline"), Stream.of(flags)).toArray(String[]::new));
    assertThat(result.exit()).as(result.out() + result.err()).isEqualTo(exit);
    return result.out();
  }

  private void undo() {
    repo.git("checkout", "--quiet", ".");
  }

  private static String remoteRelease(String tag, String spec) {
    return """
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: OCIRepository
    metadata: {name: web, namespace: ops}
    spec: {interval: 1h, url: "oci://registry.example/web", ref: {tag: "%s"}}
    ---
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: web, namespace: ops}
    spec: {interval: 1h, chartRef: {kind: OCIRepository, name: web}, %s}
    """
        .formatted(tag, spec);
  }

  @ParameterizedTest
  @CsvSource({"true, 2, vendor/base", "false, 0, No changes"})
  void doesNotPassASubmoduleThatMovesIfItsSourceFetchesIt(boolean recurse, int exit, String text) {
    repo.write(
        "cluster/other.yaml",
        """
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: other, namespace: ops}
        spec: {interval: 1h, url: "https://git.example/other", recurseSubmodules: %s}
        """
            .formatted(recurse));
    String submodule = "vendor/base";
    repo.write(".gitmodules", "[submodule \"base\"]\npath = vendor/base\nurl = ../base\n");
    repo.git("init", "--quiet", submodule);
    Runnable move =
        () ->
            repo.git(
                "-C",
                submodule,
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.com",
                "commit",
                "--quiet",
                "--allow-empty",
                "--message=change");
    move.run();
    repo.commit();
    assertThat(diff(0)).contains("No changes");

    move.run();

    assertThat(diff(exit)).contains(text);
    repo.git("add", "--all");
    assertThat(diff(exit)).contains(text);
  }

  @Test
  void showsAChangeBelowAndBesideAVariableThatWasNeverSet() {
    repo.write(
            "cluster/root.yaml", kustomization("cluster", "postBuild: {substitute: {stage: one}}"))
        .write("cluster/shop.yaml", kustomization("shop", ""), configMap("note", "a: '${unset}'"))
        .write("shop/a.yaml", configMap("prices", ""), configMap("orders", ""))
        .commit();
    assertThat(diff(0)).isEqualTo("No changes\n\nFound before this change too: 1 fault\n");

    repo.write("shop/a.yaml", configMap("prices", "")).write("cluster/b.yaml", configMap("b", ""));

    assertThat(diff(1))
        .contains(
            "- pruned ConfigMap/ops/orders",
            "+ created ConfigMap/ops/b",
            "! It has a fault, so none of this happens until that is mended.",
            "Not applied yet:\n  the changes of Kustomization/ops/cluster;");
    repo.write("cluster/b.yaml", configMap("b", "a: '${another}'"));
    assertThat(diff(2)).contains("; 1 fault");
  }

  @Test
  void showsAChangeBesideABrokenFileButFailsForOneBehindIt() {
    repo.write("cluster/shop.yaml", kustomization("shop", ""))
        .write("cluster/broken.yaml", kustomization("hidden", ""), "oops: [")
        .write("shop/a.yaml", configMap("a", ""))
        .write("hidden/a.yaml", configMap("b", ""))
        .commit();

    repo.write("shop/a.yaml", configMap("a", "k: v"));
    assertThat(diff(1)).contains("~ changed ConfigMap/ops/a").doesNotContain("Not seen");
    undo();
    repo.write("hidden/a.yaml", configMap("b", "k: v"));
    assertThat(diff(2))
        .startsWith("What changes could not be seen")
        .contains("Folder/cluster: rendered only in part. Changed: hidden/a.yaml.");
    undo();
    repo.write("cluster/broken.yaml", kustomization("hidden", ""));
    assertThat(diff(1)).contains("created ConfigMap/ops/b", "so prunes may be missing");
  }

  @Test
  void showsAChangeBesideAResourceThatWasAlreadyMissing() {
    repo.write("cluster/all.yaml", kustomization("shop", ""))
        .write("shop/kustomization.yaml", "resources:\n  - gone.yaml\n  - a.yaml\n")
        .write("shop/a.yaml", configMap("a", ""))
        .commit()
        .write("shop/a.yaml", configMap("a", "k: v"));

    assertThat(diff(1)).contains("~ changed ConfigMap/ops/a", "It has a fault");
    repo.write("shop/kustomization.yaml", "resources:\n  - gone.yaml\n  - b.yaml\n");
    assertThat(diff(2)).doesNotContain("pruned");
  }

  @ParameterizedTest
  @CsvSource({
    "2, apps/listed.yaml",
    "2, base/a.yaml",
    "2, child/deep/a.yaml",
    "2, component/a.yaml",
    "2, charts/web/values.yaml",
    "0, apps/unlisted.yaml",
    "0, child/README.md",
    "0, elsewhere/a.yaml",
  })
  void aBuildThatAlreadyFailedFailsTheChangesThatMayReachIt(int exit, String file) {
    repo.write("cluster/all.yaml", kustomization("apps", ""))
        .write(
            "apps/kustomization.yaml",
            "resources: [listed.yaml, owners.yaml, ../base] # unlisted.yaml\n" + UNPATCHABLE)
        .write("apps/listed.yaml", "")
        .write(
            "apps/owners.yaml",
            kustomization("child", "components: [../component]"),
            release("web", ""))
        .write("base/kustomization.yaml", "resources: [a.yaml]")
        .write("base/a.yaml", "")
        .write("component/kustomization.yaml", "{kind: Component, resources: [a.yaml]}")
        .chart("web", "", "")
        .commit()
        .write(file, configMap("new", ""));

    assertThat(diff(exit))
        .contains(
            exit == 0 ? "No changes" : "Kustomization/ops/apps: not rendered. Changed: " + file);
  }

  @ParameterizedTest
  @ValueSource(strings = {"one", "two"})
  void showsAChangeOfAnObjectThatAlreadyHadTwoOwners(String owner) {
    repo.write("cluster/all.yaml", kustomization("one", ""), kustomization("two", ""))
        .write("one/a.yaml", configMap("a", "k: one"))
        .write("two/a.yaml", configMap("a", "k: two"))
        .commit();
    diff(0);

    repo.write(owner + "/a.yaml", configMap("a", "k: other"));

    assertThat(diff(1)).contains("~ changed ConfigMap/ops/a", "-     " + owner);
  }

  @Test
  void aConfigMapReachesTheOwnersBelowAFailedBuildThatNameIt() {
    String owners = kustomization("apps", "");
    repo.write("cluster/all.yaml", owners, configMap("tuning", ""), configMap("other", ""))
        .write("apps/kustomization.yaml", "resources: [a.yaml]\n" + UNPATCHABLE)
        .write("apps/a.yaml", release("web", "valuesFrom: [{kind: ConfigMap, name: tuning}]"))
        .commit();

    repo.write("cluster/all.yaml", owners, configMap("tuning", ""), configMap("other", "k: v"));
    assertThat(diff(1)).doesNotContain("Not seen");
    repo.write("cluster/all.yaml", owners, configMap("tuning", "k: v"), configMap("other", ""));
    assertThat(diff(2)).contains("not rendered. Changed: ConfigMap/ops/tuning.");
  }

  @Test
  void saysThatAChartWasNotSeenOnlyIfItsValuesOrVersionChange() {
    repo.write("cluster/a.yaml", remoteRelease("1", "")).commit();
    assertThat(diff(0)).startsWith("No changes\n");

    repo.write("cluster/a.yaml", remoteRelease("1", "timeout: 1m"));
    assertThat(diff(1)).doesNotContain("Not seen");
    repo.write("cluster/a.yaml", remoteRelease("2", ""));
    assertThat(diff(1))
        .startsWith("1 changed in 1 owner; 1 not seen\n")
        .contains("HelmRelease/ops/web: not rendered. Changed: OCIRepository/ops/web. Cause: oci:");
    diff(2, "--strict");
    repo.write("cluster/a.yaml", remoteRelease("1", "values: {image: {repository: a, tag: b}}"));
    assertThat(Yaml.KUBECTL.first(diff(1, "-o", "json"), "diff").at("/unseen/0").toString())
        .startsWith(
            "{\"owner\":\"HelmRelease/ops/web\",\"reason\":\"not rendered\",\"differences\":[\"spec.values\"]");
    repo.write("cluster/a.yaml", configMap("a", ""));
    assertThat(diff(1)).contains("HelmRelease/ops/web: removed, with objects that could not be");
  }

  @Test
  void failsForAnotherVersionOfARemoteBaseThatCannotBeFetched() {
    String resources = "resources: [a.yaml, 'https://git.example/org/base//deploy?ref=%s']";
    repo.write("cluster/kustomization.yaml", resources.formatted("v1"))
        .write("cluster/a.yaml", configMap("a", ""))
        .commit();

    repo.write("cluster/a.yaml", configMap("a", "k: v"));
    assertThat(diff(1)).doesNotContain("Not seen");
    undo();
    repo.write("cluster/kustomization.yaml", resources.formatted("v2"));
    assertThat(diff(2)).contains("rendered only in part. Changed: cluster/kustomization.yaml.");
  }

  @Test
  void namesTheReleaseWhoseEncryptedValuesChange() {
    String secret =
        object(
            "Secret",
            "tuning",
            "stringData: {values.yaml: 'ENC[AES256_GCM,data:%s,iv:AA==,tag:AA==,type:str]'}\n"
                + "sops: {version: 3.9.0, mac: 'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]'}");
    repo.write("cluster/all.yaml", kustomization("apps", "decryption: {provider: sops}"))
        .write("apps/web.yaml", release("web", "valuesFrom: [{kind: Secret, name: tuning}]"))
        .write("apps/secret.yaml", secret.formatted("AAAA"))
        .chart("web", "", "")
        .commit();
    diff(0);

    repo.write("apps/secret.yaml", secret.formatted("BBBB"));

    assertThat(diff(1))
        .contains(
            "HelmRelease/ops/web: rendered without the key to encrypted values. Changed: Secret/ops/tuning.");
  }

  @Test
  void aResourceSetIsNotExpandedAndCountsOnceAChangeReachesIt() {
    String set =
        """
        apiVersion: fluxcd.controlplane.io/v1
        kind: ResourceSet
        metadata: {name: tenants, namespace: ops}
        spec:
          inputs: [{tenant: %s}]
          resources:
            - apiVersion: kustomize.toolkit.fluxcd.io/v1
              kind: Kustomization
              metadata: {name: << inputs.tenant >>}
              spec: {path: ./tenants/<< inputs.tenant >>}
        """;
    repo.write("cluster/set.yaml", set.formatted("red"))
        .write("cluster/apps.yaml", kustomization("apps", "dependsOn: [{name: red}]"))
        .write("apps/a.yaml", "")
        .write("tenants/red/a.yaml", configMap("a", ""))
        .commit();
    Programs.Result render = repo.render();
    assertThat(render.exit()).as("the set may make the dependency").isZero();
    assertThat(render.err())
        .contains("unresolved: ResourceSet/ops/tenants: cluster/set.yaml:1: is not expanded");
    diff(0);

    repo.write("cluster/set.yaml", set.formatted("blue"));
    assertThat(diff(1)).contains("ResourceSet/ops/tenants: not expanded. Changed: spec.inputs.");
    undo();
    repo.write("tenants/red/a.yaml", "");
    assertThat(diff(1)).contains("not expanded. Changed: tenants/red/a.yaml.");
  }

  @Test
  void aStackCountsOnceItsPackageOrAnInstanceChanges() {
    String instance =
        "{apiVersion: example.com/v1, kind: App, metadata: {name: a, namespace: ops}, spec: {size: %d}}";
    repo.write(
            "cluster/stack.yaml",
            """
            apiVersion: %s
            kind: Stack
            metadata: {name: app, namespace: ops}
            spec: {sourceRef: {kind: GitRepository, name: repo}, path: ./app}
            """
                .formatted(Stack.KIND.apiVersion()))
        .write("cluster/a.yaml", instance.formatted(1))
        .write("app/.registry/behavior.yaml", "crd: {apiVersion: example.com/v1, kind: App}")
        .commit();
    diff(0);

    repo.write("cluster/a.yaml", instance.formatted(2)).write("app/base/a.yaml", "");

    assertThat(diff(1))
        .contains("Stack/ops/app: not expanded. Changed: App/ops/a, app/base/a.yaml.");
  }

  @ParameterizedTest
  @CsvSource({
    "true, a.yaml:3: bad, a.yaml:14: bad",
    "true, a.yaml:3:7: bad (b.yml:1), a.yaml:4:9: bad (b.yml:2)",
    "true, web/templates/_x.tpl:3: bad at line 2, web/templates/_x.tpl:5: bad at line 4",
    "true, spec.patches[0]:3: bad, spec.patches[0]:4: bad",
    "false, a.yaml:3: bad, b.yaml:3: bad",
    "false, a.yaml:3: web:1 is bad, a.yaml:3: web:2 is bad",
  })
  void aFindingWhoseLineMovedIsTheSame(boolean same, String one, String other) {
    Finding was = new Finding(Finding.Severity.FAULT, "owner", one);
    Finding now = new Finding(Finding.Severity.FAULT, "owner", other);

    assertThat(was.withoutLines().equals(now.withoutLines())).isEqualTo(same);
  }

  private static String source(String name, String url, String ref) {
    return """
    ---
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata: {name: %s, namespace: ops}
    spec: {interval: 1h, url: "%s", ref: {%s}}
    """
        .formatted(name, url, ref);
  }

  /** Changes a folder that a Kustomization reads through a second GitRepository. */
  private Programs.Result diffThrough(String url, String ref) {
    String variables = "postBuild: {substituteFrom: [{kind: Secret, name: absent}]}";
    repo.write(
            "cluster/all.yaml",
            source("repo", "ssh://git@git.invalid/fleet", "branch: main"),
            kustomization("tenants", variables))
        .write(
            "tenants/all.yaml",
            source("second", url, ref),
            kustomization("shop", "sourceRef: {kind: GitRepository, name: second}"))
        .write("shop/a.yaml", configMap("a", "a: b"))
        .commit()
        .write("shop/a.yaml", configMap("a", "a: c"));
    return repo.diff("--offline");
  }

  @Test
  void aBranchIsTheSameUnderItsFullName() {
    assertThat(diffThrough("https://git.invalid/fleet.git", "name: refs/heads/main").out())
        .contains("changed ConfigMap/ops/a");
  }

  @Test
  void aTagOfTheSameRepositoryIsNotTheCheckout() {
    assertThat(diffThrough("https://git.invalid/fleet.git", "tag: main").ok())
        .startsWith("No changes");
  }

  @Test
  void aSourceWithAnUnresolvedUrlMayBeTheCheckout() {
    assertThat(diffThrough("https://${host}/fleet", "branch: main").out())
        .contains("Kustomization/ops/shop: not rendered. Changed: shop/a.yaml");
  }
}
