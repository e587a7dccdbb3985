package dev.weir.engines.kustomize;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.tree.Blob;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.Yaml;
import dev.weir.values.yaml.YamlException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * A file that a kustomization names, or text that it holds inline.
 *
 * @param name for messages
 * @param offset the lines of the named file that come before the text
 */
record Source(Blob blob, String name, int offset, Build build) {
  static Source file(Blob blob, String name, Build build) {
    return new Source(blob, name, 0, build);
  }

  static Source inline(Config entry, Build build) {
    Location at = entry.location();
    int offset = entry.text().contains("\n") ? at.line() : Math.max(0, at.line() - 1);
    return new Source(Blob.of(entry.text().strip().getBytes(UTF_8)), at.file(), offset, build);
  }

  /** Whether an entry that may be either a path or YAML is YAML. */
  static boolean isInline(Config entry) {
    String text = entry.text().strip();
    return text.contains("\n") || text.startsWith("{");
  }

  byte[] bytes() {
    build.limits().check(Limit.FILE_BYTES, blob.size(), name);
    build.spend(blob.size(), name);
    MemoryMeter meter = MemoryMeter.current();
    meter.reading(name, blob.size());
    // A generator keeps the file as text or in base64, and writes that out for its hash.
    meter.take(2 * blob.size());
    meter.needRoom(5 * blob.size());
    return blob.bytes();
  }

  /** The first document as settings, which kustomize reads as YAML 1.1. */
  JsonNode settings() {
    List<JsonNode> documents = parse(Dialect.KUBECTL);
    return documents.isEmpty() ? MissingNode.getInstance() : documents.getFirst();
  }

  /** The objects, with Lists flattened. */
  List<Resource> resources() {
    build
        .leadingListOfLargeFile(blob, name)
        .ifPresent(at -> requireObject(JsonNodeFactory.instance.arrayNode(), at));
    Queue<JsonNode> documents = new ArrayDeque<>(parse(Dialect.KUSTOMIZE));
    boolean alone = documents.size() == 1;
    List<Resource> resources = new ArrayList<>();
    for (JsonNode next = documents.poll(); next != null; next = documents.poll()) {
      if (next.isNull() || (next.isContainerNode() && next.isEmpty())) {
        continue;
      }
      Location at = new Location(name, Math.max(offset, Yaml.line(next)));
      String kind = Scalars.value(next.path("kind"));
      if (kind.endsWith("List") && next.has("items")) {
        // Only a List that has its file to itself is unwrapped without a trip through JSON.
        boolean verbatim = alone && (kind.equals("List") || kind.equals("ResourceList"));
        items(next, at).forEach(i -> documents.add(verbatim ? i : Scalars.respell(i, true)));
      } else {
        resources.add(new Resource(requireObject(next, at), at, build.schema()));
      }
      alone = false;
    }
    return resources;
  }

  private static JsonNode items(JsonNode list, Location at) {
    JsonNode items = list.path("items");
    if (!items.isArray() && !items.isNull()) {
      throw new WeirException(at, "items must be a list, not " + Scalars.describe(items));
    }
    return items;
  }

  static ObjectNode requireObject(JsonNode document, Location at) {
    if (!(document instanceof ObjectNode object)) {
      throw new WeirException(
          at, "not a Kubernetes object: the document is " + Scalars.describe(document));
    }
    String kind = Scalars.value(object.path("kind"));
    if (kind.isEmpty()) {
      throw new WeirException(at, "not a Kubernetes object: it has no kind");
    }
    if (!kind.endsWith("List") && Scalars.value(object.path("metadata").path("name")).isEmpty()) {
      throw new WeirException(at, "the " + kind + " has no metadata.name" + whyNameless(object));
    }
    return object;
  }

  private static String whyNameless(ObjectNode object) {
    return Gvk.of(object).group().equals("kustomize.config.k8s.io")
        ? "; to include it, name its directory"
        : "";
  }

  private List<JsonNode> parse(Dialect dialect) {
    try {
      List<JsonNode> documents = build.parse(blob, name, dialect);
      return offset == 0
          ? documents
          : documents.stream().map(document -> Yaml.shifted(document, offset)).toList();
    } catch (YamlException e) {
      throw offset == 0 ? e : new WeirException(new Location(name, offset + e.line()), e.problem());
    }
  }
}
