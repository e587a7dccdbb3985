package dev.weir.features.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.stack.Parentage;
import dev.weir.services.apply.ChangeSet;
import dev.weir.services.apply.Claims;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.apply.Parallel;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.cluster.Target;
import dev.weir.services.prune.Cascade;
import dev.weir.services.prune.Pruner;
import dev.weir.services.runtime.Failure;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parts an instance from its children: by deleting them in order, or by letting them go. */
final class Teardown {
  private record Child(ObjectRef ref, ObjectNode live) {}

  private final Target target;
  private final Pruner pruner;
  private final Map<String, Optional<ResourceType>> types = new HashMap<>();

  Teardown(Target target, Pruner pruner) {
    this.target = target;
    this.pruner = pruner;
  }

  void retain(List<InventoryEntry> inventory) {
    read(inventory).forEach(this::disown);
  }

  /** Call before a prune, which forgets the children that it spares. */
  void disownSpared(List<InventoryEntry> before, ChangeSet applied) {
    Set<ObjectId> wanted =
        applied.changes().stream().map(change -> change.ref().id()).collect(Collectors.toSet());
    read(before.stream().filter(entry -> !wanted.contains(entry.id())).toList()).stream()
        .filter(this::isSpared)
        .forEach(this::disown);
  }

  /** Returns once all are gone. While those of one priority are going, the run ends and waits. */
  void delete(List<InventoryEntry> inventory) {
    NavigableMap<Long, List<Child>> byPriority = new TreeMap<>();
    for (Child child : read(inventory)) {
      if (isSpared(child)) {
        disown(child);
      } else {
        byPriority
            .computeIfAbsent(Parentage.deletionPriorityOf(child.live()), _ -> new ArrayList<>())
            .add(child);
      }
    }
    for (List<Child> children : byPriority.descendingMap().values()) {
      for (Child child : children) {
        WatchedObject followed = target.follow(child.ref());
        followed.saw(child.live());
        followed.onAnyChange(target.run().waker()::wake);
      }
      pruner.deleteAll(
          target,
          entriesOf(
              children.stream()
                  .filter(child -> !child.live().path("metadata").has("deletionTimestamp"))),
          Claims.NONE);
      List<Child> remaining = read(entriesOf(children.stream()));
      if (!remaining.isEmpty()) {
        throw Failure.waiting(
            "Deleting",
            remaining.stream()
                .map(child -> child.ref().toString())
                .collect(Collectors.joining(", ", "waiting for the deletion of ", "")));
      }
    }
  }

  private boolean isSpared(Child child) {
    return !target.owner().holds(child.live())
        || Cascade.isProtected(target.owner().type(), child.live());
  }

  /** Removes the owner reference, by which the garbage collector would delete the child. */
  private void disown(Child child) {
    String uid = target.run().metadata().uid();
    JsonNode references = child.live().at("/metadata/ownerReferences");
    for (int i = references.size() - 1; i >= 0; i--) {
      if (references.path(i).path("uid").asText().equals(uid)) {
        String path = "/metadata/ownerReferences/" + i;
        ArrayNode patch = KubeJson.array();
        patch.addObject().put("op", "test").put("path", path + "/uid").put("value", uid);
        patch.addObject().put("op", "remove").put("path", path);
        target.kube().patch(child.ref(), KubeClient.Patch.JSON, patch, Deployer.CONTROLLER);
      }
    }
  }

  private List<Child> read(List<InventoryEntry> entries) {
    List<ObjectRef> refs =
        entries.stream()
            .map(InventoryEntry::id)
            .flatMap(id ->
                types
                    .computeIfAbsent(
                        id.group() + "/" + id.kind(),
                        _ -> target.kube().discovery().findAnyVersion(id.group(), id.kind()))
                    .map(type -> type.ref(id.namespace(), id.name()))
                    .stream())
            .toList();
    return Parallel.map(refs, ref -> target.kube().get(ref).map(live -> new Child(ref, live)))
        .orThrow()
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private static List<InventoryEntry> entriesOf(Stream<Child> children) {
    return children.map(child -> InventoryEntry.of(child.ref())).toList();
  }
}
