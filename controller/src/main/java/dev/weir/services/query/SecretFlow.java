package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.release.ReleaseValues.Layer;
import dev.weir.services.cluster.SecretUse;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.JsonWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells whether an owner may have put a Secret's value into an object, and reads no Secret to do
 * so. A search for the values would miss one that has been rotated, or cut as by {@code ${x:0:8}}.
 *
 * <p>An object is free of secrets if no owner above it reads a Secret or decrypts. Otherwise only
 * what stands in the source in plain text is known to be no secret. Whatever cannot be read counts
 * as a secret.
 */
final class SecretFlow {
  /** Owners can be made to refer to each other in more ways than anybody could follow. */
  private static final int MOST_VISITS = 1000;

  private final ObjectCache cache;
  private final LiveFacts facts;
  private final Definitions definitions;
  private int visits;

  SecretFlow(ObjectCache cache, LiveFacts facts, Definitions definitions) {
    this.cache = cache;
    this.facts = facts;
    this.definitions = definitions;
  }

  /** Why a secret may be in an object, such as "Kustomization/a/b decrypts with SOPS". */
  Optional<String> into(JsonNode object) {
    return into(object, new HashSet<>());
  }

  /**
   * Whether an owner's values, patches and ConfigMaps are now free of what others took from
   * Secrets.
   */
  boolean hasPlainInputs(JsonNode owner) {
    return Stream.concat(Stream.of(ObjectId.of(owner)), SecretUse.configsOf(owner))
        .allMatch(input -> through(input, new HashSet<>()).isEmpty());
  }

  /** A layer of values as its holder's source has it, with nothing substituted or decrypted. */
  Optional<JsonNode> plainValuesOf(JsonNode holder, Layer layer) {
    return plainTextOf(holder, new HashSet<>()).map(text -> valuesIn(text, layer));
  }

  /** What of a layer is known to be no secret: each value that this has at the same place. */
  JsonNode openValuesOf(JsonNode holder, Layer layer) {
    return into(holder).isEmpty()
        ? layer.values()
        : plainValuesOf(holder, layer).orElse(MissingNode.getInstance());
  }

  static JsonNode valuesIn(Manifest written, Layer layer) {
    try {
      return layer.in(written.body(), Limits.DEFAULT);
    } catch (WeirException _) {
      // It is YAML only once it has been decrypted, or has had its variables substituted.
      return MissingNode.getInstance();
    }
  }

  private Optional<String> into(JsonNode object, Set<ObjectId> asked) {
    return Owner.namedBy(object).stream()
        .flatMap(owner -> from(owner.id(), asked).stream())
        .findFirst();
  }

  /** {@code asked} has the owners below this one, since a root Kustomization applies itself. */
  private Optional<String> from(ObjectId id, Set<ObjectId> asked) {
    JsonNode owner = cache.get(id).orElse(null);
    if (owner == null || ++visits > MOST_VISITS) {
      return Optional.of(id + " cannot be read to see whether it uses Secrets");
    }
    if (SecretUse.readsSecrets(owner)) {
      return Optional.of(
          id + (owner.path("spec").has("decryption") ? " decrypts with SOPS" : " reads a Secret"));
    }
    if (mayLagItsSpec(FluxObject.of(owner))) {
      return Optional.of(
          id + " may not have applied its spec, and an earlier one may have used Secrets");
    }
    if (asked.contains(id)) {
      return Optional.empty();
    }
    Set<ObjectId> below = new HashSet<>(asked);
    below.add(id);
    return Stream.concat(Stream.of(id), SecretUse.configsOf(owner))
        .flatMap(input -> through(input, below).stream())
        .findFirst();
  }

  /** A release's failure does not count: with no source to compare, it would mask all below it. */
  private static boolean mayLagItsSpec(FluxObject owner) {
    boolean isStopped =
        owner.isSuspended()
            || Stream.of(Status.PAUSED, Status.CHANGE_HELD)
                .anyMatch(
                    type -> owner.condition(type).filter(FluxObject.Condition::isTrue).isPresent())
            || (owner.isFailed()
                && owner.outcome().filter(ready -> Blame.isHealthReason(ready.reason())).isEmpty());
    return !owner.isObserved() || (owner.is("Kustomization") && isStopped);
  }

  /** An owner passes on what has been put into its own spec, or into a ConfigMap that it reads. */
  private Optional<String> through(ObjectId input, Set<ObjectId> asked) {
    JsonNode live = cache.get(input).orElse(null);
    if (live == null) {
      return Optional.of(input + " cannot be read to see whether a Secret went into it")
          .filter(_ -> !cache.lacks(input));
    }
    return into(live, asked)
        .filter(_ -> plainTextOf(live, asked).filter(text -> agree(live, text.body())).isEmpty());
  }

  private Optional<Manifest> plainTextOf(JsonNode object, Set<ObjectId> asked) {
    return facts
        .ownerOf(object)
        .filter(owner -> owner.is("Kustomization"))
        .map(owner -> hasPlainPatches(owner, asked) ? owner : withoutPatches(owner))
        .flatMap(definitions::originsOf)
        .flatMap(origins -> origins.manifestOf(ObjectId.of(object)));
  }

  /** The patches of a Kustomization are not in its source: its own parent has written them. */
  private boolean hasPlainPatches(FluxObject kustomization, Set<ObjectId> asked) {
    if (kustomization.json().at("/spec/patches").isEmpty()) {
      return true;
    }
    Set<ObjectId> below = new HashSet<>(asked);
    below.add(kustomization.id());
    return into(kustomization.json(), below).isEmpty();
  }

  private static FluxObject withoutPatches(FluxObject kustomization) {
    ObjectNode copy = kustomization.json().deepCopy();
    copy.withObjectProperty("spec").remove("patches");
    return FluxObject.of(copy);
  }

  /** Compares the parts that an owner passes on. The server adds defaults to others. */
  private static boolean agree(JsonNode live, JsonNode written) {
    List<String> parts =
        switch (ObjectId.of(live).kind()) {
          case "ConfigMap" -> List.of("/data");
          case "HelmRelease" -> List.of("/spec/values", "/spec/postRenderers");
          case "Kustomization" -> List.of("/spec/postBuild/substitute", "/spec/patches");
          default -> List.of("/spec");
        };
    return parts.stream().allMatch(part -> isSame(live.at(part), written.at(part)));
  }

  static boolean isSame(JsonNode one, JsonNode other) {
    return (one.isMissingNode() || other.isMissingNode())
        ? one.isMissingNode() && other.isMissingNode()
        : JsonWriter.RAW
            .write(ReleaseValues.withFloats(one))
            .equals(JsonWriter.RAW.write(ReleaseValues.withFloats(other)));
  }
}
