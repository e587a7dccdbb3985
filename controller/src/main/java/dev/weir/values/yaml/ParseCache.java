package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.tree.Blob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses each blob once, whichever path, commit or repository it is met in. Safe for threads. */
public final class ParseCache {
  private static final int BYTES_PER_FILE = 250;
  private static final int LARGE_FILE_BYTES = 4 << 20;

  private record Key(String blob, Dialect dialect) {}

  private final Limits limits;
  private final BlankCheck blanks;
  private final @Nullable Cache<Key, Yaml.Trees> cache;

  private ParseCache(Limits limits, BlankCheck blanks, @Nullable Cache<Key, Yaml.Trees> cache) {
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
            .<Key, Yaml.Trees>weigher(
                (_, trees) -> Math.clamp(BYTES_PER_FILE + trees.bytes(), 0, Integer.MAX_VALUE))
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
    MemoryMeter meter = MemoryMeter.current();
    meter.reading(file, blob.size());
    if (blob instanceof RewrittenFile || cache == null) {
      BlankCheck check = blob instanceof RewrittenFile ? BlankCheck.KEYS : blanks;
      return parse(blob, file, new Yaml(dialect, limits, check)).documents();
    }
    // Not computed inside the cache: loading a blob may block, and would hold up other keys.
    Key key = new Key(blob.id(), dialect);
    Yaml.Trees shared = cache.getIfPresent(key);
    if (shared == null) {
      shared = parse(blob, file, new Yaml(dialect, limits, blanks));
      if (shared.bytes() > cache.policy().eviction().orElseThrow().getMaximum() / 2) {
        // It would push out all the rest, and a copy would double it.
        return shared.documents();
      }
      cache.put(key, shared);
    } else {
      meter.take(shared.bytes());
    }
    List<JsonNode> copies = new ArrayList<>(shared.documents().size());
    for (JsonNode document : shared.documents()) {
      boolean sameName = ((Parsed) document).at().file().equals(file);
      copies.add(sameName ? document.deepCopy() : Parsed.copyTo(file, document));
    }
    return copies;
  }

  /**
   * Where a large file starts with a list, as an export of data does. Whoever wants objects can
   * then refuse it without a tree, which takes several times the file's size.
   */
  public Optional<Location> leadingListOfLargeFile(Blob blob, String file) {
    if (blob.size() < LARGE_FILE_BYTES) {
      return Optional.empty();
    }
    limits.check(Limit.FILE_BYTES, blob.size(), file);
    MemoryMeter.current().reading(file, blob.size());
    MemoryMeter.current().needRoom(blob.size());
    return new Yaml(Dialect.KUSTOMIZE, limits).leadingList(blob.bytes(), file);
  }

  private static Yaml.Trees parse(Blob blob, String file, Yaml yaml) {
    MemoryMeter.current().needRoom(Yaml.COPIES_WHILE_READING * blob.size());
    return yaml.trees(blob.bytes(), file);
  }
}
