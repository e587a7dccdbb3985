package dev.weir.engines.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.engines.sops.Keyring;
import dev.weir.engines.sops.RealSops;
import dev.weir.values.tree.MemoryTree;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CiphertextCheckTest {
  private static final String DECRYPTION = "decryption: {provider: sops}";
  private static final Map<String, String> FILES = new HashMap<>();
  private static Keyring keys = Keyring.EMPTY;

  @BeforeAll
  static void encrypt(@TempDir Path folder) {
    RealSops sops = RealSops.withNewKey(folder);
    keys = sops.keyring();
    Map.of(
            "t.env", "token=hunter2\n",
            "t.yaml", "token: hunter2\n",
            "t.json", "{\"token\": \"hunter2\"}",
            "t.ini", "[a]\ntoken = hunter2\n",
            "t.bin", "hunter2",
            "all.yaml", object("v1", "Secret", "stringData: {token: hunter2}"))
        .forEach((name, text) -> FILES.put(name, sops.encrypt(name, text)));
    String value = FILES.get("t.env").lines().findFirst().orElseThrow().substring(6);
    String file = "{t.yaml: " + new TextNode(FILES.get("t.yaml")) + "}";
    Map.of(
            "map.yaml", object("v1", "ConfigMap", "data: {token: hunter2}"),
            "custom.yaml", object("example.com/v1", "Database", "spec: {token: hunter2}"),
            "operator.yaml", object("isindir.github.com/v1alpha3", "SopsSecret", "spec: {a: b}"),
            "twice.yaml", object("v1", "ConfigMap", "data: " + file))
        .forEach((name, text) ->
            FILES.put(name, sops.encrypt(name, text, "--encrypted-regex", "^(data|spec)$")));
    FILES.put("plain.yaml", object("v1", "ConfigMap", "data: {a: 'ENC[AES256_GCM,data:...]'}"));
    FILES.put("pasted.yaml", object("v1", "Secret", "stringData: {token: '" + value + "'}"));
    FILES.put("embedded.yaml", object("v1", "Secret", "stringData: " + file));
    FILES.put(
        "child.yaml",
        object(
            "kustomize.toolkit.fluxcd.io/v1",
            "Kustomization",
            "spec: {patches: [{patch: " + new TextNode(FILES.get("map.yaml")) + "}]}"));
    FILES.put("value", value);
  }

  private static String object(String apiVersion, String kind, String rest) {
    return "apiVersion: %s\nkind: %s\nmetadata: {name: a}\n%s\n".formatted(apiVersion, kind, rest);
  }

  private static Built build(String kustomization, String spec, @Nullable Keyring with) {
    Map<String, String> files = new HashMap<>(FILES);
    files.put(
        "kustomization.yaml", kustomization.replace("VALUE", FILES.getOrDefault("value", "")));
    return Builds.of(MemoryTree.ofText(files), spec, with);
  }

  /** The last column tells whether {@code spec.decryption} helps. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          secretGenerator: [{name: a, envs: [t.env]}]                | t.env:1            | true
          secretGenerator: [{name: a, files: [t.yaml]}]              | t.yaml:1           | true
          secretGenerator: [{name: a, files: [t.json]}]              | t.json:2           | true
          secretGenerator: [{name: a, files: [t.ini]}]               | t.ini:2            | true
          secretGenerator: [{name: a, files: [t.bin]}]               | t.bin:2            | true
          secretGenerator: [{name: a, literals: ["t=VALUE"]}]        | kustomization.yaml | false
          configMapGenerator: [{name: a, envs: [t.env]}]             | t.env:1            | false
          configMapGenerator: [{name: a, files: [t.yaml]}]           | t.yaml:1           | false
          resources: [map.yaml]                                      | map.yaml:6         | true
          resources: [custom.yaml]                                   | custom.yaml:6      | true
          resources: [all.yaml]                                      | all.yaml:1         | true
          resources: [pasted.yaml]                                   | pasted.yaml:4      | false
          resources: [embedded.yaml]                                 | embedded.yaml:4    | false
          {resources: [plain.yaml], patches: [{path: map.yaml}]}     | map.yaml:6         | true
          """)
  void ciphertextFailsTheBuildUnlessItIsDecrypted(String kustomization, String at, boolean helps) {
    assertThatThrownBy(() -> build(kustomization, "", keys))
        .hasMessageStartingWith(at)
        .hasMessageContainingAll("is SOPS encrypted", "set spec.decryption", "decrypt: disabled")
        .hasMessageNotContainingAny("hunter2", "AES256");
    if (helps) {
      assertThat(build(kustomization, DECRYPTION, keys).objects().toString()).doesNotContain("iv:");
    } else {
      assertThatThrownBy(() -> build(kustomization, DECRYPTION, keys))
          .hasMessageStartingWith(at)
          .hasMessageContaining("spec.decryption covers only");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          resources: [plain.yaml]    |
          resources: [operator.yaml] |
          resources: [child.yaml]    |
          resources: [twice.yaml]    | decryption: {provider: sops}
          resources: [map.yaml]      | commonMetadata: {annotations: {kustomize.toolkit.fluxcd.io/decrypt: Disabled}}
          {resources: [map.yaml], commonAnnotations: {kustomize.toolkit.fluxcd.io/decrypt: disabled}} |
          {resources: [map.yaml], commonAnnotations: {kustomize.toolkit.fluxcd.io/decrypt: disabled}} | decryption: {provider: sops}
          """)
  void whatIsMeantForAnotherReaderPasses(String kustomization, @Nullable String spec) {
    assertThat(build(kustomization, Objects.toString(spec, ""), keys).objects().toString())
        .contains("ENC[AES256_GCM");
  }

  @Test
  void withoutKeysOnlyWhatNoKeyWouldMendFails() {
    String env = "secretGenerator: [{name: a, envs: [t.env]}]";

    assertThat(build(env, DECRYPTION, null).objects().getFirst().body().at("/data/token"))
        .isInstanceOf(Sealed.class);
    assertThat(build("resources: [map.yaml]", DECRYPTION, null).objects()).hasSize(1);
    assertThat(build("secretGenerator: [{name: a, files: [t.bin]}]", "", null).warnings())
        .singleElement()
        .asString()
        .contains("the controller will refuse it");
    assertThatThrownBy(() -> build(env, "", null)).hasMessageContaining("set spec.decryption");
    assertThatThrownBy(
            () -> build("configMapGenerator: [{name: a, envs: [t.env]}]", DECRYPTION, null))
        .hasMessageContaining("spec.decryption covers only");
  }
}
