package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.plan.Leftover;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Client-side apply: from an object's earlier manifests, its new one and its live state to a JSON
 * merge patch. What a manifest once had and no longer has goes; what others added stays.
 */
final class ThreeWayMerge {
  /** The lists of built-in kinds that merge by key. Any other list is replaced whole. */
  private static final Map<String, List<String>> KEYS = keys();

  /** As in Helm, a custom resource gets only what changed between its manifests. */
  private final boolean builtIn;

  private ThreeWayMerge(boolean builtIn) {
    this.builtIn = builtIn;
  }

  /** Empty if there is nothing to change. */
  static ObjectNode patch(List<? extends JsonNode> earlier, JsonNode wanted, JsonNode live) {
    return patch(earlier, wanted, live, List.of());
  }

  /** The same, and it removes some fields that others have added. */
  static ObjectNode patch(
      List<? extends JsonNode> earlier, JsonNode wanted, JsonNode live, List<Leftover> removed) {
    JsonNode start = removed.isEmpty() ? live : Leftover.removeAll(removed, live);
    ObjectId id = ObjectId.of(wanted);
    ThreeWayMerge merge = new ThreeWayMerge(id.isBuiltIn() && !id.isCrd());
    JsonNode merged =
        earlier.isEmpty() ? merge.merge("", MissingNode.getInstance(), wanted, start) : start;
    for (JsonNode before : earlier) {
      merged = merge.merge("", before, wanted, merged);
    }
    return difference(live, merged);
  }

  private JsonNode merge(String field, JsonNode before, JsonNode wanted, JsonNode live) {
    if (!builtIn && before.equals(wanted) && !live.isMissingNode()) {
      return live;
    }
    if (wanted.isObject()) {
      return mergeMap(field, before, wanted, live);
    }
    boolean keyed = builtIn && KEYS.containsKey(field) && wanted.isArray() && live.isArray();
    return keyed ? mergeList(field, before, wanted, live) : wanted;
  }

  private JsonNode mergeMap(String field, JsonNode before, JsonNode wanted, JsonNode live) {
    ObjectNode merged = KubeJson.object();
    // A defaulted rollingUpdate must not outlive its strategy.
    boolean switched =
        builtIn
            && field.equals("strategy")
            && wanted.has("type")
            && !wanted.path("type").equals(live.path("type"));
    if (live instanceof ObjectNode map && !switched) {
      merged.setAll(map);
    }
    before.forEachEntry((key, value) -> {
      if (!wanted.has(key) && isMetadataMap(key) && merged.has(key)) {
        merged.set(key, mergeMap(key, value, KubeJson.object(), merged.path(key)));
      } else if (!wanted.has(key) && !value.isNull()) {
        merged.remove(key);
      }
    });
    wanted.forEachEntry((key, value) -> {
      if (!value.isNull()) {
        merged.set(key, merge(key, before.path(key), value, merged.path(key)));
      } else if (!before.path(key).isNull()) {
        merged.remove(key);
      }
    });
    return merged;
  }

  private static boolean isMetadataMap(String key) {
    return key.equals("labels") || key.equals("annotations");
  }

  private JsonNode mergeList(String field, JsonNode before, JsonNode wanted, JsonNode live) {
    Map<String, JsonNode> earlier = byKey(field, before);
    Map<String, JsonNode> present = byKey(field, live);
    ArrayNode merged = KubeJson.array();
    JsonNode none = MissingNode.getInstance();
    byKey(field, wanted)
        .forEach((key, item) ->
            merged.add(
                merge(
                    "",
                    earlier.getOrDefault(key, none),
                    item,
                    Objects.requireNonNullElse(present.remove(key), none))));
    present.keySet().removeAll(earlier.keySet());
    return merged.addAll(present.values());
  }

  /** Client-side apply allows a key twice, so a repeat gets a key of its own. */
  private static Map<String, JsonNode> byKey(String field, JsonNode list) {
    Map<String, JsonNode> items = new LinkedHashMap<>();
    Map<String, Integer> repeats = new HashMap<>();
    for (JsonNode item : list) {
      String key =
          item.isObject()
              ? KEYS.getOrDefault(field, List.of()).stream()
                  .map(part -> item.path(part).asText(part.equals("protocol") ? "TCP" : ""))
                  .toList()
                  .toString()
              : item.asText();
      items.put(key + repeats.merge(key, 1, Integer::sum), item);
    }
    return items;
  }

  private static ObjectNode difference(JsonNode from, JsonNode to) {
    ObjectNode patch = KubeJson.object();
    from.propertyStream()
        .map(Map.Entry::getKey)
        .filter(key -> !to.has(key))
        .forEach(patch::putNull);
    to.forEachEntry((key, value) -> {
      JsonNode old = from.path(key);
      if (!value.equals(old)) {
        patch.set(key, value.isObject() && old.isObject() ? difference(old, value) : value);
      }
    });
    return patch;
  }

  private static Map<String, List<String>> keys() {
    Map<String, List<String>> keys = new HashMap<>();
    String named =
        "containers initContainers env volumes imagePullSecrets secrets webhooks matchConditions variables resourceClaims schedulingGates";
    Stream.of(named.split(" ", -1)).forEach(field -> keys.put(field, List.of("name")));
    keys.put("ports", List.of("containerPort", "port", "protocol"));
    keys.put("volumeMounts", List.of("mountPath"));
    keys.put("volumeDevices", List.of("devicePath"));
    keys.put("hostAliases", List.of("ip"));
    keys.put("topologySpreadConstraints", List.of("topologyKey"));
    keys.put("ownerReferences", List.of("uid"));
    keys.put("finalizers", List.of());
    return Map.copyOf(keys);
  }
}
