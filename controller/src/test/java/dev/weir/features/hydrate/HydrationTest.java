package dev.weir.features.hydrate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HydrationTest {
  private static final String SETTERS = "packages/web/setters.yaml";

  @TempDir private Path folder;
  private Checkout fleet;

  @BeforeEach
  void copyTheSample() {
    fleet = Checkout.ofSample(folder.resolve("fleet"));
  }

  @Test
  void theSampleComesOutAsCommittedAndAsKustomizeBuildsIt() {
    Map<String, String> committed = fleet.files();
    assertThat(fleet.hydrate("--check")).isEqualTo(new Programs.Result(0, "", ""));

    fleet.hydrate("--clean").ok();
    assertThat(fleet.root().toFile().list()).containsOnly("packages", "overlays");
    fleet.hydrate().ok();

    assertThat(fleet.files()).isEqualTo(committed);
    assertThat(committed.get("manifests/core/kpt-01-web.yaml"))
        .isEqualTo(Programs.run(fleet.root(), "kustomize", "build", "overlays/core/web").ok());
  }

  @Test
  void checkPrintsADiffWithoutSecretsAndWritesNothing() {
    fleet.edit(SETTERS, "1.29", "1.30");
    fleet.write(
        "packages/web/s.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {p: hunter2}\n");
    Map<String, String> before = fleet.files();

    Programs.Result result = fleet.hydrate("--check");

    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.out())
        .contains(
            "+++ b/manifests/edge/kpt-01-web.yaml",
            "-      - image: nginx:1.29\n+      - image: nginx:1.30",
            "+# a Secret")
        .doesNotContain("hunter2");
    assertThat(fleet.files()).isEqualTo(before);
  }

  @Test
  void aNamedClusterLeavesTheOthersAlone() {
    fleet.edit(SETTERS, "1.29", "1.30");

    assertThat(fleet.hydrate("edge").ok().lines())
        .containsExactly(
            "updated manifests/edge/kpt-01-web.yaml", "updated rendered/web/deployment.yaml");
  }

  @Test
  void removesStaleOutputAndKeepsOrNamesWhatPeopleWrote() {
    List<String> kept =
        List.of(
            "manifests/README.md",
            "manifests/core/extra.yaml",
            "manifests/edge/kpt-notes.txt",
            "rendered/mine/a.yaml",
            "rendered/web/mine.yaml",
            "rendered/greeter/NOTES.md");
    fleet.write("packages/web/docs/README.md", "copied");
    fleet.hydrate().ok();
    fleet.remove("packages/web/docs");
    kept.forEach(path -> fleet.write(path, "mine"));
    fleet.remove("overlays/core");
    fleet.remove("packages/greeter");
    fleet.edit("overlays/edge/kustomization.yaml", "  - greeter\n", "");

    Programs.Result result = fleet.hydrate();

    assertThat(result.err().lines())
        .containsExactly(
            "warning: rendered/web/mine.yaml: is kept, since hydration did not make it",
            "warning: rendered/greeter/NOTES.md: is kept, since hydration did not make it");
    assertThat(
            fleet.files().keySet().stream()
                .filter(path -> path.matches("(manifests|rendered)/.*") && !kept.contains(path)))
        .containsOnly(
            "manifests/edge/kpt-00-web.yaml",
            "rendered/web/Kptfile",
            "rendered/web/deployment.yaml",
            "rendered/web/kustomization.yaml");
    assertThat(fleet.hydrate("--clean").err()).contains(kept);
    assertThat(fleet.files().keySet()).containsAll(kept);
  }

  @Test
  void aFolderThatPeopleWroteIsNotOverwrittenByAPackageOfItsName() {
    fleet.remove("rendered/web");
    fleet.write("rendered/web/deployment.yaml", "mine");

    fleet.assertRefuses("rendered/web/deployment.yaml: would be overwritten");
  }

  @Test
  void aSetterWithNoValueLeavesTheOldOutput() {
    fleet.edit("packages/greeter/Kptfile", "audience: fleet", "audience: all");
    fleet.edit(SETTERS, "tag:", "other:");

    fleet.assertRefuses("packages/web/deployment.yaml:13: the setter \"tag\" has no value");
  }

  @Test
  void aWrongChecksumLeavesTheOldOutput() {
    fleet.edit(SETTERS, "1.29", "1.30");
    fleet.edit(
        "packages/greeter/chart.yaml",
        "  annotations:\n",
        "  annotations:\n    experimental.helm.sh/chart-sum: sha256:00\n");
    fleet.edit(
        "packages/greeter/chart.yaml",
        "    templateOptions:",
        "    chart: AAAA\n    templateOptions:");

    fleet.assertRefuses("packages/greeter/chart.yaml:6: checksum mismatch");
  }

  @Test
  void aMissingOverlayListOrPackageLeavesTheOldOutput() {
    fleet.edit(SETTERS, "1.29", "1.30");
    fleet.assertRefuses("there is no cluster \"egde\"", "egde");
    fleet.remove("overlays/edge/web");
    fleet.assertRefuses(
        "overlays/edge/kustomization.yaml:5: the overlay overlays/edge/web is missing");
    fleet.write("overlays/edge/kustomization.yaml", "");
    fleet.assertRefuses("resources must list the cluster's overlays");
    fleet.remove("overlays/edge/kustomization.yaml");
    fleet.assertRefuses("overlays/edge/kustomization.yaml is missing");
    fleet.remove("packages/web");
    fleet.assertRefuses("rendered/web is in use, but packages/web is gone", "core");
  }

  @Test
  void aFailureWhileWritingIsUndone() throws IOException {
    fleet.edit(SETTERS, "1.29", "1.30");
    fleet.edit("overlays/edge/kustomization.yaml", "  - greeter\n", "");
    Files.createDirectories(fleet.root().resolve("manifests/edge/kpt-00-web.yaml/in-the-way"));

    fleet.assertRefuses("nothing was changed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rendered", "rendered/web", "manifests", "manifests/edge"})
  void neverWritesThroughALinkedFolder(String path) throws IOException {
    Checkout elsewhere =
        new Checkout(Files.move(fleet.root().resolve(path), folder.resolve("elsewhere")));
    Files.createSymbolicLink(fleet.root().resolve(path), elsewhere.root());
    Map<String, String> before = elsewhere.files();

    assertThat(fleet.hydrate().err()).contains(path + ": is a symbolic link");
    fleet.hydrate("--clean");

    assertThat(elsewhere.files()).isEqualTo(before);
  }

  @Test
  void replacesLinksInTheOutputAndNotTheirTargets() throws IOException {
    Checkout elsewhere =
        new Checkout(Programs.write(folder.resolve("elsewhere"), Map.of("a", "mine")));
    Map<String, String> committed = fleet.files();
    fleet.remove("rendered/greeter/default");
    fleet.remove("manifests/edge/kpt-01-web.yaml");
    Files.createSymbolicLink(fleet.root().resolve("rendered/greeter/default"), elsewhere.root());
    Files.createSymbolicLink(
        fleet.root().resolve("manifests/edge/kpt-01-web.yaml"), elsewhere.root().resolve("a"));

    fleet.hydrate().ok();

    assertThat(fleet.files()).isEqualTo(committed);
    assertThat(elsewhere.files()).isEqualTo(Map.of("a", "mine"));
    Files.createSymbolicLink(
        fleet.root().resolve("packages/web/leak"), elsewhere.root().resolve("a"));
    assertThat(fleet.hydrate().err())
        .contains("packages/web/leak: is not a file, nor a link to a file below");
  }

  @Test
  void buildsFromRenderedFilesAndNeverUndoesTheirEncryption() {
    fleet.edit(
        "rendered/web/deployment.yaml",
        "kind: Deployment\n",
        "kind: Deployment\nsops:\n  mac: ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]\n");
    fleet.edit("packages/web/setters.yaml", "1.29", "1.30");

    assertThat(fleet.hydrate("--from-rendered").ok()).doesNotContain("rendered/");
    fleet.assertRefuses("rendered/web/deployment.yaml: is encrypted with SOPS");
  }

  @Test
  void refusesAPatchInAClustersListSinceNoManifestWouldGetIt() {
    fleet.write("overlays/edge/kustomization.yaml", "resources: [web]\npatches: []\n");
    fleet.hydrate().ok();

    fleet.write(
        "overlays/edge/kustomization.yaml", "resources: [web]\npatches: [{path: p.yaml}]\n");

    fleet.assertRefuses("overlays/edge/kustomization.yaml:2: patches would have no effect");
  }

  @Test
  void warnsOfWhatRke2WouldMishandle() {
    fleet.write("manifests/edge/kpt-01-web.more.yml", "");
    fleet.write("manifests/edge/My_App.yaml", "");
    fleet.write("packages/greeter/x.yaml", "{apiVersion: a.b/v1, kind: X, metadata: {name: x}}");
    fleet.write(
        "packages/web/s.yaml",
        "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: 'ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]'}, sops: {mac: m}}");
    fleet.write(
        "packages/web/crd.yaml",
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: xs.a.b}, spec: {group: a.b, names: {kind: X}}}");

    Programs.Result result = fleet.hydrate("edge");

    assertThat(result.exit()).isZero();
    assertThat(result.err().lines()).hasSize(4);
    assertThat(result.err())
        .contains(
            "\"My_App\" is not a valid AddOn name",
            "kpt-01-web.yaml: collides with manifests/edge/kpt-01-web.more.yml",
            "kpt-01-web.yaml: Secret/s is encrypted",
            "kpt-00-greeter.yaml: X/x comes ahead of its CRD in manifests/edge/kpt-01-web.yaml");
  }
}
