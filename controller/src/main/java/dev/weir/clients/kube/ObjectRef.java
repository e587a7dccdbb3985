package dev.weir.clients.kube;

import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.util.List;

/** The address of one object. */
public record ObjectRef(ResourceType type, String namespace, String name) {
  public ObjectId id() {
    return new ObjectId(type.group(), type.kind(), namespace, name);
  }

  List<String> path(String... subresource) {
    if (type.namespaced() && namespace.isEmpty()) {
      throw new WeirException(
          "namespace not specified: set metadata.namespace or spec.targetNamespace");
    }
    List<String> path = type.path(namespace);
    path.add(name);
    path.addAll(List.of(subresource));
    return path;
  }

  @Override
  public String toString() {
    return id().toString();
  }

  public InventoryEntry entry() {
    return new InventoryEntry(id(), type.version());
  }
}
