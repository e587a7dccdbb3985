package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.PruneGuard;
import dev.weir.engines.plan.Step;
import dev.weir.engines.release.Marks;
import dev.weir.engines.release.ReleaseId;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The only code that sends a delete, which {@code ArchitectureTest} checks. What an owner has
 * deployed goes only by a {@link Step} of a plan, and only in the state that the plan judged: each
 * request carries the object's UID and version.
 */
public final class Deleter {
  /** Begins the name of each Secret in which the gates keep what an owner has applied. */
  public static final String GATE_RECORD_PREFIX = "weir.gate.";

  private static final int ATTEMPTS = 3;

  private final Target target;
  private final ClusterReader cluster;
  private final String propagation;
  private final Map<ObjectRef, String> deleted = new ConcurrentHashMap<>();
  private final Map<ObjectId, String> done = new ConcurrentHashMap<>();
  private final Map<ObjectId, String> unfinished = new ConcurrentHashMap<>();
  private final List<WeirException> failures = new CopyOnWriteArrayList<>();

  Deleter(Target target, ClusterReader cluster, String propagation) {
    this.target = target;
    this.cluster = cluster;
    this.propagation = propagation;
  }

  /**
   * Deletes one of Weir's own records if it passes a test: the source of a release's chart, a Hold
   * or a revision in Helm's storage. No owner deploys those, so no plan covers them.
   *
   * @param seen spares a read, if the caller has the object
   */
  public static void deleteRecord(
      KubeClient kube, ObjectRef ref, Optional<ObjectNode> seen, Predicate<JsonNode> test) {
    ObjectId id = ref.id();
    if (!Set.of("HelmChart", "OCIRepository", "Hold", "Approval").contains(id.kind())
        && !(id.is("", "Secret") && id.name().startsWith(GATE_RECORD_PREFIX))
        && !ReleaseId.isStorageSecret(id)) {
      throw new IllegalArgumentException(ref + " is no record of Weir's, so it needs a plan");
    }
    kube.deleteIf(ref, seen.or(() -> kube.get(ref)), test);
  }

  /** Deletes an object so that it can be created again, and waits until it is gone. */
  static void deleteFor(Step.Recreate step, Target target, ObjectRef ref, JsonNode live) {
    target.run().requireCurrent();
    target.kube().delete(ref, live, "Background");
    target.run().event("Progressing", ref + " deleted " + step.reason());
    if (!Termination.await(target, Map.of(ref, KubeJson.uidOf(live)), Duration.ofMinutes(1))
        .isEmpty()) {
      throw new WeirException("it was deleted " + step.reason() + ", and is still terminating");
    }
  }

  /** Takes steps in the order of applying, and goes through them in reverse. */
  void carryOut(List<Step> steps) {
    for (List<Step> wave : ApplyOrder.waves(steps, Step::id).reversed()) {
      target.run().requireCurrent();
      Parallel.map(
              wave,
              step -> {
                cluster
                    .get(step.id())
                    .ifPresent(live -> attempt(step, cluster.refOf(step.id()).orElseThrow(), live));
                return step;
              })
          .orThrow();
    }
  }

  /** A status update is no reason to plan again, but another owner's labels are. */
  private void attempt(Step step, ObjectRef ref, ObjectNode judged) {
    Optional<ObjectNode> live = Optional.of(judged);
    try {
      for (int attempt = 1; live.isPresent(); attempt++) {
        try {
          if (take(step, ref, live.get(), attempt == ATTEMPTS) || attempt > 1) {
            return;
          }
        } catch (KubeException refusal) {
          if (!(refusal.isConflict() || refusal.isNotFound()) || attempt == ATTEMPTS) {
            throw refusal;
          }
        }
        live = target.kube().get(ref);
        if (live.filter(now -> !marksOf(now).equals(marksOf(judged))).isPresent()) {
          unfinished.put(step.id(), "has changed since it was judged");
          target.run().waker().wake();
          return;
        }
      }
    } catch (WeirException e) {
      unfinished.put(step.id(), "could not be deleted or handed over");
      failures.add(new WeirException(step.id() + ": " + e.getMessage(), e));
    }
  }

  /** False if the step wrote nothing although it relies on the object's labels. */
  private boolean take(Step step, ObjectRef ref, ObjectNode live, boolean lastTry) {
    switch (step) {
      case Step.Delete delete -> delete(delete, ref, live, lastTry);
      case Step.Transfer transfer -> {
        patch(ref, live, handOver(live, transfer.heir()), transfer.heir().owner());
        done.put(step.id(), step.reason());
      }
      // The garbage collector would delete what an instance lets go of.
      case Step.Keep _ when !step.keepsTracking() && disown(live).has("ownerReferences") ->
          patch(ref, live, disown(live), target.owner());
      case Step.Keep keep when keep.why() == Step.Why.FOREIGN -> {
        return false;
      }
      default -> {}
    }
    return true;
  }

  private void delete(Step.Delete step, ObjectRef ref, ObjectNode live, boolean lastTry) {
    if (!live.path("metadata").has("deletionTimestamp")) {
      target.follow(ref).unsettle();
      ObjectNode current = live;
      if (!step.allowed().isEmpty()) {
        ObjectNode metadata = KubeJson.object();
        metadata
            .putObject("annotations")
            .put(PruneGuard.DELETION_ALLOW, String.join(",", step.allowed()));
        current = patch(ref, live, metadata, target.owner());
      }
      if (lastTry) {
        target.kube().delete(ref, current, propagation);
      } else {
        target.kube().deleteIfUnchanged(ref, current, propagation);
      }
      done.put(step.id(), "deleted");
    }
    deleted.put(ref, KubeJson.uidOf(live));
  }

  /** The metadata that makes an object its heir's, whose next run applies its own content. */
  private ObjectNode handOver(JsonNode live, OwnershipIndex.Claim heir) {
    ObjectNode patch = KubeJson.object();
    ObjectNode metadata = disown(live);
    patch.set("metadata", metadata);
    target.owner().labels().keySet().forEach(metadata.withObjectProperty("labels")::putNull);
    if (target.owner().isRelease()) {
      Marks.ANNOTATIONS.forEach(metadata.withObjectProperty("annotations")::putNull);
    }
    // A generator's labels would say that it has created the Namespace, and so may delete it.
    if (!heir.owner().isGenerator()) {
      heir.owner().label(patch);
    }
    // A chart may have the CRD in crds/, where Helm's annotations would make it one to delete.
    heir.release()
        .filter(_ -> !ObjectId.of(live).isCrd())
        .ifPresent(release -> release.marks().putOn(patch));
    return metadata;
  }

  /** The metadata that removes the reference to this owner; empty if there is none. */
  private ObjectNode disown(JsonNode live) {
    JsonNode references = live.at("/metadata/ownerReferences");
    List<JsonNode> others =
        references
            .valueStream()
            .filter(
                reference -> !reference.path("uid").asText().equals(target.run().metadata().uid()))
            .toList();
    ObjectNode metadata = KubeJson.object();
    if (others.size() < references.size()) {
      metadata.putArray("ownerReferences").addAll(others);
    }
    return metadata;
  }

  private ObjectNode patch(ObjectRef ref, JsonNode live, ObjectNode metadata, Owner as) {
    metadata.set("resourceVersion", live.at("/metadata/resourceVersion"));
    return target
        .kube()
        .patch(
            ref,
            KubeClient.Patch.MERGE,
            KubeJson.object().set("metadata", metadata),
            as.kind().fieldManager());
  }

  /** All by which the rules tell whose an object is and whether it may go. */
  private static List<JsonNode> marksOf(JsonNode live) {
    ObjectNode annotations = KubeJson.object();
    live.at("/metadata/annotations").forEachEntry(annotations::set);
    return List.of(
        live.at("/metadata/uid"),
        live.at("/metadata/labels"),
        annotations.without(PruneGuard.DELETION_ALLOW));
  }

  /** The UIDs of what is going. */
  Map<ObjectRef, String> deleted() {
    return deleted;
  }

  /** What was done to each object, in words. */
  Map<ObjectId, String> done() {
    return done;
  }

  /** The objects whose steps were not taken, and why. */
  Map<ObjectId, String> unfinished() {
    return unfinished;
  }

  void throwFailures() {
    if (!failures.isEmpty()) {
      throw new WeirException(
          "delete failed, errors: "
              + failures.stream()
                  .map(WeirException::messageOf)
                  .sorted()
                  .collect(Collectors.joining("; ")),
          failures.getFirst());
    }
  }
}
