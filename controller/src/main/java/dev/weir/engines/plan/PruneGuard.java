package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The settings of the guard for one owner.
 *
 * @param percent of the inventory that a prune may remove
 * @param minObjects a smaller prune is never a mass removal
 * @param allowed patterns such as {@code PersistentVolumeClaim/shop/*} that are approved ahead
 * @param approval the token of a hold that somebody has released
 */
public record PruneGuard(
    boolean enabled, int percent, int minObjects, List<String> allowed, String approval) {
  public static final PruneGuard DEFAULT = new PruneGuard(true, 50, 10, List.of(), "");

  /** On an owner: the token of the hold to release. */
  public static final String APPROVAL = "weir.dev/prune-approved";

  /** Weir puts it on an owner that it prunes: the patterns that have passed the parent's guard. */
  public static final String DELETION_ALLOW = "weir.dev/deletion-allow";

  /** With the value {@code disabled}: on the owner, no guard; on an object, it may always go. */
  private static final String SWITCH = "weir.dev/prune-guard";

  /** The guard for an owner with these annotations. */
  public PruneGuard tunedBy(Map<String, String> annotations) {
    String state =
        annotations.getOrDefault(SWITCH, enabled ? "enabled" : "disabled").toLowerCase(Locale.ROOT);
    if (!state.equals("enabled") && !state.equals("disabled")) {
      throw new WeirException(
          "the annotation " + SWITCH + " is \"" + state + "\"; use enabled or disabled");
    }
    return new PruneGuard(
            state.equals("enabled"),
            number(annotations, "weir.dev/prune-guard-percent", percent),
            number(annotations, "weir.dev/prune-guard-min-objects", minObjects),
            List.of(),
            annotations.getOrDefault(APPROVAL, ""))
        .allowing(annotations.getOrDefault("weir.dev/prune-allow", ""));
  }

  /** With more patterns, which commas or spaces separate. */
  public PruneGuard allowing(String patterns) {
    Stream<String> more =
        Stream.of(patterns.split("[,\\s]+", -1)).filter(pattern -> !pattern.isEmpty());
    return new PruneGuard(
        enabled, percent, minObjects, Stream.concat(allowed.stream(), more).toList(), approval);
  }

  boolean allows(ObjectId id) {
    String name = id.toString();
    return !enabled
        || allowed.stream()
            .anyMatch(pattern ->
                pattern.endsWith("*")
                    ? name.startsWith(pattern.substring(0, pattern.length() - 1))
                    : name.equals(pattern));
  }

  /** Whether an object says that it may always go, or is going already. */
  static boolean ignores(JsonNode live) {
    JsonNode metadata = live.path("metadata");
    return metadata.has("deletionTimestamp")
        || metadata.path("annotations").path(SWITCH).asText().equalsIgnoreCase("disabled");
  }

  private static int number(Map<String, String> annotations, String key, int fallback) {
    String value = annotations.get(key);
    if (value != null && !value.matches("\\d{1,9}")) {
      throw new WeirException(
          "the annotation " + key + " is \"" + value + "\"; use a whole number");
    }
    return value == null ? fallback : Integer.parseInt(value);
  }
}
