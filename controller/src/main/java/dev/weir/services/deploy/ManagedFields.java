package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import java.util.Set;
import java.util.function.Predicate;

/** Rewrites the record of which manager set which fields. */
public final class ManagedFields {
  private ManagedFields() {}

  /**
   * A JSON patch that merges some entries into the manager's Apply entry; empty if none matches.
   *
   * @param staying fields of maps, which stay in the entries that have them
   */
  public static ArrayNode merge(
      JsonNode live, String fieldManager, Predicate<JsonNode> taken, Set<JsonPointer> staying) {
    ArrayNode kept = KubeJson.array();
    ObjectNode ours =
        KubeJson.object()
            .put("manager", fieldManager)
            .put("operation", "Apply")
            .put("apiVersion", live.path("apiVersion").asText())
            .put("fieldsType", "FieldsV1");
    ObjectNode fields = KubeJson.object();
    boolean tookAny = false;
    for (JsonNode entry : entriesOf(live)) {
      boolean isOurs = isApplyOf(entry, fieldManager);
      if (entry.has("subresource") || !(isOurs || taken.test(entry))) {
        kept.add(entry);
        continue;
      }
      ObjectNode going =
          entry.get("fieldsV1") instanceof ObjectNode set ? set.deepCopy() : KubeJson.object();
      ObjectNode rest = KubeJson.object();
      if (!isOurs) {
        staying.forEach(field -> move(going, rest, field));
      }
      if (!rest.isEmpty()) {
        kept.add(entry.<ObjectNode>deepCopy().<ObjectNode>set("fieldsV1", rest));
      }
      tookAny |= !isOurs && !going.isEmpty();
      going.forEachEntry((key, child) -> union(fields, key, child));
    }
    ArrayNode patch = KubeJson.array();
    if (tookAny) {
      // Replacing the version makes the server refuse the patch if the object has moved on.
      patch
          .addObject()
          .put("op", "replace")
          .put("path", "/metadata/resourceVersion")
          .set("value", live.at("/metadata/resourceVersion"));
      patch
          .addObject()
          .put("op", "replace")
          .put("path", "/metadata/managedFields")
          .set("value", kept.add(ours.<ObjectNode>set("fieldsV1", fields)));
    }
    return patch;
  }

  /** Moves a field from one set to another, with the maps above it that have no other field. */
  private static void move(ObjectNode from, ObjectNode to, JsonPointer field) {
    String key = "f:" + field.getMatchingProperty();
    if (!(from.get(key) instanceof ObjectNode child)) {
      return;
    }
    if (field.tail().matches()) {
      to.set(key, from.remove(key));
      return;
    }
    ObjectNode moved = to.get(key) instanceof ObjectNode earlier ? earlier : KubeJson.object();
    move(child, moved, field.tail());
    if (!moved.isEmpty()) {
      to.set(key, moved);
      if (child.size() == (child.has(".") ? 1 : 0)) {
        moved.setAll(child);
        from.remove(key);
      }
    }
  }

  /** In a field set, "." marks a node that is a member itself and has children too. */
  private static void union(ObjectNode into, String key, JsonNode child) {
    if (!(into.get(key) instanceof ObjectNode existing)) {
      into.set(key, child.deepCopy());
      return;
    }
    if (existing.isEmpty() != child.isEmpty()) {
      existing.putObject(".");
    }
    child.forEachEntry((name, grandchild) -> union(existing, name, grandchild));
  }

  static boolean isApplyOf(JsonNode entry, String manager) {
    return entry.path("manager").asText().equals(manager)
        && entry.path("operation").asText().equals("Apply");
  }

  private static JsonNode entriesOf(JsonNode object) {
    return object.path("metadata").path("managedFields");
  }
}
