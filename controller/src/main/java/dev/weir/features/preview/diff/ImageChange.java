package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.diff.FieldChange;
import dev.weir.engines.diff.Masked;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.yaml.KeyPath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An image that an object names, masked.
 *
 * @param before empty if the object or its container is new
 */
public record ImageChange(String before, String after) {
  private static final Set<String> KEYS = Set.of("image", "imageName");
  private static final Set<String> WITHOUT_IMAGES =
      Set.of("ConfigMap", "Secret", "CustomResourceDefinition", "Kustomization", "ResourceSet");

  /**
   * The images among the changed fields of an object.
   *
   * @param was a missing node for a new object, and empty if its earlier values may not be shown
   */
  static List<ImageChange> among(List<FieldChange> fields, Optional<JsonNode> was, JsonNode now) {
    if (WITHOUT_IMAGES.contains(now.path("kind").asText())) {
      return List.of();
    }
    Map<String, JsonNode> earlier = was.map(ImageChange::imagesOf).orElse(Map.of());
    return imagesOf(now).entrySet().stream()
        .filter(image -> fields.stream().anyMatch(field -> field.overlaps(image.getKey())))
        .flatMap(image -> {
          JsonNode old = earlier.get(image.getKey());
          String absent = was.isPresent() ? "" : Scrubber.MASK;
          ImageChange change =
              new ImageChange(old == null ? absent : nameOf(old), nameOf(image.getValue()));
          boolean differs =
              !change.before().equals(change.after())
                  || (old instanceof Masked
                      && !Masked.unmasked(old).equals(Masked.unmasked(image.getValue())));
          return Optional.of(change).filter(_ -> differs).stream();
        })
        .distinct()
        .toList();
  }

  private static Map<String, JsonNode> imagesOf(JsonNode object) {
    Map<String, JsonNode> images = new LinkedHashMap<>();
    collect("spec", object.path("spec"), images);
    return images;
  }

  private static void collect(String path, JsonNode node, Map<String, JsonNode> images) {
    node.forEachEntry((key, value) -> {
      if (KEYS.contains(key) && !nameOf(value).isEmpty()) {
        images.put(KeyPath.below(path, key), value);
      } else {
        collect(KeyPath.below(path, key), value, images);
      }
    });
    FieldChange.itemsOf(path, node).forEach((at, item) -> collect(at, item, images));
  }

  /** A container has a text, and most charts' values a map of its parts. */
  private static String nameOf(JsonNode image) {
    if (image.isTextual()) {
      return image.asText();
    }
    return (part("", image, "registry", "/")
            + part("", image, "repository", "")
            + part("", image, "reference", "")
            + part(":", image, "tag", "")
            + part("@", image, "digest", ""))
        .replaceFirst("^:", "");
  }

  private static String part(String prefix, JsonNode image, String key, String suffix) {
    String text = image.path(key).asText("");
    return text.isEmpty() ? "" : prefix + text + suffix;
  }
}
