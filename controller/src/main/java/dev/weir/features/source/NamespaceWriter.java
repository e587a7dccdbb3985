package dev.weir.features.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.ManagedObject;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.generator.DesiredNamespace;
import dev.weir.engines.plan.GeneratorRule;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Pauses;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Creates and updates the Namespaces that one generator manages, and follows them for drift. */
record NamespaceWriter(Target target, AccountRights rights) {
  private static final ResourceType TYPE =
      new ResourceType("", "v1", "Namespace", "namespaces", false);
  private static final String CONFLICT = "OwnershipConflict";

  /**
   * What each Namespace was last made to have. If it is still as it was then, it needs no request.
   */
  private record Written(Map<String, DesiredNamespace> byName) {}

  static ObjectRef refOf(String name) {
    return TYPE.ref("", name);
  }

  /** The Namespaces are in the stored inventory before any is created. */
  void write(List<DesiredNamespace> namespaces, GeneratorInventory inventory) {
    ReconcileContext run = target.run();
    boolean isNews = false;
    for (DesiredNamespace wanted : namespaces) {
      rights.require("get", refOf(wanted.name()));
      rights.require("patch", refOf(wanted.name()));
      isNews |=
          inventory.put(
              new ManagedObject(
                  TYPE.kind(), wanted.name(), "", wanted.digest(run.metadata().uid()), ""));
    }
    if (isNews) {
      inventory.save();
      run.publish();
    }
    Map<String, DesiredNamespace> written =
        run.memory(Written.class, () -> new Written(new HashMap<>())).byName();
    written
        .keySet()
        .retainAll(namespaces.stream().map(DesiredNamespace::name).collect(Collectors.toSet()));
    List<String> conflicts = new ArrayList<>();
    for (DesiredNamespace wanted : namespaces) {
      WatchedObject watched = target.followUnlabelled(refOf(wanted.name()));
      if (run.isRequested()
          || !watched.isAsSettled()
          || !wanted.equals(written.get(wanted.name()))) {
        written.remove(wanted.name());
        watched.unsettle();
        Optional<ObjectNode> live = target.kube().get(watched.ref());
        if (run.pauses().on(wanted.id(), live).isPresent()) {
          watched.settle(live, run.waker()::wake);
          continue;
        }
        boolean isTidied =
            live.filter(found -> Pauses.removeEnded(target.kube(), watched.ref(), found))
                .isPresent();
        converge(wanted, watched, isTidied ? target.kube().get(watched.ref()) : live)
            .ifPresentOrElse(conflicts::add, () -> written.put(wanted.name(), wanted));
      }
    }
    run.flag(CONFLICT, CONFLICT, String.join("\n", conflicts));
  }

  /** Gives a message if another generator keeps the Namespace. */
  private Optional<String> converge(
      DesiredNamespace wanted, WatchedObject watched, Optional<ObjectNode> live) {
    ReconcileContext run = target.run();
    if (live.filter(found -> found.path("metadata").has("deletionTimestamp")).isPresent()) {
      watched.settle(live, run.waker()::wake);
      throw Failure.waiting(
          "ReconciliationFailed",
          wanted.id() + " is being deleted, and is created again once it is gone");
    }
    Optional<Key> rival = live.flatMap(this::otherGeneratorOf);
    Optional<ObjectNode> result =
        GeneratorRule.manifestFor(target.owner(), run.metadata().uid(), wanted.manifest(), live)
            .filter(_ -> rival.isEmpty())
            .map(manifest -> apply(watched.ref(), manifest, live));
    watched.settle(result.or(() -> live), run.waker()::wake);
    return rival.map(other ->
        "%s keeps the metadata that ArtifactGenerator/%s gives it; let only one generator manage it"
            .formatted(wanted.id(), other));
  }

  /** The generator that the Namespace names, for as long as that one's inventory lists it. */
  private Optional<Key> otherGeneratorOf(JsonNode live) {
    ReconcileContext run = target.run();
    String uid = GeneratorRule.uidOn(live);
    if (uid.isEmpty() || uid.equals(run.metadata().uid())) {
      return Optional.empty();
    }
    Function<ArtifactGenerator, Boolean> lists =
        other ->
            other.status().inventory().stream()
                .anyMatch(entry -> InventoryEntry.of(entry).id().equals(ObjectId.of(live)));
    // The cache may not show yet that the other has just listed it, and the two would take turns.
    return run.store(ArtifactGenerator.KIND).all().stream()
        .filter(other -> other.metadata().uid().equals(uid))
        .map(other -> Key.of(other.metadata()))
        .findFirst()
        .filter(other ->
            run.observe(ArtifactGenerator.KIND, other, lists).filter(lists::apply).isPresent()
                || run.store(ArtifactGenerator.KIND).read(other).filter(lists::apply).isPresent());
  }

  private ObjectNode apply(ObjectRef ref, ObjectNode manifest, Optional<ObjectNode> live) {
    ReconcileContext run = target.run();
    if (live.isEmpty()) {
      rights.require("create", ref);
    }
    boolean isCreator = target.owner().holds(manifest);
    ObjectNode result =
        target
            .kube()
            .claim(
                ref,
                manifest,
                target.owner().kind().fieldManager(),
                live,
                found -> {
                  if (target.owner().holds(found) != isCreator) {
                    throw new WeirException(
                        ref + " was created or relabelled by somebody else meanwhile");
                  }
                });
    if (live.isEmpty()) {
      run.event("Progressing", ref + " created");
    } else if (!isCreator && !GeneratorRule.uidOn(live.get()).equals(run.metadata().uid())) {
      run.warning(
          "Adopted",
          ref + " exists already, so this generator sets its metadata but never deletes it");
    }
    return result;
  }
}
