package dev.weir.services.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads and rewrites the record of which manager set which fields. */
public final class ManagedFields {
  private static final List<String> LEFTOVERS =
      List.of(
          "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration",
          "/metadata/annotations/kustomize.toolkit.fluxcd.io~1checksum",
          "/metadata/annotations/fluxcd.io~1sync-checksum",
          "/metadata/labels/fluxcd.io~1sync-gc-mark");

  private ManagedFields() {}

  /**
   * A JSON patch that makes the fields of kubectl and of the given managers ours, so that the next
   * apply removes those that the manifest lacks. It is empty if there is nothing to take.
   */
  static ArrayNode takeover(JsonNode live, String fieldManager, List<String> overridden) {
    ArrayNode patch =
        merge(
            live,
            fieldManager,
            entry -> {
              String manager = entry.path("manager").asText();
              boolean update = entry.path("operation").asText().equals("Update");
              return manager.startsWith("kubectl")
                  || overridden.stream().anyMatch(manager::startsWith)
                  || (update
                      && (manager.startsWith("before-first-apply")
                          || manager.startsWith(fieldManager)));
            });
    LEFTOVERS.stream()
        .filter(path -> !live.at(path).isMissingNode())
        .forEach(path -> patch.addObject().put("op", "remove").put("path", path));
    return patch;
  }

  /**
   * A JSON patch that merges some entries into the manager's Apply entry; empty if none matches.
   */
  public static ArrayNode merge(JsonNode live, String fieldManager, Predicate<JsonNode> taken) {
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
      } else {
        tookAny |= !isOurs;
        entry.path("fieldsV1").forEachEntry((key, child) -> union(fields, key, child));
      }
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

  /** The managers that an apply would take fields from, given its dry run. */
  static Set<String> losers(JsonNode live, JsonNode dryRun, String fieldManager) {
    Set<JsonNode> after = entriesOf(dryRun).valueStream().collect(Collectors.toSet());
    return entriesOf(live)
        .valueStream()
        .filter(entry -> !isApplyOf(entry, fieldManager) && !after.contains(entry))
        .map(entry -> entry.path("manager").asText())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The managers that a takeover patch would remove. */
  static Set<String> takenBy(ArrayNode takeover, JsonNode live) {
    Set<String> managers = new TreeSet<>();
    for (JsonNode operation : takeover) {
      if (operation.path("value").isArray()) {
        managers.addAll(entriesOf(live).findValuesAsText("manager"));
        operation.path("value").findValuesAsText("manager").forEach(managers::remove);
      }
    }
    return managers;
  }

  /** Whether another manager set a field by server-side apply. */
  static boolean isAppliedByOther(JsonNode live, JsonPointer field, String fieldManager) {
    return entriesOf(live)
        .valueStream()
        .anyMatch(entry ->
            entry.path("operation").asText().equals("Apply")
                && !isApplyOf(entry, fieldManager)
                && covers(entry.path("fieldsV1"), live, field));
  }

  private static boolean covers(JsonNode fields, JsonNode value, JsonPointer path) {
    if (path.matches()) {
      return !fields.isMissingNode();
    }
    if (!value.isArray()) {
      return covers(
          fields.path("f:" + path.getMatchingProperty()),
          value.path(path.getMatchingProperty()),
          path.tail());
    }
    JsonNode item = value.path(path.getMatchingIndex());
    return fields
        .propertyStream()
        .anyMatch(entry ->
            entry.getKey().startsWith("k:")
                && hasKey(item, entry.getKey().substring(2))
                && covers(entry.getValue(), item, path.tail()));
  }

  private static boolean hasKey(JsonNode item, String key) {
    return KubeJson.read(key.getBytes(UTF_8))
        .propertyStream()
        .allMatch(part -> item.path(part.getKey()).equals(part.getValue()));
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

  private static boolean isApplyOf(JsonNode entry, String manager) {
    return entry.path("manager").asText().equals(manager)
        && entry.path("operation").asText().equals("Apply");
  }

  private static JsonNode entriesOf(JsonNode object) {
    return object.path("metadata").path("managedFields");
  }
}
