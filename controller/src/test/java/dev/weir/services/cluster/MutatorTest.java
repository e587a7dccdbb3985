package dev.weir.services.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MutatorTest {
  private static final ResourceType DEPLOYMENT =
      new ResourceType("apps", "v1", "Deployment", "deployments", true);

  @ParameterizedTest
  @CsvSource({
    "apps, deployments,       true",
    "apps, *,                 true",
    "*,    deployments,       true",
    "*,    */*,               true",
    "apps, deployments/scale, false",
    "apps, statefulsets,      false",
    "'',   *,                 false"
  })
  void aWebhookReachesTheKindsOfItsRules(String group, String resource, boolean reaches) {
    assertThat(Mutator.reaches(webhook(group, resource, "ca").reach(), DEPLOYMENT))
        .isEqualTo(reaches);
  }

  @Test
  void aRenewedCertificateIsNoChange() {
    assertThat(webhook("apps", "*", "old"))
        .isEqualTo(webhook("apps", "*", "new"))
        .isNotEqualTo(webhook("batch", "*", "old"));
  }

  private static Mutator webhook(String group, String resource, String caBundle) {
    return Mutator.ofWebhooks(
        KubeJson.read(
            """
            {"metadata": {"name": "a"}, "webhooks": [{"clientConfig": {"caBundle": "%s"},
              "rules": [{"apiGroups": ["%s"], "resources": ["%s"]}]}]}
            """
                .formatted(caBundle, group, resource)
                .getBytes(UTF_8)));
  }
}
