package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.plan.Owner;
import dev.weir.services.cluster.Target;
import dev.weir.services.runtime.Waker;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets a prune go before a release that replaces its objects. The prune first has to learn what the
 * chart holds, and by then the release would be refused the host of an Ingress or the node port of
 * a Service that is about to go.
 */
final class BlockedReleases {
  private static final Duration LONGEST = Duration.ofSeconds(8);
  private static final Duration POLL = Duration.ofMillis(50);

  private record Block(Set<Owner> releases, Waker pruner, Instant until) {}

  private final Map<Owner, Block> byPruner = new ConcurrentHashMap<>();

  static boolean blocksSuccessor(JsonNode live) {
    ObjectId id = ObjectId.of(live);
    return id.is("networking.k8s.io", "Ingress")
        || (id.is("", "Service") && !live.at("/spec/ports").findValues("nodePort").isEmpty());
  }

  /** Says which releases a prune has yet to learn of; none once it is done. */
  void set(Target pruner, Collection<Owner> releases) {
    if (releases.isEmpty()) {
      byPruner.remove(pruner.owner());
    } else {
      byPruner.put(
          pruner.owner(),
          new Block(
              Set.copyOf(releases),
              pruner.run().waker(),
              Instant.now().plus(LONGEST.multipliedBy(2))));
    }
  }

  void await(Target release) {
    byPruner.values().removeIf(block -> block.until().isBefore(Instant.now()));
    blocksOf(release).forEach(block -> block.pruner().wake());
    Instant deadline = Instant.now().plus(LONGEST);
    while (!blocksOf(release).isEmpty() && Instant.now().isBefore(deadline)) {
      release.run().pause(POLL);
    }
  }

  private List<Block> blocksOf(Target release) {
    return byPruner.entrySet().stream()
        .filter(entry ->
            !entry.getKey().equals(release.owner())
                && entry.getValue().releases().contains(release.owner()))
        .map(Map.Entry::getValue)
        .toList();
  }
}
