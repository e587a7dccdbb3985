package dev.weir.clients.kube;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The versions that an informer has seen: of each object, and of the collection as a whole. */
final class SeenVersions {
  private final Map<String, ResourceVersion> byKey = new HashMap<>();
  private ResourceVersion latest = ResourceVersion.NONE;

  void put(String key, ResourceVersion version) {
    byKey.put(key, version);
  }

  void remove(String key) {
    byKey.remove(key);
  }

  boolean has(String key) {
    return byKey.containsKey(key);
  }

  /** Every change up to this version has been seen. */
  void reach(ResourceVersion version) {
    latest = version;
  }

  ResourceVersion latest() {
    return latest;
  }

  /** Whether both have an object at the same version. */
  boolean agreesOn(String key, SeenVersions other) {
    ResourceVersion version = byKey.getOrDefault(key, ResourceVersion.NONE);
    return !version.isNone() && version.equals(other.byKey.get(key));
  }

  /**
   * Whether a later list shows that the server has gone back in time. The list's own version need
   * not show it, since new writes or {@code --bump-revision} take that past ours. An object does:
   * it has a version from before our latest, and yet not the one that we saw last.
   *
   * @param unwatched the objects that we cannot have seen, since the query has only later grown to
   *     take them in
   */
  boolean isUndoneBy(SeenVersions list, Set<String> unwatched) {
    if (!latest.isNumber() || !list.latest.isNumber()) {
      return false;
    }
    return list.latest.isBefore(latest)
        || list.byKey.entrySet().stream()
            .anyMatch(object ->
                object.getValue().isNumber()
                    && !unwatched.contains(object.getKey())
                    && !latest.isBefore(object.getValue())
                    && !agreesOn(object.getKey(), list));
  }
}
