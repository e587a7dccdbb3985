package dev.weir.e2e.sharing;

import static dev.weir.e2e.sharing.GitCharts.CHART_YAML;
import static dev.weir.e2e.sharing.GitCharts.awaitFailure;
import static dev.weir.e2e.sharing.GitCharts.configMap;
import static dev.weir.e2e.sharing.GitCharts.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SymbolicLinkTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();

  @Test
  void installsALinkedTemplateAndNamesItOnceItDangles() {
    sandbox
        .repo()
        .commitLinks(
            Map.of(
                "chart/templates/shared.yaml", "../../common/shared.yaml",
                "chart/README.md", "../../outside.md"));
    sandbox.push(
        Map.of("chart/Chart.yaml", CHART_YAML, "common/shared.yaml", configMap("shared", "one")));
    LiveObject release = release(sandbox, "", "");
    sandbox.object("ConfigMap", "shared").awaitText("/data/value", "one");

    sandbox.push(Map.of("common/shared.yaml", configMap("shared", "two")));
    sandbox.object("ConfigMap", "shared").awaitText("/data/value", "two");

    sandbox.push(Map.of(), "common");
    awaitFailure(release, "chart/templates/shared.yaml: the symbolic link");
    assertThat(sandbox.object("ConfigMap", "shared").exists()).isTrue();
  }

  @Test
  void followsLinksOutOfASparseCheckoutAndIntoAnInclude() {
    GitRepo other = sandbox.newRepo("other");
    other.commit("real/b.yaml", configMap("included", ""));
    other.commitLinks(Map.of("export/b.yaml", "../real/b.yaml"));
    sandbox.repo().commit(Map.of("v2/a.yaml", configMap("linked", ""), "unused/c.yaml", "c"));
    sandbox
        .repo()
        .commitLinks(
            Map.of(
                "app/a.yaml", "../current/a.yaml",
                "current", "v2",
                "app/more", "../vendor",
                "app/local", "../../other-checkout"));
    source("other", other, "");
    source(
        "repo",
        sandbox.repo(),
        """
        , sparseCheckout: [app], include: [
          {repository: {name: other}, fromPath: export, toPath: vendor},
          {repository: {name: other}, fromPath: real, toPath: app/local}]\
        """);

    sandbox.kustomization("app", "path: app").awaitReady();

    assertThat(sandbox.object("ConfigMap", "linked").exists()).isTrue();
    assertThat(sandbox.object("ConfigMap", "included").exists()).isTrue();
    assertThat(sandbox.kustomization("v2", "path: v2").awaitFailure("ArtifactFailed"))
        .contains("not found");
    assertThat(sandbox.object("Kustomization", "app").events().toString())
        .doesNotContain("symbolic link");
  }

  @Test
  void aGeneratorCopiesWhatALinkLeadsToAndNamesABrokenFolder() {
    sandbox.repo().commitLinks(Map.of("apps/shop", "../templates/web"));
    sandbox.push(Map.of("templates/web/a.yaml", configMap("generated", "")));
    LiveObject generator =
        sandbox.apply(
            """
            apiVersion: source.extensions.fluxcd.io/v1beta1
            kind: ArtifactGenerator
            metadata: {name: apps}
            spec:
              sources: [{alias: repo, kind: GitRepository, name: repo}]
              pathPattern: "@repo/apps/{app}"
              artifacts: [{name: "{app}", copy: [{from: "@repo/apps/{app}/**", to: "@artifact/"}]}]
            """);
    sandbox.kustomization("shop", "sourceRef: {kind: ExternalArtifact, name: shop}");
    sandbox.object("ConfigMap", "generated").awaitExists();

    sandbox.push(Map.of(), "templates");

    awaitFailure(generator, "apps/shop: the symbolic link");
    assertThat(sandbox.object("ExternalArtifact", "shop").exists()).isTrue();
  }

  @Test
  void keepsAnAppWhoseFolderLinkBreaks() {
    sandbox.repo().commitLinks(Map.of("apps/shop.example.com", "../base/shop"));
    sandbox.push(
        Map.of("base/shop/a.yaml", configMap("shop", ""), "apps/b.yaml", configMap("other", "")));
    LiveObject apps = sandbox.kustomization("apps", "path: apps");
    apps.awaitReady();

    sandbox.push(Map.of("base/store/a.yaml", configMap("shop", "")), "base/shop");

    awaitFailure(apps, "apps/shop.example.com: the symbolic link");
    assertThat(sandbox.object("ConfigMap", "shop").exists()).isTrue();
  }

  @Test
  void aLinkOutOfASparseCheckoutThatIsTooLargeBreaksAlone() {
    sandbox.startOwnWeir("--max-entries=100");
    Map<String, String> files = new HashMap<>(Map.of("docs/z/a.yaml", configMap("small", "")));
    for (int i = 0; i < 150; i++) {
      files.put("docs/" + i + ".md", "x");
    }
    sandbox.repo().commit(files);
    sandbox.repo().commitLinks(Map.of("deploy/docs", "../docs", "deploy/app/z", "../../docs/z"));
    source("repo", sandbox.repo(), ", sparseCheckout: [deploy]");

    sandbox.kustomization("app", "path: deploy/app").awaitReady();

    assertThat(sandbox.object("ConfigMap", "small").exists()).isTrue();
    awaitFailure(
        sandbox.kustomization("all", "path: deploy"),
        "deploy/docs: the symbolic link to \"../docs\" makes the source too large");
  }

  private void source(String name, GitRepo repo, String more) {
    sandbox.apply(
        """
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata: {name: %s}
        spec: {interval: 1h, url: "%s", ref: {branch: main}%s}
        """
            .formatted(name, repo.url(), more));
  }
}
