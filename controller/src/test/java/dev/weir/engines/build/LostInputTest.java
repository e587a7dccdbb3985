package dev.weir.engines.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.values.tree.MemoryTree;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Input that Flux builds, with a part of it missing from the result. */
class LostInputTest {
  private static final String VARIABLES = "postBuild: {substitute: {one: a}}";

  private static Built build(Map<String, String> files, String spec) {
    return Builds.of(MemoryTree.ofText(files), spec);
  }

  @Test
  void aMisspeltFieldOfTheRootKustomizationFails() {
    assertThatThrownBy(() -> build(Map.of("kustomization.yaml", "resource: [a.yaml]"), ""))
        .hasMessageContaining("unknown field \"resource\" (did you mean \"resources\"?)");
    assertThat(build(Map.of("kustomization.yaml", "resource: []\nowner: me"), "").warnings())
        .hasSize(2);
  }

  @Test
  void objectsThatGetOneNameFailUnlessTheyAreEqual() {
    String first = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: v}}";
    String second = first.replace("name: a", "name: '${one}'");

    assertThat(build(Map.of("a.yaml", first, "b.yaml", second), VARIABLES).objects()).hasSize(1);
    assertThatThrownBy(() ->
            build(Map.of("a.yaml", first, "b.yaml", second.replace("k: v", "k: w")), VARIABLES))
        .hasMessageContaining(
            "b.yaml:1: after substitution, ConfigMap/a is also defined at a.yaml:1");
  }

  @Test
  void keysThatBecomeTheSameFail() {
    String map =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: v, '${one}': w}}";

    assertThatThrownBy(() -> build(Map.of("a.yaml", map), VARIABLES))
        .hasMessageContainingAll("a.yaml:1", "two keys become the same");
  }

  @Test
  void aGeneratorRefusesAnLfsPointer() {
    Map<String, String> files =
        Map.of(
            "kustomization.yaml",
            "configMapGenerator: [{name: a, files: [geo.db]}]",
            "geo.db",
            "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 9\n"
                .formatted("0".repeat(64)));

    assertThatThrownBy(() -> build(files, "")).hasMessageContaining("geo.db: is a Git LFS pointer");
  }

  @Test
  void aManifestIndentedWithNoBreakSpacesFails() {
    assertThatThrownBy(
            () -> build(Map.of("a.yaml", "kind: ConfigMap\ndata:\n\u00A0\u00A0a: b\n"), ""))
        .hasMessageContaining("a.yaml:3: the line holds a no-break space");
  }
}
