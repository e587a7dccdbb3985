package dev.weir.engines.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.chart.Document;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.YamlWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps what a chart generates only at its install, when the install is rendered a second time.
 *
 * <p>A chart may draw a password {@code if .Release.IsInstall}, and at upgrades look it up or leave
 * its Secret out. The first attempt's database may already have that password.
 */
public final class GeneratedValues {
  private GeneratedValues() {}

  /**
   * Gives the install with the released value in each field that is random and that an upgrade
   * would not have changed.
   *
   * @param again the objects of another render as an install, which shows what is random
   * @param upgrade those of a render as an upgrade
   */
  public static RenderedRelease keep(
      RenderedRelease install,
      List<Manifest> again,
      List<Manifest> upgrade,
      ReleasedObjects released) {
    Map<ObjectId, JsonNode> twins = byId(again);
    Map<ObjectId, JsonNode> upgraded = byId(upgrade);
    ReleaseManifest manifest = install.manifest();
    List<Document> documents =
        manifest.documents().stream()
            .map(document -> keep(document, twins, upgraded, released))
            .toList();
    return new RenderedRelease(
        install.chart(),
        new ReleaseManifest(documents, manifest.hooks(), manifest.warnings()),
        install.notes(),
        install.effects(),
        install.warnings());
  }

  private static Document keep(
      Document document,
      Map<ObjectId, JsonNode> twins,
      Map<ObjectId, JsonNode> upgraded,
      ReleasedObjects released) {
    JsonNode object = document.content();
    ObjectId id = ObjectId.of(object);
    JsonNode twin = twins.getOrDefault(id, object);
    ObjectNode old = twin.equals(object) ? null : released.get(id).orElse(null);
    if (old == null) {
      return document;
    }
    JsonNode later = upgraded.getOrDefault(id, MissingNode.getInstance());
    JsonNode kept = merge(object, twin, later, old, id.is("", "Secret"));
    return new Document(
        document.source(), YamlWriter.STANDARD.write(kept), document.kind(), document.name(), kept);
  }

  private static JsonNode merge(
      JsonNode value, JsonNode twin, JsonNode later, JsonNode old, boolean isSecret) {
    if (value.isValueNode()) {
      boolean staysAtUpgrades = later.equals(old) || (isSecret && later.isMissingNode());
      return !value.equals(twin) && old.isValueNode() && staysAtUpgrades ? old : value;
    }
    if (value instanceof ObjectNode map) {
      ObjectNode merged = map.objectNode();
      map.forEachEntry((key, child) ->
          merged.set(key, merge(child, twin.path(key), later.path(key), old.path(key), isSecret)));
      return merged;
    }
    ArrayNode merged = JsonNodeFactory.instance.arrayNode();
    for (int i = 0; i < value.size(); i++) {
      merged.add(merge(value.path(i), twin.path(i), later.path(i), old.path(i), isSecret));
    }
    return merged;
  }

  private static Map<ObjectId, JsonNode> byId(List<Manifest> objects) {
    Map<ObjectId, JsonNode> bodies = new HashMap<>();
    objects.forEach(object -> bodies.put(object.id(), object.body()));
    return bodies;
  }
}
