package dev.weir.services.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.hold.HoldSpec;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.Version;
import dev.weir.services.deploy.OwnerInventory;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.desired.Renderers;
import dev.weir.services.memory.OutOfRoomException;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The objects of an owner's versions: from storage, or else built again. */
record Versions(ReconcileContext run, Deployable owner, RecordStorage storage) {
  /** Empty if none was stored, or if that is damaged. */
  Optional<VersionSnapshot> stored(Version version) {
    try {
      return storage.snapshotOf(version);
    } catch (KubeException | OutOfRoomException passing) {
      throw passing;
    } catch (WeirException damage) {
      run.log()
          .info(
              "the stored objects of " + version.revision() + " are lost: " + damage.getMessage());
      return Optional.empty();
    }
  }

  /** Fails with the cause if the version cannot be had. */
  VersionSnapshot require(Version version) {
    VersionSnapshot snapshot = stored(version).orElse(null);
    if (snapshot == null) {
      snapshot = owner.rebuild(version);
      DeployRecord record = storage.record().orElseThrow();
      if (record.needed().anyMatch(snapshot.version()::isSameAs)) {
        storage.save(record, snapshot);
      }
    }
    return snapshot;
  }

  Optional<VersionSnapshot> find(Version version) {
    return Renderers.attempt(() -> require(version));
  }

  /** What may be healed while a change waits. It fails with the cause if that cannot be told. */
  Admission healable(DeployRecord record) {
    Version applied = record.applied();
    if (applied == null && new OwnerInventory(run).entries().isEmpty()) {
      return new Admission.Rest(Optional.empty());
    }
    if (applied == null) {
      throw new WeirException("it is not on record which objects are applied");
    }
    VersionSnapshot whole = hidden(require(applied));
    if (record.begun().isEmpty()) {
      return new Admission.Heal(whole);
    }
    List<DesiredObject> settled = new ArrayList<>(whole.objects());
    for (Version begun : record.begun()) {
      VersionSnapshot other = require(begun);
      Set<String> same =
          other.settings().equals(whole.settings())
              ? other.objects().stream().map(DesiredObject::digest).collect(Collectors.toSet())
              : Set.of();
      settled.removeIf(object -> !same.contains(object.digest()));
    }
    return new Admission.Rest(
        Optional.of(
            new VersionSnapshot(
                whole.version(),
                whole.details(),
                whole.settings(),
                settled,
                whole.secretFields())));
  }

  /** Tells the run of a snapshot's secrets, which its owner's Secrets may no longer hold. */
  VersionSnapshot hidden(VersionSnapshot snapshot) {
    for (DesiredObject object : snapshot.objects()) {
      List<String> pointers = snapshot.secretFields().getOrDefault(object.id(), List.of());
      if (!pointers.isEmpty() && owner.appliesSnapshots()) {
        JsonNode body = KubeJson.read(object.json());
        pointers.forEach(pointer -> hide(body.at(pointer)));
      }
    }
    return snapshot;
  }

  private void hide(JsonNode value) {
    run.scrubber().hide(value.asText(""));
    value.forEach(this::hide);
  }

  /** Whether an object may differ between the applied version and the one that was begun last. */
  boolean isChanging(DeployRecord record, ObjectId id) {
    return !Optional.ofNullable(record.applied())
        .flatMap(applied -> digestsOf(id, applied))
        .equals(record.newest().flatMap(newest -> digestsOf(id, newest)));
  }

  private Optional<List<String>> digestsOf(ObjectId id, Version version) {
    return stored(version)
        .map(snapshot ->
            snapshot.objects().stream()
                .filter(object -> object.id().equals(id) || object.id().inNamespace("").equals(id))
                .map(DesiredObject::digest)
                .toList());
  }

  /**
   * The plan from what the cluster has to another version. One that was begun and waits again is
   * shown whole, since any part of it may be unwritten.
   */
  ChangeHolds.Shown planFor(DeployRecord record, String revision, Supplier<VersionSnapshot> next) {
    List<InventoryEntry> inventory = new OwnerInventory(run).entries();
    return new ChangeHolds.Shown(
        revision,
        List.of(record.newest(), inventory.hashCode()),
        () -> {
          VersionSnapshot after = next.get();
          return ChangeDiff.between(
              record
                  .newest()
                  .filter(newest -> !newest.isSameAs(after.version()))
                  .or(() -> Optional.ofNullable(record.applied()))
                  .flatMap(this::find),
              after,
              inventory.stream().map(InventoryEntry::id).collect(Collectors.toSet()),
              owner.stays());
        });
  }

  /** The plan of the owner's deletion. The prune guard has the last word on data. */
  ChangeHolds.Shown planForDeletion() {
    List<InventoryEntry> inventory = new OwnerInventory(run).entries();
    return new ChangeHolds.Shown(
        "",
        List.of(inventory.hashCode()),
        () ->
            inventory.stream()
                .map(entry ->
                    new HoldSpec.HeldObject(
                        "pruned", "", List.of(), run.scrubber().scrub(entry.id().toString())))
                .toList());
  }
}
