package dev.weir.services.cluster;

import dev.weir.values.manifest.Key;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.manifest.ObjectId;
import java.util.Map;
import java.util.Optional;

/** The object on whose behalf others are applied. Labels on each of them name it. */
public record Owner(Type type, Key key) {
  /**
   * How one kind of owner marks what it applies.
   *
   * @param group the prefix of its owner labels and of its per-object controls. Kinds of other API
   *     groups may share one, and two more labels then tell them apart.
   */
  public record Type(String kind, String apiGroup, String group, String fieldManager) {
    public static final Type KUSTOMIZATION =
        new Type("Kustomization", "kustomize.toolkit.fluxcd.io", "kustomize-controller");
    public static final Type HELM_RELEASE =
        new Type("HelmRelease", "helm.toolkit.fluxcd.io", "helm-controller");

    public Type(String kind, String group, String fieldManager) {
      this(kind, group, group, fieldManager);
    }

    /** The owner of this type that an object's labels name. */
    public Optional<Owner> holderOf(JsonNode object) {
      JsonNode labels = object.path("metadata").path("labels");
      Key key =
          new Key(
              labels.path(group + "/namespace").asText(""), labels.path(nameLabel()).asText(""));
      boolean ofThisKind =
          kindLabels().entrySet().stream()
              .allMatch(label -> labels.path(label.getKey()).asText().equals(label.getValue()));
      return key.name().isEmpty() || !ofThisKind
          ? Optional.empty()
          : Optional.of(new Owner(this, key));
    }

    /**
     * Whether a label or an annotation sets a control, such as {@code prune} to {@code disabled}.
     */
    public boolean controls(JsonNode object, String control, String value) {
      JsonNode metadata = object.path("metadata");
      String key = group + "/" + control;
      return metadata.path("annotations").path(key).asText().equalsIgnoreCase(value)
          || metadata.path("labels").path(key).asText().equalsIgnoreCase(value);
    }

    /**
     * Whether an object asks to be left alone: by a Kustomization wholly, by a release on drift.
     */
    public boolean isExempt(JsonNode object) {
      return equals(HELM_RELEASE)
          ? controls(object, "driftDetection", "disabled")
          : controls(object, "reconcile", "disabled") || controls(object, "ssa", "ignore");
    }

    private Map<String, String> kindLabels() {
      return apiGroup.equals(group)
          ? Map.of()
          : Map.of(group + "/group", apiGroup, group + "/kind", kind);
    }

    String nameLabel() {
      return group + "/name";
    }
  }

  public ObjectId id() {
    return new ObjectId(type.apiGroup(), type.kind(), key.namespace(), key.name());
  }

  public boolean holds(JsonNode object) {
    return type.holderOf(object).filter(this::equals).isPresent();
  }

  /** Sets the owner labels on an object, and returns it. */
  public ObjectNode label(ObjectNode object) {
    ObjectNode labels = object.withObjectProperty("metadata").withObjectProperty("labels");
    labels.put(type.nameLabel(), key.name()).put(type.group() + "/namespace", key.namespace());
    type.kindLabels().forEach(labels::put);
    return object;
  }

  @Override
  public String toString() {
    return id().toString();
  }
}
