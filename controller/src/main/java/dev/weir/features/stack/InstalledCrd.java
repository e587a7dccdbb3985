package dev.weir.features.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.Stack;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.stack.InstanceCrd;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A CRD in the cluster that a Stack holds. */
record InstalledCrd(ObjectRef ref, ObjectNode live) {

  /** There is one at most, since a Stack removes the old before it applies another. */
  static Optional<InstalledCrd> of(Stack stack, KubeClient kube) {
    Owner owner = Deployer.ownerOf(Stack.KIND, Key.of(stack.metadata()));
    return InventoryEntry.listOf(stack.status().inventory()).stream()
        .map(entry -> ResourceType.CRD.ref("", entry.id().name()))
        .flatMap(ref ->
            kube.get(ref).filter(owner::holds).map(live -> new InstalledCrd(ref, live)).stream())
        .findFirst();
  }

  ApiKind<Instance> kind() {
    return InstanceCrd.kindOf(live);
  }

  /**
   * Whether it can be changed into a CRD for that kind, which is so if only the version differs.
   */
  boolean canBecome(ApiKind<?> other) {
    ApiKind<?> own = kind();
    return own.uniqueName().equals(other.uniqueName())
        && own.plural().equals(other.plural())
        && own.namespaced() == other.namespaced();
  }

  /** One whose names another CRD has is never established, and has no objects. */
  boolean isEstablished() {
    return live.at("/status/conditions")
        .valueStream()
        .anyMatch(condition ->
            condition.path("type").asText().equals("Established")
                && condition.path("status").asText().equals("True"));
  }

  /** From the server and from all namespaces, since a delete depends on the answer. */
  List<Key> instances(KubeClient kube) {
    List<Key> keys = new ArrayList<>();
    if (isEstablished()) {
      kube.list(
          Query.all(ResourceType.of(kind()), "").onlyMetadata(),
          object -> {
            ObjectId id = ObjectId.of(object);
            keys.add(new Key(id.namespace(), id.name()));
          });
    }
    return keys;
  }
}
