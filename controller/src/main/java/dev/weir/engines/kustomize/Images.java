package dev.weir.engines.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Changes the names, tags and digests of images. The objects are searched once for all entries. */
record Images(List<ImageChange> changes, List<FieldSpec> fields, Build build)
    implements Transformer {

  static Images of(List<Config> entries, List<FieldSpec> fields, Build build) {
    return new Images(entries.stream().map(ImageChange::of).toList(), fields, build);
  }

  @Override
  public void apply(Resources resources) {
    // A place that both searches find is changed twice, which doubles a tagSuffix.
    NavigableMap<String, List<Slot>> places = new TreeMap<>();
    for (Resource resource : resources.all()) {
      if (!resource.kind().equals("CustomResourceDefinition")) {
        resource.edit(() -> findContainers(resource.body(), places));
        fields.forEach(f -> f.visit(resource, FieldSpec.Leaf.NOTHING, slot -> note(slot, places)));
      }
    }
    for (ImageChange change : changes) {
      List<Slot> slots = new ArrayList<>();
      for (String image : change.candidates(places.navigableKeySet())) {
        slots.addAll(places.getOrDefault(image, List.of()));
        places.remove(image);
      }
      for (Slot slot : slots) {
        String image = Scalars.text(slot.get());
        if (change.matches(image)) {
          slot.setText(build.made(change.applyTo(image)));
          slot.set(Scalars.setBy(change.origin(), slot.get()));
        }
      }
      slots.forEach(slot -> note(slot, places));
    }
  }

  /** Finds lists of containers at any depth, in any kind. */
  private static void findContainers(JsonNode node, Map<String, List<Slot>> places) {
    for (String key : List.of("containers", "initContainers")) {
      if (node.path(key).isArray()) {
        for (JsonNode container : node.path(key)) {
          if (container instanceof ObjectNode map && map.has("image")) {
            note(new Slot(map, "image"), places);
          }
        }
      }
    }
    for (JsonNode child : node) {
      if (child.isContainerNode()) {
        findContainers(child, places);
      }
    }
  }

  private static void note(Slot slot, Map<String, List<Slot>> places) {
    places.computeIfAbsent(Scalars.text(slot.scalar()), _ -> new ArrayList<>()).add(slot);
  }
}
