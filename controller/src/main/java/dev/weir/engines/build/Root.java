package dev.weir.engines.build;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.kustomize.KustomizationSpec;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.Image;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The kustomization that a build starts from: the folder's own or a generated one, with the spec
 * merged in.
 */
record Root(String fileName, ObjectNode fields, List<String> skippedFiles, List<String> warnings) {
  static Root of(Workspace files, String directory, KustomizationSpec spec) {
    List<String> names = files.kustomizationsIn(directory);
    if (names.size() > 1) {
      throw new WeirException(
          "%s: has both %s and %s; keep one"
              .formatted(files.show(directory), names.get(0), names.get(1)));
    }
    Root root =
        names.isEmpty() ? generate(files, directory) : read(files, directory, names.getFirst());
    root.replace("namespace", spec.targetNamespace());
    root.replace("namePrefix", spec.namePrefix());
    root.replace("nameSuffix", spec.nameSuffix());
    for (int i = 0; i < spec.patches().size(); i++) {
      root.list("patches")
          .add(placed(ApiJson.encode(spec.patches().get(i)), "spec.patches[" + i + "]"));
    }
    root.addComponents(files, directory, spec);
    spec.images().forEach(root::mergeImage);
    if (!spec.buildMetadata().isEmpty()) {
      spec.buildMetadata().forEach(root.list("buildMetadata").removeAll()::add);
    }
    if (root.field("sortOptions").isEmpty()) {
      // Flux leaves the order as it is, where the kustomize command sorts by kind.
      root.fields.putObject("sortOptions").put("order", "fifo");
    }
    return root;
  }

  private static Root read(Workspace files, String directory, String name) {
    Root root = new Root(name, files.kustomization(directory, name), List.of(), List.of());
    if (root.list("resources").isEmpty()) {
      // Flux's way to make kustomize accept an empty file, which shows in generated objects.
      root.list("buildMetadata").removeAll().add("originAnnotations");
    }
    return root;
  }

  private static Root generate(Workspace files, String directory) {
    FolderScan scan = FolderScan.of(files, directory);
    Root root =
        new Root(
            Kustomize.FILE_NAMES.getFirst(),
            JsonNodeFactory.instance.objectNode(),
            List.copyOf(scan.skipped()),
            List.copyOf(scan.warnings()));
    String place =
        "the folder \"%s\", which has no kustomization.yaml".formatted(files.show(directory));
    scan.resources()
        .forEach(path -> root.list("resources").add(placed(root.fields.textNode(path), place)));
    if (scan.resources().isEmpty()) {
      root.fields.put("namespace", "_placeholder");
    }
    return root;
  }

  private void addComponents(Workspace files, String directory, KustomizationSpec spec) {
    for (int i = 0; i < spec.components().size(); i++) {
      String component = spec.components().get(i);
      String place = "spec.components[" + i + "]";
      if (component.startsWith("/")
          || component.contains(":")
          || component.startsWith("github.com/")) {
        throw new WeirException(
            place + ": a component must be a local path, relative to spec.path");
      }
      TreePath.resolve(directory, component)
          .ifPresent(path -> BrokenLink.refuseOnTheWayTo(files.tree(), path));
      boolean missing =
          TreePath.resolve(directory, component).filter(files.tree()::isDirectory).isEmpty();
      if (!(missing && spec.ignoreMissingComponents())) {
        list("components").add(placed(fields.textNode(component), place));
      }
    }
  }

  private void mergeImage(Image image) {
    ObjectNode wanted = ApiJson.encode(image).removeIf(value -> value.asText().isEmpty());
    for (JsonNode entry : list("images")) {
      if (entry instanceof ObjectNode existing
          && entry.path("name").asText().equals(image.name())) {
        if (wanted.has("newTag") || wanted.has("digest")) {
          // The two are one choice: a digest that stayed would win over the new tag.
          existing.properties().removeIf(field -> field.getKey().matches("(?i)newTag|digest"));
        }
        existing.setAll(wanted);
        return;
      }
    }
    list("images").add(placed(wanted, "spec.images"));
  }

  private void replace(String name, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      fields.put(field(name).orElse(name), value);
    }
  }

  /** A field of the wrong type is left for kustomize to report. */
  private ArrayNode list(String name) {
    String key = field(name).orElse(name);
    if (!fields.hasNonNull(key)) {
      return fields.putArray(key);
    }
    return fields.get(key) instanceof ArrayNode list ? list : fields.arrayNode();
  }

  /** How the file spells a field that it sets, since kustomize ignores case. */
  private Optional<String> field(String name) {
    return fields
        .propertyStream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(name) && !entry.getValue().isNull())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static JsonNode placed(JsonNode node, String place) {
    return Yaml.placed(node, Location.of(place));
  }
}
