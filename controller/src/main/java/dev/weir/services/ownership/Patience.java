package dev.weir.services.ownership;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.engines.plan.DesiredState;
import dev.weir.engines.plan.Owner;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Bounds the time that prunes wait for an owner whose objects are not known yet. One owner that
 * cannot get its chart must not stop the prunes of others for good. All prunes share the clock of
 * one wait, so it is paid for once.
 */
final class Patience {
  /** Most waits end within this, so all objects stay meanwhile and a prune waits in its run. */
  static final Duration GRACE = Duration.ofSeconds(5);

  private static final Duration LONGEST = Duration.ofMinutes(5);

  private final InstantSource clock;
  private final Cache<Object, Instant> began = Caffeine.newBuilder().maximumSize(20_000).build();

  Patience(InstantSource clock) {
    this.clock = clock;
  }

  boolean isFresh(Owner owner, Outlook.Waiting waiting) {
    return ageOf(owner, waiting).compareTo(GRACE) < 0;
  }

  /** Empty once the wait is given up. Takes the namespaces that the owner deploys to. */
  Optional<DesiredState> stateOf(Owner owner, Outlook.Waiting waiting, Set<String> namespaces) {
    if (waiting.scope() != Outlook.Scope.INDEFINITE
        && ageOf(owner, waiting).compareTo(LONGEST) >= 0) {
      return Optional.empty();
    }
    boolean keepsAll = waiting.scope() != Outlook.Scope.NEARBY || isFresh(owner, waiting);
    return Optional.of(
        new DesiredState.Pending(
            waiting.why(),
            id -> keepsAll || id.namespace().isEmpty() || namespaces.contains(id.namespace())));
  }

  private Duration ageOf(Owner owner, Outlook.Waiting waiting) {
    Instant first =
        began.get(
            List.of(owner, waiting.why(), waiting.occasion().hashCode()), _ -> clock.instant());
    return Duration.between(
        waiting.failingSince().filter(first::isAfter).orElse(first), clock.instant());
  }
}
