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
 * those that their pods or Providers use, and those that their owners take variables or Helm values
 * from. It knows only the Secrets that the caller may read, as they are now.
 */
public final class KnownSecrets {
  static final int DEEPEST = 10;

  /** Masking a shorter value would garble the counts and exit codes of a message. */
  private static final int SHORTEST = 6;

  /** Its own, since a Secret that may not be read hides no cause and needs no note. */
  private final ObjectCache cache;

  private final Scrubber scrubber = new Scrubber();
  private final Set<ObjectId> seen = new HashSet<>();

  public KnownSecrets(KubeClient kube, Kinds kinds) {
    this(new ObjectCache(kube, kinds));
  }

  KnownSecrets(ObjectCache cache) {
    this.cache = cache;
  }

  public String scrub(String text) {
    return scrubber.scrub(text);
  }

  Scrubber scrubber() {
    return scrubber;
  }

  /** Learns every value that a pod is given, however short. False if one may not be read. */
  boolean addAllOf(JsonNode pod) {
    List<ObjectId> secrets = referencesIn(pod).toList();
    cache.readAhead(secrets);
    secrets.forEach(secret -> cache.get(secret).ifPresent(scrubber::hideValuesOf));
    return secrets.stream()
        .allMatch(secret -> cache.lacks(secret) || cache.get(secret).isPresent());
  }

  /** Declares an object's name public. Masking a user name within it would only give that away. */
  void allow(ObjectId object) {
    scrubber.allow(object.toString());
  }

  /** Learns what it can of the Secrets of some objects, their controllers and their owners. */
  public KnownSecrets around(List<ObjectId> objects) {
    for (ObjectId object : objects) {
      allow(object);
      cache.get(object).ifPresent(this::addAround);
    }
    return this;
  }

  void addAround(JsonNode object) {
    addAround(object, 0);
  }

  private void addAround(JsonNode object, int depth) {
    if (depth > DEEPEST || !seen.add(ObjectId.of(object))) {
      return;
    }
    add(object);
    above(object).flatMap(id -> cache.get(id).stream()).forEach(live -> addAround(live, depth + 1));
  }

  /** The objects whose Secrets may show in the messages of this one. */
  static Stream<ObjectId> above(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    Stream<ObjectId> provider =
        Stream.ofNullable(object.at("/spec/providerRef/name").textValue())
            .filter(_ -> id.kind().equals("Alert"))
            .map(name -> new ObjectId(id.group(), "Provider", id.namespace(), name));
    return Stream.of(
            Owner.namedBy(object).stream().map(Owner::id),
            Trail.controllerOf(object).stream(),
            provider)
        .flatMap(ids -> ids);
  }

  /** A Provider's Secret may hold its address, which Flux quotes when it cannot post there. */
  static Stream<ObjectId> namedBy(JsonNode object) {
    return FluxObject.isOne(object) && !FluxObject.of(object).is("Provider")
        ? SecretUse.inputsOf(object, "Secret")
        : referencesIn(object);
  }

  /** Learns what it can of the Secrets that one object names. */
  void add(JsonNode object) {
    List<ObjectId> secrets = namedBy(object).filter(seen::add).toList();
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

  private static Stream<ObjectId> referencesIn(JsonNode object) {
    return Stream.of("secretKeyRef", "secretRef", "secret")
        .flatMap(field -> object.path("spec").findValues(field).stream())
        .map(reference -> reference.path("name").asText(reference.path("secretName").asText()))
        .map(name -> new ObjectId("", "Secret", ObjectId.of(object).namespace(), name));
  }
}
