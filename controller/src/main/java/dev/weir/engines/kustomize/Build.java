package dev.weir.engines.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.memory.HeapSize;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.tree.Blob;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.ParseCache;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What all parts of one build share: the schema, the warnings, and the account of its size. */
final class Build {
  private static final int MOST_WARNINGS = 50;

  /** Roughly what a node takes on the heap apart from its text. */
  private static final int NODE_BYTES = 48;

  /** Even an empty file costs time, and bases that each include the next twice read billions. */
  private static final int FILE_BYTES = 2048;

  private final MemoryMeter meter = MemoryMeter.current();
  private final ParseCache files;
  private final Remotes remotes;
  private final Schema schema = new Schema();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<JsonNode> untyped = Collections.newSetFromMap(new IdentityHashMap<>());
  private final long maxBytes;
  private final long maxDepth;
  private long bytes;
  private boolean usedRemotes;

  Build(ParseCache files, Remotes remotes) {
    this.files = files;
    this.remotes = remotes;
    this.maxBytes = files.limits().get(Limit.KUSTOMIZE_BYTES);
    this.maxDepth = files.limits().get(Limit.YAML_DEPTH);
  }

  Limits limits() {
    return files.limits();
  }

  Schema schema() {
    return schema;
  }

  /** The scalars that replacements created. Unlike those from files, they have no type to keep. */
  Set<JsonNode> untyped() {
    return untyped;
  }

  Remotes remotes() {
    usedRemotes = true;
    return remotes;
  }

  boolean usedRemotes() {
    return usedRemotes;
  }

  Optional<Location> leadingListOfLargeFile(Blob blob, String file) {
    return files.leadingListOfLargeFile(blob, file);
  }

  List<JsonNode> parse(Blob blob, String file, Dialect dialect) {
    List<JsonNode> documents = files.documents(blob, file, dialect);
    spend(FILE_BYTES, file);
    documents.forEach(document -> account(document, 1, file));
    return documents;
  }

  /** A copy that counts towards the size of the build. */
  JsonNode copy(JsonNode node) {
    account(node, 1, "the build");
    meter.take(HeapSize.of(node));
    return node.deepCopy();
  }

  /** Counts text that the build has made. */
  String made(String text) {
    spend(NODE_BYTES + text.length(), "the build");
    meter.take(HeapSize.of(text));
    return text;
  }

  private void account(JsonNode node, int depth, String subject) {
    if (depth > maxDepth) {
      throw limits().exceeded(Limit.YAML_DEPTH, subject);
    }
    spend(NODE_BYTES + (node.isTextual() ? node.asText().length() : 0), subject);
    if (node.isObject()) {
      for (Map.Entry<String, JsonNode> field : node.properties()) {
        spend(field.getKey().length(), subject);
        account(field.getValue(), depth + 1, subject);
      }
    } else if (node.isArray()) {
      node.forEach(item -> account(item, depth + 1, subject));
    }
  }

  void spend(long amount, String subject) {
    bytes += amount;
    if (bytes > maxBytes) {
      throw limits().exceeded(Limit.KUSTOMIZE_BYTES, subject);
    }
  }

  /** Adds a warning unless it is empty. It is not worked out once there are too many. */
  void warn(Location location, Supplier<String> message) {
    if (warnings.size() < MOST_WARNINGS) {
      String text = message.get();
      if (!text.isEmpty()) {
        warnings.add(location + ": " + text);
      }
    }
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }
}
