package dev.weir.engines.origin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.values.fault.Location;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.yaml.Yaml;
import java.util.List;

/** Finds where a field of a built object was written. For a patched field that is the patch. */
public final class FieldOrigin {
  private FieldOrigin() {}

  /**
   * The place of the field. If it is absent, or the build has made it, the place of the nearest
   * field around it, and at last that of the object.
   *
   * @param path field names; in a list, an index or the {@code name} of an entry
   */
  public static Location of(Manifest object, List<String> path) {
    Location place = object.origin();
    JsonNode node = object.body();
    for (String step : path) {
      node = node.isArray() ? entryOf(node, step) : node.path(step);
      place = Yaml.origin(node, place);
    }
    return place;
  }

  private static JsonNode entryOf(JsonNode list, String step) {
    return step.matches("\\d{1,9}")
        ? list.path(Integer.parseInt(step))
        : list.valueStream()
            .filter(entry -> entry.path("name").asText().equals(step))
            .findFirst()
            .orElse(MissingNode.getInstance());
  }
}
