package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.health.Health;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * How to install, upgrade or roll back.
 *
 * @param timeout for each hook, and for the wait
 * @param readiness the rules to wait by; empty for no wait
 * @param maxHistory revisions to keep; 0 for all
 */
public record ActionOptions(
    Duration timeout,
    Method method,
    Optional<BiFunction<JsonNode, Instant, Health>> readiness,
    int maxHistory,
    Set<Flag> flags) {

  /** How objects are written. */
  public enum Method {
    SERVER_SIDE,
    CLIENT_SIDE,
    /** As the revision that the action starts from. */
    AS_BEFORE;

    boolean isServerSide(Optional<Release> before) {
      return this == AS_BEFORE
          ? before.map(Release::isServerSide).orElse(true)
          : this == SERVER_SIDE;
    }
  }

  /** Each departs from the default. */
  public enum Flag {
    NO_HOOKS,
    /** For a resumed install, where {@link #NO_HOOKS} is about the install hooks only. */
    NO_OWED_UPGRADE_HOOKS,
    NO_SCHEMA_VALIDATION,
    /** Refuse to adopt an object that exists. */
    NO_TAKEOVER,
    /** Leave out fields that a built-in kind lacks, where the server would refuse them. */
    DROP_UNKNOWN_FIELDS,
    /** Under client-side apply, replace objects whole. */
    REPLACE,
    /** On failure, delete the objects that the action created. */
    CLEAN_UP,
    /**
     * A rollback that is no remedy: what it gives up has served, and is pruned as by an upgrade.
     */
    PRUNE,
    CREATE_NAMESPACE,
    PRESERVE_VALUES,
    /** Write a CRD only where it is absent or the release's own: {@code crds: Create}. */
    SEED,
    SKIP_CRDS,
    REPLACE_CRDS
  }

  public ActionOptions with(Flag flag) {
    Set<Flag> all = new HashSet<>(flags);
    all.add(flag);
    return new ActionOptions(timeout, method, readiness, maxHistory, all);
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }
}
