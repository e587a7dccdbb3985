package dev.weir.engines.plan;

import dev.weir.values.manifest.ObjectId;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What an owner wants at its source's current revision, whether or not it has run yet. */
public sealed interface DesiredState {
  /** For an owner that is going. */
  DesiredState NOTHING = new Known(Map.of());

  /**
   * The owner's objects are known.
   *
   * @param digests of the content, equal for owners that want the same; empty where it is unknown
   */
  record Known(Map<ObjectId, String> digests) implements DesiredState {
    /** In place of a digest: the owner has dropped the object, and its gates keep it for now. */
    static final String AT_GATES = "at the gates";

    /** For an owner that keeps this object only until the change that drops it has passed. */
    public static Known keptByGates(ObjectId id) {
      return new Known(Map.of(id, AT_GATES));
    }

    /** A manifest may name a namespace that the server drops, so it answers to both ids. */
    public static Known of(Map<ObjectId, String> written) {
      Map<ObjectId, String> digests = new HashMap<>();
      written.forEach((id, digest) -> digests.put(id.inNamespace(""), digest));
      digests.putAll(written);
      return new Known(digests);
    }

    public static Known of(Collection<ObjectId> written) {
      return of(written.stream().collect(Collectors.toMap(id -> id, _ -> "", (first, _) -> first)));
    }

    /** For an owner that may not let go of these objects yet. */
    public Known and(Set<ObjectId> kept) {
      Map<ObjectId, String> all = new HashMap<>(digests);
      kept.forEach(id -> all.putIfAbsent(id, ""));
      return new Known(all);
    }
  }

  /** The owner has nothing new to apply, so it wants what its inventory lists. */
  record Applied() implements DesiredState {}

  /**
   * The objects are about to be known, such as when a chart has been downloaded.
   *
   * @param why completes "which ...", as in "waits for its chart"
   * @param mayWant the objects that must stay until then, besides those of the owner's inventory
   */
  record Pending(String why, Predicate<ObjectId> mayWant) implements DesiredState {}

  /** The build fails, so the objects are not known until somebody mends it. */
  record Failed(Predicate<ObjectId> mayWant) implements DesiredState {}
}
