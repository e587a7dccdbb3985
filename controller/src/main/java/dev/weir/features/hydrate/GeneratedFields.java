package dev.weir.features.hydrate;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.Digests;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The fields of a package's output that depend on random values or the time. They are found by
 * comparing the output with one that was rendered with fixed stand-ins, so a checksum of a password
 * counts as the password does.
 *
 * @param pointers for each file, JSON pointers into the list of its documents
 * @param digest of those files with the stand-ins: it follows the package, and reveals no value
 */
record GeneratedFields(SortedMap<String, List<String>> pointers, String digest) {
  static final GeneratedFields NONE = new GeneratedFields(new TreeMap<>(), "");

  static GeneratedFields between(
      Map<String, Blob> output, SortedMap<String, Blob> withStandIns, Yaml yaml) {
    SortedMap<String, List<String>> pointers = new TreeMap<>();
    output.forEach((path, content) -> {
      Optional<Blob> other = Optional.ofNullable(withStandIns.get(path));
      if (!Changes.same(other, content)) {
        List<String> found = new ArrayList<>();
        collect(
            documents(Optional.of(content), path, yaml),
            documents(other, path, yaml),
            JsonPointer.empty(),
            found);
        pointers.put(path, found);
      }
    });
    ArrayNode digests = KubeJson.array();
    withStandIns.forEach((path, content) -> {
      if (!Changes.same(Optional.of(content), output.get(path))) {
        digests.add(path).add(Digests.sha256(content.bytes()));
      }
    });
    return pointers.isEmpty()
        ? NONE
        : new GeneratedFields(pointers, Digests.sha256(digests.toString()));
  }

  private static void collect(JsonNode node, JsonNode other, JsonPointer at, List<String> found) {
    if (node.isObject()) {
      node.forEachEntry(
          (key, value) -> collect(value, other.path(key), at.appendProperty(key), found));
    } else if (node.isArray()) {
      for (int i = 0; i < node.size(); i++) {
        collect(node.path(i), other.path(i), at.appendIndex(i), found);
      }
    } else if (other.isMissingNode() || !node.asText().equals(other.asText())) {
      found.add(at.toString());
    }
  }

  Set<String> files() {
    return pointers.keySet();
  }

  boolean isEmpty() {
    return pointers.isEmpty();
  }

  /**
   * The values of the fields as one text, whatever the layout and the other fields of the files.
   */
  String valuesIn(Map<String, Blob> files, Yaml yaml) {
    ArrayNode values = KubeJson.array();
    pointers.forEach((path, fields) -> {
      JsonNode documents = documents(Optional.ofNullable(files.get(path)), path, yaml);
      fields.forEach(field -> values.add(documents.at(field).asText()));
    });
    return values.toString();
  }

  private static JsonNode documents(Optional<Blob> file, String path, Yaml yaml) {
    return KubeJson.array()
        .addAll(file.map(content -> yaml.documents(content.bytes(), path)).orElse(List.of()));
  }
}
