package dev.weir.engines.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.memory.MemoryMeter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An object in the making, with the names it has had: patches and references may use any. */
final class Resource {
  private static final String NEEDS_HASH = "internal.config.kubernetes.io/needsHashSuffix";

  /** With its places in the indexes, and the labels and the namespace that it may be given. */
  private static final int BYTES = 600;

  private final ObjectNode body;
  private final Location origin;
  private final Schema schema;
  private final List<ResourceId> former = new ArrayList<>(0);
  private final List<String> prefixes = new ArrayList<>(0);
  private final List<String> suffixes = new ArrayList<>(0);
  private ResourceId id;
  private boolean generated;
  private boolean needsHash;

  Resource(ObjectNode body, Location origin, Schema schema) {
    MemoryMeter.current().take(BYTES);
    this.body = body;
    this.origin = origin;
    this.schema = schema;
    this.id = schema.idOf(body);
    this.needsHash = annotation(NEEDS_HASH).equals("enabled");
  }

  ObjectNode body() {
    return body;
  }

  Location origin() {
    return origin;
  }

  ResourceId id() {
    return id;
  }

  String kind() {
    return id.type().kind();
  }

  /** The namespace as it is written, which may be empty. */
  String namespace() {
    return Scalars.value(body.path("metadata").path("namespace"));
  }

  ResourceId originalId() {
    return former.isEmpty() ? id : former.getFirst();
  }

  List<ResourceId> formerIds() {
    return former;
  }

  List<ResourceId> allIds() {
    List<ResourceId> all = new ArrayList<>(former);
    all.add(id);
    return all;
  }

  List<String> prefixes() {
    return prefixes;
  }

  List<String> suffixes() {
    return suffixes;
  }

  boolean needsHash() {
    return needsHash;
  }

  void markGenerated(boolean withHash) {
    generated = true;
    needsHash = withHash;
  }

  /** Notes the present identity, before a step that may change it. */
  void rememberId() {
    if (former.isEmpty() || !former.getLast().equals(id)) {
      former.add(id);
    }
  }

  /** Reads the identity from the body again. Former ones follow a change of API version. */
  void refreshId() {
    Gvk before = id.type();
    id = schema.idOf(body);
    if (!before.equals(id.type())) {
      String apiVersion = id.type().apiVersion();
      former.replaceAll(
          old -> new ResourceId(Gvk.of(apiVersion, old.type().kind()), old.scope(), old.name()));
    }
  }

  /** Kustomize keeps all this in annotations of the object, where patches can notice it. */
  boolean hasHistory() {
    return generated || needsHash || !former.isEmpty();
  }

  void forgetHistory() {
    former.clear();
    prefixes.clear();
    suffixes.clear();
    generated = false;
    needsHash = false;
  }

  String annotation(String key) {
    return Scalars.text(body.path("metadata").path("annotations").path(key));
  }

  ObjectNode metadata() {
    return mapAt(body, "metadata");
  }

  /** The annotations, which are created if there are none. */
  ObjectNode annotations() {
    return mapAt(metadata(), "annotations");
  }

  /** Makes each label or annotation the string it was written as, and drops the map if empty. */
  void stringify(String field) {
    JsonNode map = body.path("metadata").path(field);
    for (Map.Entry<String, JsonNode> entry : map.properties()) {
      entry.setValue(new TextNode(Scalars.text(entry.getValue())));
    }
    if (!map.isMissingNode() && map.properties().isEmpty()) {
      metadata().remove(field);
    }
  }

  /** Runs a change whose failures do not name the object, and names it. */
  void edit(Runnable change) {
    String before = id.name();
    try {
      change.run();
    } catch (WeirException e) {
      throw new WeirException(
          "%s/%s from %s: %s".formatted(kind(), before, origin, e.getMessage()), e);
    }
  }

  private static ObjectNode mapAt(ObjectNode parent, String key) {
    return parent.get(key) instanceof ObjectNode map ? map : parent.putObject(key);
  }

  @Override
  public String toString() {
    return new ObjectId(id.type().group(), kind(), namespace(), id.name()).toString();
  }
}
