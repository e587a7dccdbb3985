package dev.weir.services.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.RollbackTarget;
import dev.weir.engines.gate.Version;
import dev.weir.engines.plan.Owner;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** What the gates must know of an owner that only its kind can tell. */
public interface Deployable {
  Owner owner();

  /** Whether it deletes the objects that it no longer wants. */
  default boolean prunes() {
    return true;
  }

  /** Which objects that it no longer wants stay in the cluster; see {@link ChangeDiff#between}. */
  default BiPredicate<ObjectId, JsonNode> stays() {
    return ChangeDiff.staysUnless(prunes());
  }

  /**
   * Whether it writes a snapshot's objects. A Helm release only shows them, and has its own copy.
   */
  default boolean appliesSnapshots() {
    return true;
  }

  /** Whether it re-creates the objects that cannot be updated. */
  default boolean forces() {
    return false;
  }

  /** Owners whose policies hold for this one too, as an instance has those of its Stack. */
  default List<Selected> selectedWith() {
    return List.of();
  }

  /** An owner as a policy's selector sees it. */
  record Selected(ObjectId id, Map<String, String> labels) {}

  /**
   * The version that its status proves to be written to the end. It is asked once, when the gates
   * begin their record. When in doubt it is empty, since what it gives is healed.
   */
  Optional<Version> applied();

  /** Whether another controller, such as Flux, has run it since a time. */
  default boolean wasRunByAnotherSince(Instant time) {
    return false;
  }

  /** The versions that its status has as healthy, newest first. */
  default List<Version> healthy() {
    return List.of();
  }

  /** The version that a {@link RollbackRequest} names, or a failure that says what it may name. */
  default Version rollbackTarget(String to, DeployRecord record) {
    return RollbackTarget.choose(
        to, Stream.concat(healthy().stream(), record.healthy().stream()).toList(), record);
  }

  /**
   * Makes a version that is not stored, or fails with the cause. A version without a digest is
   * whatever its revision gives.
   */
  default VersionSnapshot rebuild(Version version) {
    throw new WeirException("its objects are not on record");
  }
}
