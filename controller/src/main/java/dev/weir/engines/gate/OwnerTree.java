package dev.weir.engines.gate;

import static dev.weir.engines.gate.OwnerState.latest;
import static dev.weir.engines.gate.OwnerState.timeOf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.health.Observed;
import dev.weir.engines.plan.Owner;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An owner with the owners and workloads below it, by their inventories. A parent stays Ready while
 * a child is rolled back, and between its intervals while pods crash, so each is looked at.
 */
final class OwnerTree {
  private static final int DEEPEST = 20;
  private static final Set<String> POD_KINDS = Set.of("Deployment", "StatefulSet", "DaemonSet");

  private record Placed(Stage stage, ObjectId id) {}

  private final List<OwnerState> owners = new ArrayList<>();
  private final List<Placed> workloads = new ArrayList<>();
  private final Set<Placed> seen = new HashSet<>();
  private Instant healthySince = Instant.EPOCH;

  /** Throws {@link Unmet} for the first owner that is not healthy, or is behind its parent. */
  OwnerTree(Stage stage, OwnerState root) {
    seen.add(new Placed(stage, root.id()));
    add(stage, root, Map.of(), 0);
  }

  /** Takes, for each source, the revision that the owners above have applied from it. */
  private void add(Stage stage, OwnerState owner, Map<Placed, String> above, int depth) {
    ObjectId id = owner.id();
    Optional<String> fault = owner.fault();
    if (fault.isPresent()) {
      throw new Unmet(stage, id, fault.get());
    } else if (depth > DEEPEST) {
      throw new Unmet(stage, id, "is more than " + DEEPEST + " owners deep");
    }
    // A new ConfigMap leaves the release Ready with the old values, perhaps for a whole interval.
    if (OwnerState.isRelease(id)
        && !owner.json().at("/spec/valuesFrom").isEmpty()
        && !stage.isCached()
        && !stage.hasDeployedValues(owner.json())) {
      throw new Unmet(stage, id, "has yet to deploy what its valuesFrom holds now");
    }
    Map<Placed, String> revisions = new HashMap<>(above);
    if (OwnerState.readsSource(id)) {
      String due = revisions.put(new Placed(stage, owner.sourceId()), owner.appliedRevision());
      if (due != null && !owner.hasApplied(due)) {
        throw new Unmet(stage, id, Promotion.yetToApply(due));
      }
    }
    owners.add(owner);
    int before = owners.size() + workloads.size();
    Optional<Stage> target =
        owner.appliesElsewhere() ? stage.targetOf(owner.json()) : Optional.of(stage);
    if (target.isPresent()) {
      owner.inventory().forEach(child -> addChild(target.get(), child, revisions, depth + 1));
    } else if (!stage.isCached() && !owner.checksHealth()) {
      throw new Unmet(
          stage,
          id,
          "applies to a cluster that the policy cannot see, and needs spec.wait for that");
    }
    // An instance's Ready starts anew with each commit to its package's repository.
    if (!OwnerState.isInstance(id) || owners.size() + workloads.size() == before) {
      healthySince = latest(Stream.of(healthySince, owner.healthySince()));
    }
  }

  private void addChild(Stage stage, ObjectId id, Map<Placed, String> revisions, int depth) {
    if (!seen.add(new Placed(stage, id))) {
      return;
    }
    if (isJob(id) || (id.group().equals("apps") && POD_KINDS.contains(id.kind()))) {
      workloads.add(new Placed(stage, id));
    } else if (!OwnerState.isInstance(id) || (!id.isBuiltIn() && stage.mayBeInstance(id))) {
      JsonNode child = stage.get(id).orElseThrow(() -> new Unmet(stage, id, Promotion.MISSING));
      if (!OwnerState.isInstance(id) || Owner.of(child).isPresent()) {
        add(stage, new OwnerState(child), revisions, depth);
      }
    }
  }

  private static boolean isJob(ObjectId id) {
    return id.is("batch", "Job");
  }

  List<OwnerState> owners() {
    return owners;
  }

  /**
   * Since when all have been healthy. Throws {@link Unmet} for a workload that is not.
   *
   * @param withPods whether the time matters enough to list each workload's pods
   */
  Instant healthySince(Instant now, boolean withPods) {
    return latest(
        Stream.concat(
            Stream.of(healthySince),
            workloads.stream().map(workload -> healthySince(workload, now, withPods))));
  }

  private static Instant healthySince(Placed workload, Instant now, boolean withPods) {
    Stage stage = workload.stage();
    ObjectId id = workload.id();
    JsonNode live = stage.get(id).orElse(null);
    if (live == null && isJob(id)) {
      return Instant.EPOCH;
    } else if (live == null) {
      throw new Unmet(stage, id, Promotion.MISSING);
    } else if (!HealthRules.BUILT_IN.assess(live, now).isCurrent()) {
      throw new Unmet(stage, id, "is not healthy");
    }
    return latest(
        Stream.of(
            timeOf(live, "Available", "lastTransitionTime"),
            // A Deployment stays available through a rollout, whose end this is.
            timeOf(live, "Progressing", "lastUpdateTime"),
            withPods && !isJob(id) ? runningSince(stage.podsOf(live)) : Instant.EPOCH));
  }

  /**
   * Only a Deployment has conditions, and those miss a crash of one pod among several. A pod that
   * is merely new, as after scaling, does not count as a lapse; a container's restart does.
   */
  private static Instant runningSince(List<JsonNode> pods) {
    Stream<Instant> firstReady =
        pods.stream()
            .filter(pod -> new Observed(pod).condition("Ready").isTrue())
            .map(pod -> timeOf(pod, "Ready", "lastTransitionTime"))
            .min(Comparator.naturalOrder())
            .stream();
    Stream<Instant> restarts =
        pods.stream()
            .flatMap(pod -> pod.at("/status/containerStatuses").valueStream())
            .map(container -> new Observed(container).time("/lastState/terminated/finishedAt"));
    return latest(Stream.concat(firstReady, restarts));
  }
}
