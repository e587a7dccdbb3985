package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.apply.ChangeSet;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.cluster.Target;
import dev.weir.services.prune.Cascade;
import dev.weir.services.prune.Pruner;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What earlier revisions may have left in the cluster: the objects of the deployed one, and of
 * later ones that failed. Their kinds need not be served any more.
 */
final class PreviousManifests {
  /** One revision's version of an object. */
  private record Trace(Release release, ObjectNode body) {}

  private final Target target;
  private final Map<ObjectId, List<Trace>> traces = new HashMap<>();
  private final Map<ObjectId, InventoryEntry> entries = new LinkedHashMap<>();

  static PreviousManifests of(Target target, Storage storage, Limits limits) {
    return new PreviousManifests(target, storage.inEffect(), limits);
  }

  /** Takes the revisions oldest first. */
  PreviousManifests(Target target, List<Release> revisions, Limits limits) {
    this.target = target;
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

  /** The earlier manifests of an object, oldest first. */
  List<ObjectNode> of(ObjectId id) {
    return tracesOf(id).stream().map(Trace::body).toList();
  }

  /** Whether an object was deployed, and applied ever since just as this owner is about to. */
  boolean wasAppliedByUs(ObjectId id) {
    return tracesOf(id).stream()
            .anyMatch(trace -> trace.release().status().equals(Release.DEPLOYED))
        && tracesOf(id).stream()
            .allMatch(
                trace -> trace.release().isServerSide() && target.owner().holds(trace.body()));
  }

  /** Leaves objects out of all deleting. */
  void spare(Predicate<ObjectId> spared) {
    entries.keySet().removeIf(spared);
  }

  /** Deletes all but what was just applied, is to be kept or is another's. Gives the UIDs. */
  Map<ObjectRef, String> deleteAllBut(ChangeSet applied, String propagation) {
    Set<ObjectId> wanted =
        applied.changes().stream().map(change -> change.ref().id()).collect(Collectors.toSet());
    List<InventoryEntry> stale =
        entries.values().stream()
            .filter(entry ->
                !wanted.contains(entry.id()) && !wanted.contains(entry.id().inNamespace("")))
            .filter(entry -> !Cascade.isKeptByHelm(of(entry.id()).getLast()))
            .toList();
    return Pruner.deleteReleased(target, stale, applied, this::isStillOurs, propagation);
  }

  /** Whether a revision is the last to name an object that exists and that no successor has. */
  boolean isOnlyRecord(int version, List<ReleaseObject> successors) {
    Set<ObjectId> named = successors.stream().map(ReleaseObject::id).collect(Collectors.toSet());
    return entries.keySet().stream()
        .filter(id -> !named.contains(id) && !named.contains(id.inNamespace("")))
        .filter(id -> tracesOf(id).getLast().release().version() == version)
        .flatMap(id -> read(id).stream())
        .anyMatch(this::isStillOurs);
  }

  private Optional<ObjectNode> read(ObjectId id) {
    return target
        .kube()
        .discovery()
        .find(of(id).getLast().path("apiVersion").asText(), id.kind())
        .flatMap(type -> target.kube().get(type.ref(id.namespace(), id.name())));
  }

  private boolean isStillOurs(JsonNode live) {
    return tracesOf(ObjectId.of(live)).stream()
        .anyMatch(trace ->
            new ReleaseOwnership(trace.release().marks(), target.owner()).mayDelete(live, trace.body()));
  }

  private List<Trace> tracesOf(ObjectId id) {
    return traces.getOrDefault(id, List.of());
  }
}
