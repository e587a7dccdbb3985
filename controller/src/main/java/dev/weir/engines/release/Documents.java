package dev.weir.engines.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.chart.Document;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.Yaml;
import dev.weir.values.yaml.YamlException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds the Kubernetes objects in what a chart renders, and in what Helm has stored. */
public final class Documents {
  private Documents() {}

  /** The objects of YAML text, read as kubectl reads it. */
  public static List<Manifest> objectsOf(String text, String source, Limits limits) {
    return read(text, source, new Yaml(Dialect.KUBECTL, limits));
  }

  static List<Manifest> objectsOf(Document document) {
    return unwrap(document.content(), document.source()).toList();
  }

  static List<Manifest> read(String text, String source, Yaml yaml) {
    return read(text, source, yaml, (_, _) -> {});
  }

  /** Tells {@code ending} of each document's text and its last object, which it may change. */
  static List<Manifest> read(
      String text, String source, Yaml yaml, BiConsumer<String, Manifest> ending) {
    List<Manifest> objects = new ArrayList<>();
    List<String> documents = ReleaseManifest.documentsOf(text);
    for (int i = 0; i < documents.size(); i++) {
      try {
        String document = documents.get(i);
        List<Manifest> found =
            unwrap(yaml.first(ReleaseManifest.terminated(document), source), source).toList();
        if (!found.isEmpty()) {
          ending.accept(document, found.getLast());
        }
        objects.addAll(found);
      } catch (YamlException e) {
        throw new WeirException(
            "YAML parse error in the output of %s, document %d, line %d: %s"
                .formatted(source, i + 1, e.line(), e.problem()),
            e);
      }
    }
    return objects;
  }

  static Stream<Manifest> unwrap(JsonNode document, String source) {
    if (document.isNull() || (document.isContainerNode() && document.isEmpty())) {
      return Stream.empty();
    }
    String kind = document.path("kind").asText("");
    if (kind.endsWith("List") && document.has("items")) {
      return document.path("items").valueStream().flatMap(item -> unwrap(item, source));
    }
    if (!(document instanceof ObjectNode object)
        || kind.isEmpty()
        || object.path("apiVersion").asText("").isEmpty()) {
      throw new WeirException(
          Location.of(source), "not a Kubernetes object: it needs an apiVersion and a kind");
    }
    if (!object.path("metadata").isObject()) {
      throw new WeirException(Location.of(source), "the " + kind + " has no metadata");
    }
    return Stream.of(new Manifest(object, Location.of(source)));
  }
}
