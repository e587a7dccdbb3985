package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.OwnerNode;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.prune.Holdings;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A cluster as it would be if it held an earlier render, and nothing else. */
public final class RenderedBaseline implements Baseline {
  private final Hierarchy before;
  private final Address laterRoot;
  private final Map<Address, RenderedObject> objects = new LinkedHashMap<>();
  private final Map<Address, Map<Address, RenderedObject>> byOwner = new HashMap<>();

  /** Where the earlier root is only a folder, the later root stands in its place. */
  public RenderedBaseline(Hierarchy before, Address laterRoot) {
    this.before = before;
    this.laterRoot = laterRoot;
    for (OwnerNode unit : before.units().values()) {
      for (RenderedObject item : unit.output().items()) {
        objects.putIfAbsent(unit.addressOf(item), item);
        byOwner
            .computeIfAbsent(unit.address(), _ -> new HashMap<>())
            .putIfAbsent(unit.addressOf(item), item);
      }
    }
  }

  @Override
  public Versions versionsOf(OwnerNode owner, RenderedObject item) {
    Address address = owner.addressOf(item);
    if (item.id().name().isEmpty()) {
      return new Versions(namelessTwin(owner, item), item.shown());
    }
    RenderedObject own = byOwner.getOrDefault(owner.address(), Map.of()).get(address);
    return new Versions(
        Optional.ofNullable(own == null ? objects.get(address) : own).map(RenderedObject::shown),
        item.shown());
  }

  /** A hook that the server names. */
  private Optional<JsonNode> namelessTwin(OwnerNode owner, RenderedObject item) {
    return unit(owner.address()).stream()
        .flatMap(unit -> unit.output().items().stream())
        .filter(other ->
            other.id().equals(item.id())
                && other
                    .body()
                    .at("/metadata/generateName")
                    .equals(item.body().at("/metadata/generateName")))
        .<JsonNode>map(RenderedObject::shown)
        .findFirst();
  }

  @Override
  public Holdings holdings(String cluster) {
    return new Holdings() {
      @Override
      public Optional<ObjectNode> get(ObjectId id) {
        Address address = new Address(cluster, id);
        return Optional.ofNullable(objects.get(address))
            .map(item -> withInventory(address, item.body()));
      }

      @Override
      public List<ObjectId> list(String group, String kind, String namespace) {
        return objects.keySet().stream()
            .filter(address -> address.cluster().equals(cluster))
            .map(Address::id)
            .filter(id ->
                id.is(group, kind) && (namespace.isEmpty() || id.namespace().equals(namespace)))
            .toList();
      }
    };
  }

  private ObjectNode withInventory(Address address, ObjectNode body) {
    if (!before.units().containsKey(address)) {
      return body;
    }
    ObjectNode copy = body.deepCopy();
    copy.putObject("status")
        .set(
            "inventory",
            ApiJson.encode(
                InventoryEntry.inventoryOf(
                    inventoryOf(address).stream()
                        .map(id -> new InventoryEntry(id, "v1"))
                        .toList())));
    return copy;
  }

  @Override
  public List<ObjectId> inventoryOf(Address owner) {
    return unit(owner).stream()
        .flatMap(unit -> unit.output().items().stream())
        .filter(item -> item.role() == RenderedObject.Role.OBJECT || item.role() == RenderedObject.Role.SKIPPED)
        .map(RenderedObject::id)
        .toList();
  }

  @Override
  public String labelOf(Address address) {
    return Optional.ofNullable(objects.get(address)).map(RenderedObject::label).orElseGet(address::toString);
  }

  @Override
  public Optional<JsonNode> shown(Address address, OwnerNode heir) {
    return Optional.ofNullable(objects.get(address)).map(RenderedObject::shown);
  }

  @Override
  public Optional<OwnerNode> unit(Address owner) {
    return Optional.ofNullable(before.units().get(owner))
        .or(() -> Optional.of(before.root()).filter(_ -> owner.equals(laterRoot)));
  }

  @Override
  public boolean reaches(String cluster) {
    return true;
  }

  @Override
  public List<Finding> findings() {
    return before.findings();
  }
}
