package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Cause;
import dev.weir.engines.plan.ReleaseOwnership;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Change;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.Holds;
import dev.weir.services.deploy.Obstacles;
import dev.weir.services.deploy.OwnerInventory;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.deploy.Removal;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says what each Helm action gives up and why, and leaves the rest to the {@link Pruner}.
 *
 * <p>Helm knows only the manifests of its revisions. An object that a chart has dropped and that is
 * held, or waits for another owner, is in none of them: it is a <i>leftover</i>, which only the
 * HelmRelease's inventory remembers. Only a prune or the owner's deletion judges leftovers, so a
 * rollback or a reinstall cannot end a hold.
 *
 * <p>Make one before an action stores its revision, since it reads the revisions in effect.
 */
public final class ReleasePruner {
  private static final String BACKGROUND = "Background";

  /**
   * What this process has seen of the latest attempts. After a restart, more is kept than need be.
   */
  private static final class Attempted {
    /** By the revisions since the last good one. */
    private final Set<String> createdUids = ConcurrentHashMap.newKeySet();

    /** Those of them that a rollback has left. They are forgotten when an upgrade succeeds. */
    private final Set<String> rolledBackUids = ConcurrentHashMap.newKeySet();

    /** The latest action was a first install, and it failed. */
    private volatile boolean neverWorked;
  }

  private final Target target;
  private final Pruner pruner;
  private final Storage storage;
  private final List<Release> revisions;
  private final PreviousManifests previous;
  private final OwnerInventory inventory;
  private final Attempted attempted;

  public ReleasePruner(Target target, Pruner pruner, Storage storage, Limits limits) {
    this.target = target;
    this.pruner = pruner;
    this.storage = storage;
    this.revisions = storage.inEffect();
    this.previous = new PreviousManifests(target, revisions, limits);
    this.inventory = new OwnerInventory(target.run());
    this.attempted = target.run().memory(Attempted.class, Attempted::new);
  }

  PreviousManifests previous() {
    return previous;
  }

  /** Puts a new revision's objects into the inventory, beside those that it has yet to give up. */
  void begin(Action action, List<InventoryEntry> objects, List<InventoryEntry> crds) {
    List<InventoryEntry> before = inventory.entries();
    if (action != Action.ROLLBACK
        && revisions.stream().noneMatch(revision -> revision.status().equals(Release.FAILED))) {
      attempted.createdUids.clear();
    }
    attempted.neverWorked = false;

    // A CRD that no manifest has is from crds/, which Helm never deletes, unless it is a leftover.
    boolean keepsCrds = action == Action.ROLLBACK || Pruner.isUnfinished(target.run());
    Stream<InventoryEntry> carried =
        before.stream()
            .filter(entry -> !previous.isKept(entry.id()))
            .filter(
                entry -> !entry.id().isCrd() || keepsCrds || !previous.of(entry.id()).isEmpty());
    inventory.set(Stream.concat(Stream.concat(objects.stream(), crds.stream()), carried));
  }

  /** Makes the inventory from the manifests, without the objects whose kind is not served. */
  public void listObjects() {
    ClusterReader cluster = new ClusterReader(target.kube());
    inventory.set(
        previous.entries().stream()
            .flatMap(entry -> cluster.refOf(entry.id()).stream())
            .map(ObjectRef::entry));
  }

  void failed(Action action, Writing writing) {
    wrote(writing);
    attempted.neverWorked = action == Action.INSTALL && revisions.isEmpty();
  }

  void wrote(Writing writing) {

    writing.changes().changes().stream()
        .filter(change -> change.action() == Change.Action.CREATED)
        .forEach(change -> attempted.createdUids.add(change.uid()));
  }

  /** After an install or upgrade has written its objects: prunes what the chart has dropped. */
  void prune(ChangeSet written, Supplier<List<DesiredObject>> declared, List<InventoryEntry> crds) {
    attempted.rolledBackUids.clear();
    Set<ObjectId> wanted = written.entries().map(InventoryEntry::id).collect(Collectors.toSet());
    execute(dropped(wanted, crds).keeping(written, declared), BACKGROUND);
  }

  /** Lets an action delete ahead what it would delete after its writes, if that is in their way. */
  Obstacles obstacles(
      boolean isRemedy,
      List<ReleaseObject> members,
      Supplier<List<DesiredObject>> declared,
      List<InventoryEntry> crds) {
    Set<ObjectId> wanted = members.stream().map(ReleaseObject::id).collect(Collectors.toSet());
    return pruner.obstacles(
        target,
        () ->
            (isRemedy ? undone(List.of()) : dropped(wanted, crds))
                .before(wanted, declared)
                .by(previous.ownershipOf(storage.marks()), BACKGROUND));
  }

  private Removal dropped(Set<ObjectId> wanted, List<InventoryEntry> crds) {
    Set<ObjectId> seeded = crds.stream().map(InventoryEntry::id).collect(Collectors.toSet());
    List<InventoryEntry> candidates =
        everything()
            .filter(entry ->
                !seeded.contains(entry.id()) && !seeded.contains(entry.id().inNamespace("")))
            .toList();
    // What this revision, or a failed one, has added must not dilute the share that is dropped.
    long size =
        candidates.stream()
            .filter(entry -> !wanted.contains(entry.id()) || previous.wasDeployed(entry.id()))
            .count();
    return Removal.of(Pruner.causeOf(target.run(), (int) size), candidates);
  }

  /** What a rollback neither writes nor prunes. The storage does not tell which CRDs it wants. */
  List<InventoryEntry> stayingInRollback(List<ObjectRef> untouched) {
    return Stream.concat(
            untouched.stream().map(ObjectRef::entry),
            everything()
                .filter(entry -> entry.id().isCrd())
                .map(entry -> new InventoryEntry(entry.id().inNamespace(""), entry.version())))
        .toList();
  }

  /** Tells what an upgrade to these objects would prune. Only for a dry run. */
  public void dryRun(Draft draft) {
    List<InventoryEntry> crds = draft.crds().stream().map(ObjectRef::entry).toList();
    List<Change> changes =
        draft.objects.stream()
            .flatMap(object ->
                target.kube().discovery().find(object.apiVersion(), object.id().kind()).stream()
                    .map(type ->
                        type.ref(
                            object.id().namespace().isEmpty()
                                ? draft.release.namespace()
                                : object.id().namespace(),
                            object.id().name())))
            .map(ref -> new Change(ref, Change.Action.UNCHANGED, "", "", Optional.empty()))
            .toList();
    begin(Action.UPGRADE, new ChangeSet(changes).entries().toList(), crds);
    prune(new ChangeSet(changes), List::of, crds);
  }

  /**
   * Between actions: judges the leftovers again, as after an approval.
   *
   * @param crds those of the chart's {@code crds/}
   * @param next what the spec renders, if the release has not been able to deploy that
   */
  public void pruneLeftovers(Set<ObjectId> crds, Optional<Draft> next) {
    // Without a release, as between a remediation and the next install, nothing is known to be
    // wanted.
    if (revisions.isEmpty()) {
      return;
    }
    // An upgrade that failed after its prune has held objects that the deployed revision still
    // names.
    Set<ObjectId> latest =
        previous
            .lastNamedBy(revisions.getLast().version())
            .flatMap(id -> Stream.of(id, id.inNamespace("")))
            .collect(Collectors.toSet());
    Predicate<ObjectId> isHeld = revisions.size() > 1 ? Holds.listed(target.run()) : _ -> false;
    List<InventoryEntry> entries =
        inventory.entries().stream().filter(entry -> !crds.contains(entry.id())).toList();
    Set<ObjectId> wanted =
        entries.stream()
            .map(InventoryEntry::id)
            .filter(id -> latest.contains(id) || (!previous.of(id).isEmpty() && !isHeld.test(id)))
            .collect(Collectors.toSet());
    execute(
        Removal.of(Pruner.causeOf(target.run(), entries.size()), entries)
            .keeping(wanted, next.map(ReleasePruner::idsOf).orElse(Set.of())),
        BACKGROUND);
  }

  /** The same without a chart, so that only a CRD that is held is known not to be from crds/. */
  public void pruneLeftovers() {
    Predicate<ObjectId> isHeld = Holds.listed(target.run());
    pruneLeftovers(
        inventory.entries().stream()
            .map(InventoryEntry::id)
            .filter(id -> id.isCrd() && !isHeld.test(id))
            .collect(Collectors.toSet()),
        Optional.empty());
  }

  /** Whether a kind has namespaces is not known here, so each object has both ids. */
  private static Set<ObjectId> idsOf(Draft draft) {
    return Stream.concat(
            draft.objects.stream().map(Manifest::id), draft.crds().stream().map(ObjectRef::id))
        .flatMap(id ->
            Stream.of(
                id, id.inNamespace(id.namespace().isEmpty() ? draft.release.namespace() : "")))
        .collect(Collectors.toSet());
  }

  /** What may be done with objects that come from other owners or earlier releases. */
  Inheritance inheritance() {
    return new Inheritance() {
      @Override
      public boolean isGivenUp(JsonNode live) {
        return pruner.isGivenUp(target, live);
      }

      @Override
      public void makeWay(ReleaseObject object, ObjectNode live, WeirException refusal) {
        pruner.deleteInherited(
            target,
            object.ref(),
            object.body(),
            live,
            attempted.rolledBackUids.contains(KubeJson.uidOf(live)),
            refusal);
      }
    };
  }

  /** After a rollback has written its objects. The storage does not tell which CRDs it wants. */
  void undoUpgrade(
      ChangeSet written, List<ObjectRef> untouched, Supplier<List<DesiredObject>> declared) {
    execute(undone(untouched).keeping(written, declared), BACKGROUND);
    attempted.rolledBackUids.addAll(attempted.createdUids);
  }

  private Removal undone(List<ObjectRef> untouched) {
    // A manifest's entry has the release's namespace even if its kind has none.
    Set<ObjectId> staying = untouched.stream().map(ObjectRef::id).collect(Collectors.toSet());
    List<InventoryEntry> candidates =
        manifests()
            .filter(entry -> !entry.id().isCrd())
            .filter(entry ->
                !staying.contains(entry.id()) && !staying.contains(entry.id().inNamespace("")))
            .toList();
    return Removal.of(new Cause.Remediation(live -> existedBefore(live, true), false), candidates);
  }

  /** {@code cleanupOnFail}: deletes what the failed action itself has created. */
  void cleanUp(ChangeSet written) {
    ChangeSet created =
        new ChangeSet(
            written.changes().stream()
                .filter(change -> change.action() == Change.Action.CREATED)
                .toList());
    Set<String> uids = created.changes().stream().map(Change::uid).collect(Collectors.toSet());
    execute(
        Removal.of(
            new Cause.Remediation(live -> !uids.contains(KubeJson.uidOf(live)), true),
            created.entries().toList()),
        BACKGROUND);
  }

  /** The uninstall that follows a failed install or upgrade. */
  public Map<ObjectRef, String> uninstallAsRemedy(String propagation) {

    return execute(
        Removal.of(
            new Cause.Remediation(live -> existedBefore(live, false), attempted.neverWorked),
            manifests().toList()),
        propagation);
  }

  /** The uninstall of a HelmRelease that is being deleted. */
  public Map<ObjectRef, String> uninstallForGood(String propagation) {
    Predicate<ObjectId> isHeld = Holds.listed(target.run());
    List<InventoryEntry> candidates =
        everything()
            .filter(entry ->
                !entry.id().isCrd()
                    || !previous.of(entry.id()).isEmpty()
                    || isHeld.test(entry.id()))
            .toList();
    return execute(Removal.of(Cause.OwnerDeletion.LEAVE_DATA, candidates), propagation);
  }

  /** The uninstall of a release that another, of these objects, is to replace. */
  public Map<ObjectRef, String> uninstallFor(Draft successor, String propagation) {
    attempted.neverWorked = false;

    return execute(
        Removal.of(new Cause.Reinstall(idsOf(successor)), manifests().toList()), propagation);
  }

  /** Gives what the uninstalled release has left to its successor, which adopts or prunes it. */
  public void bequeath(Draft successor) {
    ReleaseOwnership former = previous.ownershipOf(storage.marks());
    ClusterReader cluster = new ClusterReader(target.kube());
    Parallel.map(
            inventory.entries(),
            entry ->
                cluster
                    .get(entry.id())
                    .filter(former::holds)
                    .map(live -> {
                      ObjectNode patch = successor.release.marks().putOn(KubeJson.object());
                      patch.withObjectProperty("metadata").put("uid", KubeJson.uidOf(live));
                      return target
                          .kube()
                          .patch(
                              cluster.refOf(entry.id()).orElseThrow(),
                              KubeClient.Patch.MERGE,
                              patch,
                              target.owner().kind().fieldManager());
                    }))
        .orThrow();
  }

  /** Whether an object that an uninstall would delete is still there. */
  boolean hasObjects() {
    ClusterReader cluster = new ClusterReader(target.kube());
    return manifests()
        .flatMap(entry -> cluster.get(entry.id()).stream())
        .filter(live -> !live.path("metadata").has("deletionTimestamp"))
        .anyMatch(previous.ownershipOf(storage.marks())::holds);
  }

  /** Whether a revision is the last to name an object that exists and that no successor has. */
  boolean isOnlyRecord(int version, Set<ObjectId> successors) {
    ClusterReader cluster = new ClusterReader(target.kube());
    return previous
        .lastNamedBy(version)
        .filter(id -> !successors.contains(id) && !successors.contains(id.inNamespace("")))
        .flatMap(id -> cluster.get(id).stream())
        .anyMatch(previous.ownershipOf(storage.marks())::holds);
  }

  /**
   * Compares an object's age with that of the revision that first wrote it. Both are on the API
   * server's clock, in whole seconds, so a tie is ours only if we saw ourselves create it.
   */
  private boolean existedBefore(JsonNode live, boolean isRollback) {
    Release first = previous.firstWith(ObjectId.of(live)).orElseThrow();
    Instant created = Instant.parse(live.at("/metadata/creationTimestamp").asText());
    if (!isRollback && first.status().equals(Release.DEPLOYED)) {
      return first
          .time("first_deployed")
          .filter(time -> created.isBefore(time.truncatedTo(ChronoUnit.SECONDS)))
          .isPresent();
    }
    return !attempted.createdUids.contains(KubeJson.uidOf(live))
        && !created.isAfter(storage.createdAt(first.version()));
  }

  private Stream<InventoryEntry> manifests() {
    return previous.entries().stream().filter(entry -> !previous.isKept(entry.id()));
  }

  /** The inventory, and what it lacks of the manifests, as when the helm command made them. */
  private Stream<InventoryEntry> everything() {
    List<InventoryEntry> listed = inventory.entries();
    Set<ObjectId> ids = listed.stream().map(InventoryEntry::id).collect(Collectors.toSet());
    return Stream.concat(
        listed.stream().filter(entry -> !previous.isKept(entry.id())),
        manifests()
            .filter(
                entry -> !ids.contains(entry.id()) && !ids.contains(entry.id().inNamespace(""))));
  }

  private Map<ObjectRef, String> execute(Removal removal, String propagation) {
    return pruner
        .plan(target, removal.by(previous.ownershipOf(storage.marks()), propagation))
        .execute();
  }
}
