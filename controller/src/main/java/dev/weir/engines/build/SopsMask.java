package dev.weir.engines.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.sops.Ciphertext;
import dev.weir.engines.sops.Sops;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.SecretValue;
import java.util.Base64;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Stands in for decryption where there are no keys, with the placeholder of {@code flux build}.
 *
 * @param asked whether the spec has {@code decryption}. If not, a parent's patch may still add it,
 *     so what {@code flux build} masks is masked, and no more.
 */
record SopsMask(boolean asked, Consumer<String> warnings) {
  private static final String MASK = "**SOPS**";

  void apply(Manifest object) {
    ObjectNode body = object.body();
    if (!object.id().kind().equals("Secret")) {
      return;
    }
    boolean whole = Sops.isEncrypted(body);
    boolean json = whole && body.path("type").asText().equals("kubernetes.io/dockerconfigjson");
    String mask = json ? "{\"mask\":\"" + MASK + "\"}" : MASK;
    if (whole) {
      body.remove("sops");
    }
    for (Map.Entry<String, JsonNode> entry : body.path("data").properties()) {
      if (whole || masks(SecretValue.decode(entry.getValue().asText(), ISO_8859_1))) {
        entry.setValue(
            new Sealed(
                Base64.getEncoder().encodeToString(mask.getBytes(UTF_8)),
                entry.getValue().asText()));
      }
    }
    for (Map.Entry<String, JsonNode> entry : body.path("stringData").properties()) {
      if (whole || masks(entry.getValue().asText())) {
        entry.setValue(new Sealed(mask, entry.getValue().asText()));
      }
    }
    boolean masked =
        Stream.of("data", "stringData")
            .flatMap(field -> body.path(field).valueStream())
            .anyMatch(Sealed.class::isInstance);
    if (masked && !asked && !Sops.isExempt(body)) {
      warnings.accept(
          "%s: %s is SOPS encrypted, and the controller will refuse it without spec.decryption"
              .formatted(object.origin(), object.id()));
    }
  }

  private boolean masks(String value) {
    return Ciphertext.isIn(value) && (asked || value.contains("sops"));
  }
}
