package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.services.memory.MemoryBudget;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.memory.HeapSize;

/** Reads a revision within the memory budget. A Secret of 1 MiB may unpack to fifty times that. */
final class StoredRevision {
  /**
   * A rollback, a prune or an uninstall parses the manifest, whose trees take so many times its
   * text.
   */
  private static final int TREES_PER_TEXT = 6;

  private StoredRevision() {}

  static Release read(JsonNode secret, MemoryBudget memory, Limits limits) {
    return memory.admit(
        "reading " + ObjectId.of(secret),
        () -> Encoding.decode(secret, limits),
        release -> {
          long size =
              HeapSize.of(release.json())
                  + (long) TREES_PER_TEXT * release.json().path("manifest").asText("").length();
          // An estimate must not make it impossible to upgrade or uninstall what is installed.
          return Math.min(size, memory.mostForOne() / 4);
        });
  }
}
