package dev.weir.engines.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a child is tied to its instance: by name, namespace, labels and owner reference. */
public final class Parentage {
  /** On a child: those with a higher number are deleted first. */
  public static final String DELETION_PRIORITY = "templatestacks.crossplane.io/deletion-priority";

  /** The prefix of the owner labels of children, and of their per-object controls. */
  public static final String MARKS = "stack.weir.dev";

  private static final String PARENT = "core.crossplane.io/parent-";

  /** Beside an owner reference. It stays when Kubernetes takes the reference away. */
  private static final String OWNER_UID = MARKS + "/owner-uid";

  /** Labels that grant rights or steer a controller, which are not an instance's to hand down. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?!app\\.kubernetes\\.io/)(.*\\.)?(kubernetes\\.io|k8s\\.io|weir\\.dev|toolkit\\.fluxcd\\.io|core\\.crossplane\\.io)/.*");

  /** Annotations by which a child would be left out of the build, not applied, or not deleted. */
  private static final Pattern STEERING =
      Pattern.compile(
          "(.*\\.)?(config\\.kubernetes\\.io|config\\.k8s\\.io|weir\\.dev|templatestacks\\.crossplane\\.io)/.*");

  private static final Set<String> UNPREFIXED =
      Set.of("Namespace", "CustomResourceDefinition", "APIService");

  /** Only Weir's guard may delete these, and never a foreground deletion of their instance. */
  private static final Set<String> DATA =
      Set.of(
          "PersistentVolumeClaim",
          "PersistentVolume",
          "StatefulSet",
          "Namespace",
          "CustomResourceDefinition",
          "Kustomization",
          "HelmRelease");

  private final String apiVersion;
  private final String kind;
  private final ObjectMeta instance;

  public Parentage(String apiVersion, String kind, ObjectMeta instance) {
    this.apiVersion = apiVersion;
    this.kind = kind;
    this.instance = instance;
  }

  public static long deletionPriorityOf(JsonNode child) {
    String text = child.path("metadata").path("annotations").path(DELETION_PRIORITY).asText("0");
    if (!text.matches("[-+]?\\d{1,18}")) {
      throw new WeirException(
          "%s: the annotation %s is \"%s\"; use a whole number"
              .formatted(ObjectId.of(child), DELETION_PRIORITY, text));
    }
    return Long.parseLong(text);
  }

  /**
   * Whether an instance may not set this key of a child's {@code labels} or {@code annotations}.
   */
  static boolean isReserved(String map, String key) {
    return (map.equals("labels") ? RESERVED : STEERING).matcher(key).matches();
  }

  /** Whether an object's parent labels name an instance, at any version. */
  public static boolean isParentOf(ObjectId instance, JsonNode object) {
    JsonNode labels = object.path("metadata").path("labels");
    return identityOf(instance).entrySet().stream()
        .allMatch(
            label -> labels.path(PARENT + label.getKey()).asText("").equals(label.getValue()));
  }

  /** Notes on a child that it has an owner reference to the instance, for {@link #areOrphaned}. */
  static void markIfReferring(String uid, ObjectNode child) {
    ObjectNode metadata = child.withObjectProperty("metadata");
    if (refersTo(uid, metadata)) {
      PackageCrd.mapIn(metadata, "annotations").put(OWNER_UID, uid);
    }
  }

  private static boolean refersTo(String uid, JsonNode metadata) {
    return metadata.path("ownerReferences").findValuesAsText("uid").contains(uid);
  }

  /**
   * Whether an instance was deleted with {@code --cascade=orphan}, as its live children show.
   * Kubernetes then strips their owner references and removes the finalizer {@code orphan}, often
   * before Weir has seen it.
   */
  public static boolean areOrphaned(String uid, List<? extends JsonNode> children) {
    List<JsonNode> referring =
        children.stream()
            .map(child -> child.path("metadata"))
            .filter(metadata -> metadata.path("annotations").path(OWNER_UID).asText().equals(uid))
            .toList();
    return !referring.isEmpty()
        && referring.stream().noneMatch(metadata -> refersTo(uid, metadata));
  }

  /** Outside its own namespace an instance's name is not unique, so a hash is added there. */
  String prefixFor(ObjectId child, boolean namespaced) {
    return isWithin(child, namespaced)
        ? instance.name() + "-"
        : instance.name()
            + "-"
            + Digests.sha256(instance.namespace() + "/" + instance.name()).substring(0, 8)
            + "-";
  }

  /** Kubernetes' garbage collector heeds no policy, so what is to stay gets no owner reference. */
  void adopt(ObjectNode child, boolean namespaced, boolean retained) {
    ObjectNode metadata = child.withObjectProperty("metadata");
    boolean within = isWithin(ObjectId.of(child), namespaced);
    if (!namespaced) {
      metadata.remove("namespace");
    } else if (within && !instance.namespace().isEmpty()) {
      metadata.put("namespace", instance.namespace());
    }
    ObjectNode labels = PackageCrd.mapIn(metadata, "labels");
    new TreeMap<>(instance.labels())
        .forEach((key, value) -> {
          if (!labels.has(key) && !RESERVED.matcher(key).matches()) {
            labels.put(key, value);
          }
        });
    identityOf(
            new ObjectId(ObjectId.groupOf(apiVersion), kind, instance.namespace(), instance.name()))
        .forEach((key, value) -> labels.put(PARENT + key, value));
    labels.put(PARENT + "version", ObjectId.versionOf(apiVersion));
    if (isShared(child)) {
      PackageCrd.mapIn(metadata, "annotations").put(MARKS + "/prune", "disabled");
    }
    if (within
        && !retained
        && !DATA.contains(child.path("kind").asText())
        && !isSet(metadata, "prune", "disabled")
        && !instance.uid().isEmpty()) {
      metadata
          .withArrayProperty("ownerReferences")
          .addObject()
          .put("apiVersion", apiVersion)
          .put("kind", kind)
          .put("name", instance.name())
          .put("uid", instance.uid())
          .put("controller", true);
    }
  }

  /**
   * A kind that gets no prefix, such as Namespace, has one name for all instances. The one that
   * happened to create it must not take it from the others.
   */
  private static boolean isShared(JsonNode child) {
    return UNPREFIXED.contains(child.path("kind").asText())
        && isSet(child.path("metadata"), "ssa", "ifnotpresent");
  }

  private static boolean isSet(JsonNode metadata, String control, String value) {
    return Stream.of("labels", "annotations")
        .anyMatch(marks ->
            metadata.path(marks).path(MARKS + "/" + control).asText().equalsIgnoreCase(value));
  }

  boolean isWithin(ObjectId child, boolean namespaced) {
    return instance.namespace().isEmpty()
        || (namespaced
            && (child.namespace().isEmpty() || child.namespace().equals(instance.namespace())));
  }

  private static Map<String, String> identityOf(ObjectId instance) {
    return new TreeMap<>(
        Map.of(
            "group",
            instance.group(),
            "kind",
            instance.kind(),
            "namespace",
            instance.namespace(),
            "name",
            instance.name()));
  }
}
