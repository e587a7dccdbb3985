package dev.weir.services.desired;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.build.Builder;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.engines.sops.Keyring;
import dev.weir.engines.sops.RealSops;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tree;
import dev.weir.values.yaml.ParseCache;
import dev.weir.values.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecoyBuildTest {
  private static final String CONFIG_MAP =
      "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: '%s'}\ndata: {%s}\n";

  private final Builder builder =
      new Builder(ParseCache.none(Limits.DEFAULT), Remotes.REFUSED, true);
  private final Scrubber scrubber = new Scrubber();
  private Map<String, byte[]> keys = Map.of();

  private List<String> pointers(String spec, String file, Predicate<String> isGiven) {
    Kustomization kustomization =
        ApiJson.decode(
            Yaml.KUBECTL.first("metadata: {name: apps, namespace: shop}\nspec: " + spec, "ks"),
            Kustomization.class);
    BuildInputs inputs = new BuildInputs(Map.of("pw", "hunter22", "tag", "v1"), Set.of("pw"), keys);
    scrubber.hide("hunter22");
    Tree tree = MemoryTree.ofText(Map.of("all.yaml", file));
    List<DesiredObject> objects =
        builder
            .build(tree, kustomization, inputs.variables(), Keyring.of(keys), scrubber)
            .objects()
            .stream()
            .map(object ->
                DesiredObject.ofKustomization(object, kustomization.spec().commonMetadata()))
            .toList();
    return new DecoyBuild(builder, tree, kustomization, inputs, scrubber)
        .secretFieldsOf(objects, isGiven).values().stream().flatMap(List::stream).toList();
  }

  @Test
  void findsAVariableInAnyFormAndLeavesTheRest() {
    String data = "whole: '${pw}', part: 'x${pw:0:3}', 'k${pw^^}': v, image: 'app:${tag}'";
    assertThat(pointers("{postBuild: {}}", CONFIG_MAP.formatted("a-${pw:1:4}", data), _ -> false))
        .containsExactlyInAnyOrder(
            "/metadata/name",
            "/data/whole",
            "/data/part",
            "/data/kHUNTER22",
            "/data/kHUNTER22/~key");
  }

  @Test
  void findsWhatWasDecrypted(@TempDir Path directory) {
    RealSops sops = RealSops.withNewKey(directory);
    keys = Map.of("identity.agekey", sops.identity().getBytes(UTF_8));
    String file =
        sops.encrypt(
            "all.yaml",
            CONFIG_MAP.formatted("a", "token: t, image: app"),
            "--encrypted-regex",
            "^token$");
    assertThat(pointers("{decryption: {provider: sops}}", file, _ -> false))
        .containsExactly("/data/token");
  }

  @Test
  void findsWhatAParentPutIntoTheSpec() {
    String spec =
        """
        {postBuild: {substitute: {host: db.corp-secret}},
         patches: [{target: {kind: ConfigMap}, patch: '[{op: add, path: /data/patched, value: corp-secret}]'},
                   {target: {kind: ConfigMap}, patch: '[{op: add, path: /data/open, value: open}]'}]}
        """;
    String file = CONFIG_MAP.formatted("a", "host: '${host:3:4}', image: 'app:${tag}', fixed: f");
    assertThat(pointers(spec, file, text -> text.contains("corp-secret")))
        .containsExactlyInAnyOrder("/data/host", "/data/patched");
    assertThat(pointers(spec, file, _ -> true))
        .containsExactlyInAnyOrder("/data/host", "/data/patched", "/data/open", "/data/image");
  }

  @Test
  void aChildIsToldWhichOfItsTextsAreSecretUnlessOneWasTransformed() {
    String file =
        CONFIG_MAP.formatted("plain", "url: 'db://${pw}', tag: '${tag^^}'")
            + "---\n"
            + CONFIG_MAP.formatted("changed", "url: '${pw^^}'");
    pointers("{postBuild: {}}", file, _ -> false);

    assertThat(
            scrubber.substitutedTextsOf(Yaml.KUBECTL.first(CONFIG_MAP.formatted("plain", ""), "")))
        .accepts("db://hunter22")
        .rejects("V1", "hunter");
    assertThat(
            scrubber.substitutedTextsOf(
                Yaml.KUBECTL.first(CONFIG_MAP.formatted("changed", ""), "")))
        .accepts("HUNTER22");
  }
}
