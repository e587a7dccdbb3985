package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.hold.Hold;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.engines.stack.Parentage;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The object on whose behalf others are applied. Labels on each of them name it. */
public record Owner(OwnerKind kind, Key key) {
  private static final int LONGEST_NAME = 253;
  private static final List<OwnerKind> FLUX_KINDS =
      List.of(OwnerKind.KUSTOMIZATION, OwnerKind.HELM_RELEASE);

  /** The Kustomization or HelmRelease of this id, if it is the id of one. */
  public static Optional<Owner> of(ObjectId id) {
    return FLUX_KINDS.stream()
        .filter(kind -> id.is(kind.apiGroup(), kind.kind()))
        .map(kind -> new Owner(kind, new Key(id.namespace(), id.name())))
        .findFirst();
  }

  /**
   * The owner that an object is. Only its status tells the instance of a Stack, and an
   * ArtifactGenerator counts only if it manages namespaces.
   */
  public static Optional<Owner> of(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    if (id.is(OwnerKind.GENERATOR.apiGroup(), OwnerKind.GENERATOR.kind())) {
      return Optional.of(new Owner(OwnerKind.GENERATOR, new Key(id.namespace(), id.name())))
          .filter(_ -> object.at("/spec/managedNamespaces").isObject());
    }
    return object.at("/status/stack").isTextual() && object.at("/status/reclaimPolicy").isTextual()
        ? Optional.of(
            new Owner(OwnerKind.ofStack(id.group(), id.kind()), new Key(id.namespace(), id.name())))
        : of(id);
  }

  /** The owners that an object's labels name. A move leaves the labels of two for a moment. */
  public static List<Owner> namedBy(JsonNode object) {
    JsonNode labels = object.path("metadata").path("labels");
    return namedBy(name -> labels.path(name).asText(""));
  }

  public static List<Owner> namedBy(ObjectMeta metadata) {
    return namedBy(name -> metadata.labels().getOrDefault(name, ""));
  }

  private static List<Owner> namedBy(UnaryOperator<String> label) {
    OwnerKind stack =
        OwnerKind.ofStack(
            label.apply(Parentage.MARKS + "/group"), label.apply(Parentage.MARKS + "/kind"));
    return Stream.concat(FLUX_KINDS.stream(), Stream.of(stack, OwnerKind.GENERATOR))
        .map(kind ->
            new Owner(
                kind,
                new Key(label.apply(kind.group() + "/namespace"), label.apply(kind.nameLabel()))))
        .filter(owner -> !owner.key.name().isEmpty() && !owner.kind.kind().isEmpty())
        .toList();
  }

  public ObjectId id() {
    return new ObjectId(kind.apiGroup(), kind.kind(), key.namespace(), key.name());
  }

  /**
   * Its Hold, should it have one. A Stack's kind may have any name, so its group goes into a hash.
   */
  public ObjectId holdId() {
    return holdId("");
  }

  /** A Hold of something else than its prune, by what that one's name begins with. */
  public ObjectId holdId(String prefix) {
    String name = prefix + kind.kind().toLowerCase(Locale.ROOT) + "-" + key.name();
    if (kind.isOfStack() || name.length() > LONGEST_NAME) {
      String hash = Digests.sha256(kind.apiGroup() + "/" + this).substring(0, 8);
      name =
          name.substring(0, Math.min(name.length(), LONGEST_NAME - 10)).replaceFirst("\\.$", "")
              + "-"
              + hash;
    }
    return new ObjectId(
        Hold.KIND.group(), Hold.KIND.kind(), Hold.namespaceFor(key.namespace()), name);
  }

  public boolean isRelease() {
    return kind.equals(OwnerKind.HELM_RELEASE);
  }

  public boolean isGenerator() {
    return kind.equals(OwnerKind.GENERATOR);
  }

  public boolean holds(JsonNode object) {
    return namedBy(object).contains(this)
        || (isGenerator() && GeneratorRule.isArtifactOf(this, object));
  }

  /** The owners besides this one that an object's labels name. */
  public List<Owner> othersNamedBy(JsonNode object) {
    return namedBy(object).stream().filter(holder -> !holder.equals(this)).toList();
  }

  public Map<String, String> labels() {
    Map<String, String> labels = new LinkedHashMap<>();
    labels.put(kind.nameLabel(), key.name());
    labels.put(kind.group() + "/namespace", key.namespace());
    if (kind.isOfStack()) {
      labels.put(kind.group() + "/group", kind.apiGroup());
      labels.put(kind.group() + "/kind", kind.kind());
    }
    return labels;
  }

  /** Sets the owner labels on an object, and returns it. */
  public ObjectNode label(ObjectNode object) {
    labels().forEach(object.withObjectProperty("metadata").withObjectProperty("labels")::put);
    return object;
  }

  @Override
  public String toString() {
    return id().toString();
  }
}
