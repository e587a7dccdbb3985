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
 * The changes that make an object safe for server-side apply, Flux's and a few more. Helm's own
 * writes get them too. They do not get the rule for empty fields, which {@link DesiredObject} adds.
 */
public final class Normalization {
  private static final List<String> POD_SPECS =
      List.of("/spec", "/spec/template/spec", "/spec/jobTemplate/spec/template/spec");

  private static final List<String> SERVER_FIELDS =
      List.of(
          "uid",
          "resourceVersion",
          "generation",
          "selfLink",
          "creationTimestamp",
          "deletionTimestamp",
          "managedFields");

  /** Their writers keep changing or removing these, so applying them would never end. */
  private static final List<String> CLUSTER_ANNOTATIONS =
      List.of(
          "kubectl.kubernetes.io/last-applied-configuration",
          "deployment.kubernetes.io/revision",
          "deprecated.daemonset.template.generation");

  private Normalization() {}

  public static void apply(ObjectNode object) {
    ObjectId id = ObjectId.of(object);
    ObjectNode metadata = object.withObjectProperty("metadata");
    dropWhatTheClusterWrote(object, metadata);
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

  /** A manifest that was saved from {@code kubectl get} describes an object of the past. */
  private static void dropWhatTheClusterWrote(ObjectNode object, ObjectNode metadata) {
    String uid = metadata.path("uid").asText("");
    if (!uid.isEmpty()
        && ObjectId.of(object).is("batch", "Job")
        && object.path("spec") instanceof ObjectNode spec
        && !spec.path("manualSelector").asBoolean()) {
      // The server gives a Job a selector and labels for its own UID, and refuses another's.
      spec.remove("selector");
      for (JsonNode labels :
          List.of(metadata.path("labels"), spec.at("/template/metadata/labels"))) {
        if (labels instanceof ObjectNode map) {
          map.removeIf(value -> value.asText().equals(uid));
        }
      }
    }
    if (metadata.hasNonNull("deletionTimestamp")) {
      metadata.remove("deletionGracePeriodSeconds");
    }
    metadata.remove(SERVER_FIELDS);
    if (metadata.path("annotations") instanceof ObjectNode annotations) {
      annotations.remove(CLUSTER_ANNOTATIONS);
    }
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
            "the value of stringData." + key + " is not a string; put it in quotes");
      }
      if (secret.has("data") && !secret.path("data").isObject()) {
        throw new WeirException("data must be a map");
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
