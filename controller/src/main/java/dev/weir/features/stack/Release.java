package dev.weir.features.stack;

import dev.weir.api.stack.StackSpec;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.stack.StackPackage;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.List;

/**
 * A package at one revision, with the Stack's spec for which it was found good.
 *
 * @param heldDependencies the Stack's, whose changes its instances wait for too
 */
record Release(
    StackPackage stackPackage,
    String revision,
    StackSpec spec,
    HealthRules health,
    Duration interval,
    List<ObjectId> heldDependencies) {
  Release behind(List<ObjectId> held) {
    return new Release(stackPackage, revision, spec, health, interval, held);
  }

  boolean isSameAs(Release other) {
    return revision.equals(other.revision)
        && spec.equals(other.spec)
        && heldDependencies.equals(other.heldDependencies);
  }
}
