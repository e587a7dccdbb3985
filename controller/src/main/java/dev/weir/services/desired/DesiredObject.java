package dev.weir.services.desired;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.CommonMetadata;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.build.Ownership;
import dev.weir.engines.builtin.EmptyFields;
import dev.weir.engines.builtin.EmptyFields.Placeholders;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.memory.HeapSize;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.tree.Digests;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An object ready to be applied, but for its owner labels. It is kept as bytes, since builds stay
 * in memory between runs.
 *
 * @param id as written: the server may drop the namespace
 * @param json with its empty fields as written
 * @param digest of the content, equal for owners that want the same
 * @param repeats list entries with one key, to explain the server's refusal of them
 * @param treeSize what a {@link #body} takes on the heap
 */
public record DesiredObject(
    ObjectId id,
    String apiVersion,
    Location origin,
    byte[] json,
    String digest,
    List<String> repeats,
    Placeholders placeholders,
    long treeSize) {
  /** Its id and digest, here and in the index of what its owner wants. */
  private static final int BYTES_BESIDE_JSON = 500;

  /** Takes over the manifest's body. */
  public static DesiredObject of(Manifest manifest) {
    return of(manifest, Placeholders.AS_WRITTEN);
  }

  private static DesiredObject of(Manifest manifest, Placeholders placeholders) {
    ObjectNode body = manifest.body();
    try {
      Normalization.apply(body);
    } catch (WeirException e) {
      throw new WeirException(manifest.origin(), manifest.id() + ": " + e.getMessage());
    }
    MemoryMeter meter = MemoryMeter.current();
    meter.needRoom(HeapSize.toWrite(body));
    byte[] json = KubeJson.write(body);
    meter.take(BYTES_BESIDE_JSON + json.length);
    return new DesiredObject(
        manifest.id(),
        manifest.apiVersion(),
        manifest.origin(),
        json,
        Digests.sha256(JsonWriter.COMPACT.write(body)),
        repeatsIn(body, manifest.origin()),
        placeholders,
        HeapSize.of(body));
  }

  /** An object of a Kustomization's build, which the preview makes in the same way. */
  public static DesiredObject ofKustomization(Manifest manifest, @Nullable CommonMetadata common) {
    Ownership.addCommonMetadata(manifest.body(), common);
    return of(manifest, Placeholders.ADDED);
  }

  /** About what some objects take on the heap. */
  public static long heapSizeOf(List<DesiredObject> objects) {
    return objects.stream().mapToLong(object -> BYTES_BESIDE_JSON + object.json.length).sum();
  }

  /** What to apply: a copy to change at will, without the fields that are as good as unset. */
  public ObjectNode body() {
    ObjectNode body = KubeJson.read(json);
    EmptyFields.normalize(body, placeholders);
    return body;
  }

  /** The empty fields of the manifest that {@link #body} leaves out. */
  public List<EmptyFields.Omitted> omittedFields() {
    return EmptyFields.normalize(KubeJson.read(json), placeholders);
  }

  private static List<String> repeatsIn(JsonNode body, Location origin) {
    List<String> repeats = new ArrayList<>();
    for (JsonNode container : Normalization.containersOf(body)) {
      Map.of("env", "name", "volumeMounts", "mountPath")
          .forEach((list, key) -> {
            Map<String, JsonNode> seen = new HashMap<>();
            for (JsonNode entry : container.path(list)) {
              JsonNode first = seen.putIfAbsent(entry.path(key).asText(), entry);
              if (first != null) {
                repeats.add(
                    "%s %s is given at %s and again at %s; remove one"
                        .formatted(
                            list,
                            entry.path(key),
                            Yaml.origin(first, origin),
                            Yaml.origin(entry, origin)));
              }
            }
          });
    }
    return List.copyOf(repeats);
  }
}
