package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.builtin.EmptyFields;
import dev.weir.engines.plan.ObjectReader;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.WritePlanner;
import dev.weir.engines.release.ReleaseId;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.Release;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.validation.UpdateCheck;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A cluster as it would be if it held an earlier render, and nothing else. */
public final class RenderedBaseline implements Baseline {
  private final Hierarchy before;
  private final Address laterRoot;
  private final UpdateCheck updates;
  private final Map<Address, RenderedObject> objects = new LinkedHashMap<>();
  private final Map<Address, Map<Address, RenderedObject>> byOwner = new HashMap<>();

  /** Where the earlier root is only a folder, the later root stands in its place. */
  public RenderedBaseline(Hierarchy before, Address laterRoot, UpdateCheck updates) {
    this.updates = updates;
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
  public Trial tryUpdate(OwnerNode owner, RenderedObject item) {
    RenderedObject old = versionOf(owner, item).orElseThrow();
    Trial trial = Trial.of(withoutEmptyFields(old.shown()), withoutEmptyFields(item.shown()));
    UpdateCheck.Refusal refusal = updates.refusalOf(owner, old, item).orElse(null);
    if (refusal == null) {
      return trial;
    }
    if (!refusal.isCertain()) {
      String note = "changes an immutable field, which fails unless the chart gives it a new name";
      return new Trial(trial.outcome(), trial.fields(), List.of(note));
    }
    RefusedChangeException failure = new RefusedChangeException(refusal.message(), trial.fields());
    if (!refusal.isImmutable()) {
      throw failure;
    }
    return new Trial(new WritePlanner.Trial.Immutable(failure), List.of());
  }

  static JsonNode withoutEmptyFields(JsonNode object) {
    ObjectNode copy = object.deepCopy();
    EmptyFields.normalize(copy, EmptyFields.Placeholders.REMOVED);
    return copy;
  }

  @Override
  public void tryCreate(OwnerNode owner, RenderedObject item) {}

  @Override
  public Optional<JsonNode> hookBefore(OwnerNode owner, RenderedObject hook) {
    return hook.id().name().isEmpty()
        ? namelessTwin(owner, hook)
        : versionOf(owner, hook).map(RenderedObject::shown);
  }

  private Optional<RenderedObject> versionOf(OwnerNode owner, RenderedObject item) {
    Address address = owner.addressOf(item);
    RenderedObject own = byOwner.getOrDefault(owner.address(), Map.of()).get(address);
    return Optional.ofNullable(own == null ? objects.get(address) : own);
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
  public ObjectReader objects(String cluster) {
    return new ObjectReader() {
      @Override
      public Optional<ObjectNode> get(ObjectId id) {
        Address address = new Address(cluster, id);
        return Optional.ofNullable(objects.get(address))
            .map(item -> asApplied(address, item.body()));
      }

      @Override
      public boolean isUnserved(String group, String kind) {
        return false;
      }

      @Override
      public List<JsonNode> list(String group, String kind, String namespace) {
        return matching(
            id -> id.is(group, kind) && (namespace.isEmpty() || id.namespace().equals(namespace)));
      }

      @Override
      public List<JsonNode> contentsOf(String namespace) {
        return matching(id -> id.namespace().equals(namespace));
      }

      private List<JsonNode> matching(Predicate<ObjectId> test) {
        return objects.keySet().stream()
            .filter(address -> address.cluster().equals(cluster) && test.test(address.id()))
            .<JsonNode>flatMap(address -> get(address.id()).stream())
            .toList();
      }
    };
  }

  @Override
  public Optional<ReleaseId> releaseOf(Address owner) {
    return unit(owner).flatMap(unit -> unit.output().release()).map(Release::id);
  }

  @Override
  public boolean holdsMass(Address owner) {
    return false;
  }

  @Override
  public List<OwnershipIndex.Entry> ownersOutside(Hierarchy hierarchy) {
    return List.of();
  }

  /** With an owner's inventory, and with the labels that a plain folder does not give. */
  private ObjectNode asApplied(Address address, ObjectNode rendered) {
    boolean isOfFolder =
        before.root().isFolder()
            && byOwner.getOrDefault(before.root().address(), Map.of()).containsKey(address);
    ObjectNode body =
        isOfFolder
            ? new Owner(
                    OwnerKind.KUSTOMIZATION,
                    new Key(laterRoot.id().namespace(), laterRoot.id().name()))
                .label(rendered.deepCopy())
            : rendered;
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
        .filter(item ->
            item.role() == RenderedObject.Role.OBJECT || item.role() == RenderedObject.Role.SKIPPED)
        .map(RenderedObject::id)
        .toList();
  }

  @Override
  public String labelOf(Address address) {
    return Optional.ofNullable(objects.get(address))
        .map(RenderedObject::label)
        .orElseGet(address::toString);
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
  public Optional<Hierarchy> hierarchy() {
    return Optional.of(before);
  }
}
