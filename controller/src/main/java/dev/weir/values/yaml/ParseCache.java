package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.Blob;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses each blob once, whichever path, commit or repository it is met in. Safe for threads. */
public final class ParseCache {
  /** Roughly what a node costs on the heap with its entry in a map, leaving out its text. */
  private static final int BYTES_PER_NODE = 100;

  private record Key(String blob, Dialect dialect) {}

  private final Limits limits;
  private final BlankCheck blanks;
  private final @Nullable Cache<Key, List<JsonNode>> cache;

  private ParseCache(Limits limits, BlankCheck blanks, @Nullable Cache<Key, List<JsonNode>> cache) {
    this.blanks = blanks;
    this.limits = limits;
    this.cache = cache;
  }

  /** A cache whose trees take about {@code heapBytes} at most. */
  public static ParseCache bounded(Limits limits, long heapBytes) {
    return new ParseCache(
        limits,
        BlankCheck.MANIFEST,
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(heapBytes)
            .<Key, List<JsonNode>>weigher(
                (_, documents) -> Math.clamp(weigh(documents), 0, Integer.MAX_VALUE))
            .build());
  }

  /** Keeps nothing, for a single build that is better off not loading a cache's classes. */
  public static ParseCache none(Limits limits) {
    return new ParseCache(limits, BlankCheck.MANIFEST, null);
  }

  /** As {@link #none}, for text that a program wrote: see {@link BlankCheck}. */
  public static ParseCache ofGeneratedText(Limits limits) {
    return new ParseCache(limits, BlankCheck.NONE, null);
  }

  public Limits limits() {
    return limits;
  }

  /**
   * As {@link Yaml#documents}. The trees are copies, which the caller may change.
   *
   * @param file the name in messages
   */
  public List<JsonNode> documents(Blob blob, String file, Dialect dialect) {
    limits.check(Limit.FILE_BYTES, blob.size(), file);
    if (blob instanceof RewrittenFile) {
      return new Yaml(dialect, limits, BlankCheck.KEYS).documents(blob.bytes(), file);
    }
    Yaml yaml = new Yaml(dialect, limits, blanks);
    if (cache == null) {
      return yaml.documents(blob.bytes(), file);
    }
    // Not computed inside the cache: loading a blob may block, and would hold up other keys.
    Key key = new Key(blob.id(), dialect);
    List<JsonNode> shared = cache.getIfPresent(key);
    if (shared == null) {
      shared = yaml.documents(blob.bytes(), file);
      cache.put(key, shared);
    }
    List<JsonNode> copies = new ArrayList<>(shared.size());
    for (JsonNode document : shared) {
      boolean sameName = ((Parsed) document).at().file().equals(file);
      copies.add(sameName ? document.deepCopy() : Parsed.copyTo(file, document));
    }
    return copies;
  }

  private static long weigh(Iterable<JsonNode> nodes) {
    long bytes = BYTES_PER_NODE;
    for (JsonNode node : nodes) {
      bytes += node.isTextual() ? BYTES_PER_NODE + node.asText().length() : weigh(node);
    }
    return bytes;
  }
}
