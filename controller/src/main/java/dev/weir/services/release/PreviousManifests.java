package dev.weir.services.release;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.ReleaseOwnership;
import dev.weir.engines.release.Marks;
import dev.weir.services.cluster.Target;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What earlier revisions may have left in the cluster: the objects of the deployed one, and of
 * later ones that failed. Their kinds need not be served any more.
 */
final class PreviousManifests {
  /** One revision's version of an object. */
  private record Trace(Release release, ObjectNode body) {}

  private final Owner owner;
  private final Map<ObjectId, List<Trace>> traces = new HashMap<>();
  private final Map<ObjectId, InventoryEntry> entries = new LinkedHashMap<>();

  /** Takes the revisions oldest first. */
  PreviousManifests(Target target, List<Release> revisions, Limits limits) {
    this.owner = target.owner();
    for (Release release : revisions) {
      for (Manifest object : release.objects(limits)) {
        target.run().scrubber().hideValuesOf(object.body());
        ObjectId id =
            object.id().namespace().isEmpty()
                ? object.id().inNamespace(release.namespace())
                : object.id();
        entries.put(id, new InventoryEntry(id, ObjectId.versionOf(object.apiVersion())));
        // Whether its kind has namespaces is not known here, so it answers to both ids.
        for (ObjectId key : List.of(id, id.inNamespace(""))) {
          traces
              .computeIfAbsent(key, _ -> new ArrayList<>())
              .add(new Trace(release, object.body()));
        }
      }
    }
  }

  Collection<InventoryEntry> entries() {
    return entries.values();
  }

  /** The earlier manifests of an object, oldest first. */
  List<ObjectNode> of(ObjectId id) {
    return tracesOf(id).stream().map(Trace::body).toList();
  }

  /** The oldest revision that has an object. */
  Optional<Release> firstWith(ObjectId id) {
    return tracesOf(id).stream().map(Trace::release).findFirst();
  }

  /** The objects that no revision has after this one. */
  Stream<ObjectId> lastNamedBy(int version) {
    return entries.keySet().stream()
        .filter(id -> tracesOf(id).getLast().release().version() == version);
  }

  boolean wasDeployed(ObjectId id) {
    return tracesOf(id).stream()
        .anyMatch(trace -> trace.release().status().equals(Release.DEPLOYED));
  }

  /** Whether an object was deployed, and applied ever since just as this owner is about to. */
  boolean wasAppliedByUs(ObjectId id) {
    return wasDeployed(id)
        && tracesOf(id).stream()
            .allMatch(trace -> trace.release().isServerSide() && owner.holds(trace.body()));
  }

  /** Whether the latest manifest of an object asks Helm never to delete it. */
  boolean isKept(ObjectId id) {
    return !of(id).isEmpty() && owner.kind().mustKeep(of(id).getLast());
  }

  ReleaseOwnership ownershipOf(Marks release) {
    return new ReleaseOwnership(
        owner, release, id -> of(id).isEmpty() ? MissingNode.getInstance() : of(id).getFirst());
  }

  private List<Trace> tracesOf(ObjectId id) {
    return traces.getOrDefault(id, List.of());
  }
}
