package dev.weir.engines.plan;

import dev.weir.values.manifest.ObjectId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Holds a prune that would leave nothing, or remove most of an inventory. */
public final class MassRemovalRule {
  /** Kustomize's hashes have this alphabet, so that a suffix such as "production" is none. */
  private static final Pattern GENERATED_NAME = Pattern.compile("(.+)-[2456789bcdfghkmt]{10}");

  /** Why the objects are held, and which they are. */
  public record Verdict(HoldReason reason, String summary, List<ObjectId> objects) {}

  private MassRemovalRule() {}

  /**
   * Judges the share of the owner's own objects, and then that of all objects below it.
   *
   * @param takenAlong counts what else goes with an object
   * @param stayingBelow counts the objects of the child owners that stay
   */
  public static Optional<Verdict> check(
      PruneGuard guard,
      Cause.Prune prune,
      Collection<ObjectId> unwanted,
      Set<ObjectId> wanted,
      ToIntFunction<ObjectId> takenAlong,
      int stayingBelow) {
    Set<ObjectId> regenerated =
        wanted.stream().flatMap(id -> stemOf(id).stream()).collect(Collectors.toSet());
    List<ObjectId> counted =
        unwanted.stream()
            .filter(id -> !guard.allows(id) && stemOf(id).filter(regenerated::contains).isEmpty())
            .toList();
    if (counted.isEmpty()) {
      return Optional.empty();
    }
    if (wanted.isEmpty()) {
      return Optional.of(
          new Verdict(
              HoldReason.EMPTY_INVENTORY, "the build is empty, so nothing would be left", counted));
    }
    int along = counted.stream().mapToInt(takenAlong).sum();
    int removed = counted.size() + along;
    boolean isMost =
        isMost(guard, counted.size(), prune.inventorySize())
            || isMost(
                guard, removed, prune.wasMass() ? 0 : prune.inventorySize() + along + stayingBelow);
    String summary =
        "%d objects would go, more than %d%% of the inventory".formatted(removed, guard.percent());
    return Optional.of(new Verdict(HoldReason.MASS_REMOVAL, summary, counted)).filter(_ -> isMost);
  }

  private static boolean isMost(PruneGuard guard, int removed, int total) {
    return removed >= guard.minObjects() && removed * 100L > (long) guard.percent() * total;
  }

  /**
   * A generated ConfigMap or Secret without its hash. A new hash replaces it and removes nothing.
   */
  public static Optional<ObjectId> stemOf(ObjectId id) {
    Matcher name = GENERATED_NAME.matcher(id.name());
    return (id.is("", "ConfigMap") || id.is("", "Secret")) && name.matches()
        ? Optional.of(new ObjectId("", id.kind(), id.namespace(), name.group(1)))
        : Optional.empty();
  }
}
