package dev.weir.engines.build;

import static dev.weir.engines.build.FluxBuildAgreementTest.configMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Programs;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.LinkedTrees;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkedBuildTest {
  private static final Map<String, String> OVERLAYS =
      Map.of(
          "overlays/base/kustomization.yaml", "resources: [a.yaml]",
          "overlays/base/a.yaml", configMap("right"),
          "overlays/prod/kustomization.yaml", "resources: [../base]",
          "envs/base/kustomization.yaml", "resources: [a.yaml]",
          "envs/base/a.yaml", configMap("wrong"),
          "envs/prod", "-> ../overlays/prod",
          "top/kustomization.yaml", "resources: [../envs/prod]");

  @Test
  void aPathStartsBehindTheLinkAsInKustomize(@TempDir Path folder) throws IOException {
    LinkedTrees.write(folder, OVERLAYS);

    assertThat(Builds.names(Builds.of(LinkedTrees.of(OVERLAYS), "path: envs/prod")))
        .containsExactly("right");
    assertThat(Builds.names(Builds.of(LinkedTrees.of(OVERLAYS), "path: top")))
        .containsExactly("right");
    assertThat(Programs.weir("build", folder + "/top").ok())
        .isEqualTo(Programs.run(folder, "kustomize", "build", "top").ok());
  }

  @Test
  void aScanTakesEachObjectOnceHoweverManyLinksLeadToIt() {
    Map<String, String> files =
        Map.of(
            "app/a.yaml", "-> v2/b.yaml",
            "app/current", "-> v2",
            "app/v2/b.yaml", configMap("b"),
            "app/alias", "-> web",
            "app/web/kustomization.yaml", "resources: [c.yaml]",
            "app/web/c.yaml", configMap("c"),
            "app/x.yaml", "-> ../d.yaml",
            "d.yaml", configMap("d"));

    assertThat(Builds.names(Builds.of(LinkedTrees.of(files), "path: app")))
        .containsExactly("b", "c", "d");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          app/x.yaml             |
          app/db                 |
          app/shop.example.com   |
          app/deep/README.md     |
          app/kustomization.yaml |
          app                    |
          app/x.yaml             | resources: [x.yaml]
          app/x                  | resources: [x]
          app/x                  | resources: [x/a.yaml]
          app/x                  | components: [x]
          app/x.env              | 'configMapGenerator: [{name: a, envs: [x.env]}]'
          """)
  void namesABrokenLinkThatTheBuildNeeds(String link, @Nullable String kustomization) {
    Map<String, String> files = new HashMap<>(Map.of(link, "-> gone"));
    if (kustomization != null) {
      files.put("app/kustomization.yaml", kustomization);
    }

    assertThatThrownBy(() -> Builds.of(LinkedTrees.of(files), "path: app"))
        .hasMessageContaining(link + ": the symbolic link to \"gone\" leads nowhere");
  }

  @Test
  void aBrokenLinkIsNoMissingComponent() {
    Tree tree = LinkedTrees.of(Map.of("app/a.yaml", configMap("a"), "extra", "-> gone"));

    assertThatThrownBy(() ->
            Builds.of(tree, "path: app\ncomponents: [../extra]\nignoreMissingComponents: true"))
        .hasMessageStartingWith("extra: the symbolic link");
  }

  @ParameterizedTest
  @CsvSource({"result, /nix/x", "shop.example.com, ../../elsewhere"})
  void buildsBesideALinkOutOfTheSourceAndTellsOfIt(String link, String target) {
    Tree tree = LinkedTrees.of(Map.of("app/a.yaml", configMap("a"), "app/" + link, "-> " + target));

    Built built = Builds.of(Tarballs.read(Tarballs.write(tree), Limits.DEFAULT, "t"), "path: app");

    assertThat(Builds.names(built)).containsExactly("a");
    assertThat(built.warnings()).singleElement().asString().startsWith("app/" + link + ": the");
  }

  @Test
  void aLinkThatIsTooLargeFailsAScan() {
    Map<String, String> files = new HashMap<>(Map.of("app/db.v2", "-> ../db"));
    for (int i = 0; i < 10; i++) {
      files.put("db/" + i + ".yaml", configMap("c" + i));
    }
    Tree tree = LinkedTrees.of(files, Limits.DEFAULT.with(Limit.ENTRIES, 20));

    assertThatThrownBy(() -> Builds.of(tree, "path: app"))
        .hasMessageContainingAll("app/db.v2: the symbolic link", "--max-entries");
  }

  @Test
  void anOfflineScanFailsOnADanglingLinkToo(@TempDir Path folder) throws IOException {
    LinkedTrees.write(
        folder,
        Map.of(
            "app/a.yaml", configMap("a"),
            "app/result", "-> /nix/gone",
            "ks.yaml",
                """
                apiVersion: kustomize.toolkit.fluxcd.io/v1
                kind: Kustomization
                metadata: {name: app, namespace: ops}
                spec: {interval: 1h, path: app, prune: true, sourceRef: {kind: GitRepository, name: r}}
                """));
    String[] build = {"build", folder + "/app", "--kustomization-file=" + folder + "/ks.yaml"};
    assertThat(Programs.weir(build).ok()).contains("name: a");

    LinkedTrees.write(folder, Map.of("app/db", "-> ../gone"));

    assertThatThrownBy(Programs.weir(build)::ok).hasMessageContaining("app/db: the symbolic link");
  }
}
