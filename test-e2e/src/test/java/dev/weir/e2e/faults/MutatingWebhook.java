package dev.weir.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Pki;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Site;
import dev.weir.e2e.harness.Wait;
import java.util.Base64;
import java.util.function.Function;

/**
 * A webhook for a sandbox's ConfigMaps. Its coming and going makes every Weir of the cluster look
 * at its ConfigMaps again, so it does not belong in the shared control plane.
 */
final class MutatingWebhook implements AutoCloseable {
  private final Site site;
  private final LiveObject configuration;

  /** Takes the JSON patch for a ConfigMap by its name, and waits until it is in force. */
  MutatingWebhook(Sandbox sandbox, Function<String, String> patch) {
    site =
        new Site(
            Site.Security.TLS,
            exchange -> {
              JsonNode request =
                  Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                      .path("request");
              String name = request.path("name").asText();
              exchange.getResponseHeaders().set("Content-Type", "application/json");
              Site.answer(
                  exchange,
                  200,
                  """
                  {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
                   "response": {"uid": %s, "allowed": true, "patchType": "JSONPatch", "patch": "%s"}}
                  """
                      .formatted(
                          request.path("uid"),
                          base64(name.equals("probe") ? "[]" : patch.apply(name))));
            });
    configuration =
        sandbox.apply(
            """
            apiVersion: admissionregistration.k8s.io/v1
            kind: MutatingWebhookConfiguration
            metadata: {name: %1$s}
            webhooks:
            - name: change.example.com
              admissionReviewVersions: [v1]
              sideEffects: None
              timeoutSeconds: 30
              clientConfig: {url: "%2$s", caBundle: %3$s}
              namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
              rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}]
            """
                .formatted(sandbox.namespace(), site.url(), base64(Pki.pem("ca.crt"))));
    Wait.until(
        "the webhook to be in force",
        () -> {
          sandbox.kubectl("create", "configmap", "probe", "--dry-run=server").ok();
          return !site.visits().isEmpty();
        });
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  void remove() {
    configuration.delete();
  }

  @Override
  public void close() {
    site.close();
  }
}
