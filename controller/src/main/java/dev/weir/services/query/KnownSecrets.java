package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.release.ValueTrace;
import dev.weir.services.cluster.SecretUse;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.manifest.SecretValue;
import dev.weir.values.yaml.Yaml;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Masks, in text from the cluster, the values of the Secrets that may have gone into some objects:
 * those that their pods use, and those that their owners take variables or Helm values from. It
 * knows only the Secrets that the caller may read, as they are now.
 */
final class KnownSecrets {
  private static final int DEEPEST = 10;

  /** Masking a shorter value would garble the counts and exit codes of a message. */
  private static final int SHORTEST = 6;

  /** Its own, since a Secret that may not be read hides no cause and needs no note. */
  private final ObjectCache cache;

  private final Scrubber scrubber = new Scrubber();
  private final Set<ObjectId> seen = new HashSet<>();

  KnownSecrets(KubeClient kube, Kinds kinds) {
    this.cache = new ObjectCache(kube, kinds);
  }

  String scrub(String text) {
    return scrubber.scrub(text);
  }

  /** Learns every value that a pod is given, however short. False if one may not be read. */
  boolean addAllOf(JsonNode pod) {
    List<ObjectId> secrets = usedByPodsOf(pod).toList();
    cache.readAhead(secrets);
    secrets.forEach(secret -> cache.get(secret).ifPresent(scrubber::hideValuesOf));
    return secrets.stream()
        .allMatch(secret -> cache.lacks(secret) || cache.get(secret).isPresent());
  }

  /** Declares an object's name public. Masking a user name within it would only give that away. */
  void allow(ObjectId object) {
    scrubber.allow(object.toString());
  }

  /** Learns what it can of the Secrets of an object, its controllers and its owners. */
  void addAround(ObjectId object) {
    cache.get(object).ifPresent(live -> addAround(live, 0));
  }

  void addAround(JsonNode object) {
    addAround(object, 0);
  }

  private void addAround(JsonNode object, int depth) {
    if (depth > DEEPEST || !seen.add(ObjectId.of(object))) {
      return;
    }
    add(object);
    Stream.concat(
            Owner.namedBy(object).stream().map(Owner::id), Trail.controllerOf(object).stream())
        .flatMap(above -> cache.get(above).stream())
        .forEach(above -> addAround(above, depth + 1));
  }

  /** Learns what it can of the Secrets that one object names. */
  void add(JsonNode object) {
    List<ObjectId> secrets =
        (FluxObject.isOne(object) ? SecretUse.inputsOf(object, "Secret") : usedByPodsOf(object))
            .filter(seen::add)
            .toList();
    cache.readAhead(secrets);
    secrets.stream()
        .flatMap(secret -> cache.get(secret).stream())
        .flatMap(secret -> secret.path("data").valueStream())
        .map(value -> SecretValue.decode(value.asText(), StandardCharsets.UTF_8))
        .flatMap(value ->
            FluxObject.of(object).is("HelmRelease")
                ? Stream.concat(Stream.of(value), helmValuesIn(value))
                : Stream.of(value))
        .filter(value -> value.strip().length() >= SHORTEST)
        .forEach(scrubber::hide);
  }

  private static Stream<String> helmValuesIn(String document) {
    try {
      return ValueTrace.leavesOf(Yaml.HELM.first(document, "")).stream()
          .map(leaf -> Yaml.text(leaf.value()));
    } catch (WeirException _) {
      // It is one value, for a targetPath.
      return Stream.empty();
    }
  }

  private static Stream<ObjectId> usedByPodsOf(JsonNode object) {
    return Stream.of("secretKeyRef", "secretRef", "secret")
        .flatMap(field -> object.path("spec").findValues(field).stream())
        .map(reference -> reference.path("name").asText(reference.path("secretName").asText()))
        .map(name -> new ObjectId("", "Secret", ObjectId.of(object).namespace(), name));
  }
}
