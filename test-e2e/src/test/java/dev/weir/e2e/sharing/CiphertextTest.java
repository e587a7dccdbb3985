package dev.weir.e2e.sharing;

import static dev.weir.e2e.sharing.GitCharts.CHART_YAML;
import static dev.weir.e2e.sharing.GitCharts.awaitFailure;
import static dev.weir.e2e.sharing.GitCharts.configMap;
import static dev.weir.e2e.sharing.GitCharts.release;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CiphertextTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final String identity = Command.run("age-keygen").ok();

  @Test
  void anEncryptedEnvFileFailsTheBuildUntilDecryptionIsSet() {
    sandbox.push(
        Map.of(
            "kustomization.yaml",
            "secretGenerator: [{name: token, envs: [token.env], options: {disableNameSuffixHash: true}}]",
            "token.env",
            encrypted("token.env", "token=abc\n")));

    LiveObject shop = sandbox.kustomization("shop", "path: .");

    assertThat(shop.awaitFailure("BuildFailed"))
        .contains("token.env:1", "token is SOPS encrypted in data.token", "set spec.decryption");
    assertThat(sandbox.object("Secret", "token").exists()).isFalse();

    sandbox
        .kubectl("create", "secret", "generic", "keys", "--from-literal=a.agekey=" + identity)
        .ok();
    shop.patch("spec: {decryption: {provider: sops, secretRef: {name: keys}}}");
    sandbox.object("Secret", "token").awaitText("/data/token", "YWJj");
  }

  @Test
  void anEncryptedValuesFileIsNotReleasedUnlessTheObjectIsAnnotated() {
    sandbox.push(
        Map.of(
            "chart/Chart.yaml", CHART_YAML,
            "chart/templates/a.yaml", configMap("app", "{{ .Values.token }}"),
            "secrets.yaml", encrypted("secrets.yaml", "token: abc\n")));

    LiveObject release = release(sandbox, ", valuesFiles: [secrets.yaml]", "");

    awaitFailure(release, "is SOPS encrypted in data.value");
    assertThat(sandbox.object("ConfigMap", "app").exists()).isFalse();

    release.patch(
        "spec: {commonMetadata: {annotations: {kustomize.toolkit.fluxcd.io/decrypt: disabled}}}");
    sandbox.object("ConfigMap", "app").awaitExists();
  }

  private String encrypted(String name, String plain) {
    String recipient = identity.replaceAll("(?s).*public key: (\\S+).*", "$1");
    return Command.run(
            List.of("sops", "encrypt", "--age=" + recipient, "--filename-override=" + name),
            Map.of(),
            plain.getBytes(UTF_8))
        .ok();
  }
}
