package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.plan.Autoscaler;
import dev.weir.engines.plan.ReplicasRule;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds the autoscaler of a workload, among the owner's manifests or else in the cluster.
 *
 * @param declared those among the manifests
 * @param wasOwners whether the owner has had an object. One that it no longer declares is about to
 *     go, so a count in the manifest applies again.
 */
public record Autoscalers(
    List<Autoscaler> declared, Predicate<ObjectId> wasOwners, ClusterReader cluster) {

  public static Autoscalers of(Target target, Stream<? extends JsonNode> manifests) {
    OwnerInventory inventory = new OwnerInventory(target.run());
    return new Autoscalers(
        declaredIn(manifests),
        id -> inventory.entries().stream().map(InventoryEntry::id).anyMatch(id::equals),
        target.newReader());
  }

  /** An owner that only restores its objects gives up none. */
  static Autoscalers of(Target target, List<DesiredObject> objects, boolean onlyRestores) {
    Autoscalers all =
        of(
            target,
            objects.stream()
                .filter(object -> Autoscaler.isOne(object.id()))
                .map(DesiredObject::body));
    return onlyRestores ? new Autoscalers(all.declared, _ -> false, all.cluster) : all;
  }

  public static List<Autoscaler> declaredIn(Stream<? extends JsonNode> manifests) {
    return manifests
        .filter(manifest -> Autoscaler.isOne(ObjectId.of(manifest)))
        .map(Autoscaler::of)
        .toList();
  }

  /** The cluster is asked only if the answer matters. See {@link ReplicasRule#isInQuestion}. */
  Optional<Autoscaler> find(ReplicasRule replicas, boolean omittedGoes) {
    ObjectId workload = ObjectId.of(replicas.live());
    Predicate<Autoscaler> controls =
        autoscaler -> autoscaler.targets(workload) && replicas.isControlledBy(autoscaler);
    Optional<Autoscaler> found = declared.stream().filter(controls).findFirst();
    if (found.isPresent() || !replicas.isInQuestion(omittedGoes)) {
      return found;
    }
    return Stream.<Supplier<List<JsonNode>>>of(
            () ->
                cluster.listWhole(
                    "autoscaling/v2", "HorizontalPodAutoscaler", workload.namespace(), ""),
            () -> cluster.listWhole("keda.sh/v1alpha1", "ScaledObject", workload.namespace(), ""))
        .flatMap(list -> list.get().stream())
        .filter(Autoscalers::counts)
        .map(Autoscaler::of)
        .filter(controls)
        .filter(autoscaler -> !(replicas.isSetByManifest() && wasOwners.test(autoscaler.id())))
        .findFirst();
  }

  /** KEDA's HorizontalPodAutoscaler goes with its ScaledObject, so only that one counts. */
  private static boolean counts(JsonNode autoscaler) {
    return !autoscaler.path("metadata").has("deletionTimestamp")
        && !autoscaler
            .at("/metadata/ownerReferences")
            .findValuesAsText("kind")
            .contains("ScaledObject");
  }
}
