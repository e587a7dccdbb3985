package dev.weir.services.desired;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.List;
import java.util.Set;

/**
 * The changes that make an object safe for server-side apply, the same as Flux makes. Helm's own
 * writes get them too. They do not get the rule for empty fields, which {@link DesiredObject} adds.
 */
public final class Normalization {
  private static final List<String> POD_SPECS =
      List.of("/spec", "/spec/template/spec", "/spec/jobTemplate/spec/template/spec");

  private Normalization() {}

  public static void apply(ObjectNode object) {
    ObjectId id = ObjectId.of(object);
    ObjectNode metadata = object.withObjectProperty("metadata");
    metadata.remove(List.of("creationTimestamp", "managedFields"));
    metadata.removeIf(JsonNode::isNull);
    if (id.isCrd()) {
      dropPlaceholderCaBundle(object.at("/spec/conversion/webhook/clientConfig"));
    } else {
      object.remove("status");
    }
    if (id.is("", "Secret")) {
      foldStringData(object);
    }
    if (id.is("", "Service")) {
      defaultProtocol(object.path("spec").path("ports"));
    }
    containersOf(object).forEach(container -> defaultProtocol(container.path("ports")));
  }

  /** The containers of a built-in workload, without its init containers. */
  static List<JsonNode> containersOf(JsonNode object) {
    return Set.of("", "apps", "batch").contains(ObjectId.of(object).group())
        ? POD_SPECS.stream()
            .flatMap(pod -> object.at(pod).path("containers").valueStream())
            .toList()
        : List.of();
  }

  /** The server never stores {@code stringData}, so a key removed from it would stay for ever. */
  private static void foldStringData(ObjectNode secret) {
    if (secret.path("data").isNull()) {
      secret.remove("data");
    }
    if (!(secret.path("stringData") instanceof ObjectNode strings)) {
      return;
    }
    strings.forEachEntry((key, value) -> {
      if (!value.isTextual() && !value.isNull()) {
        throw new WeirException(
            ObjectId.of(secret)
                + ": the value of stringData."
                + key
                + " is not a string; put it in quotes");
      }
      if (secret.has("data") && !secret.path("data").isObject()) {
        throw new WeirException(ObjectId.of(secret) + ": data must be a map");
      }
      secret
          .withObjectProperty("data")
          .put(key, Base64.getEncoder().encodeToString(value.asText("").getBytes(UTF_8)));
    });
    secret.remove("stringData");
  }

  private static void defaultProtocol(JsonNode ports) {
    for (JsonNode port : ports) {
      if (port instanceof ObjectNode entry && entry.path("protocol").asText("").isEmpty()) {
        entry.put("protocol", "TCP");
      }
    }
  }

  /** Generators write a dummy bundle for an injector to replace; applying it would undo that. */
  private static void dropPlaceholderCaBundle(JsonNode clientConfig) {
    if (clientConfig instanceof ObjectNode config && config.has("caBundle")) {
      try {
        CertificateFactory.getInstance("X.509")
            .generateCertificate(
                new ByteArrayInputStream(
                    Base64.getMimeDecoder().decode(config.path("caBundle").asText())));
      } catch (CertificateException | IllegalArgumentException _) {
        config.remove("caBundle");
      }
    }
  }
}
