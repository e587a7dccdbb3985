package dev.weir.services.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.release.Marks;
import dev.weir.services.apply.Change;
import dev.weir.services.apply.ChangeSet;
import dev.weir.services.apply.DesiredObject;
import dev.weir.services.apply.FluxSkips;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.apply.Parallel;
import dev.weir.services.apply.Readiness;
import dev.weir.services.cluster.Owner;
import dev.weir.services.cluster.Target;
import dev.weir.services.prune.Pruner;
import dev.weir.services.release.ActionOptions.Flag;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Helm's actions on one release, for one run. A revision is stored as pending before any of its
 * objects is written, so that after a crash the storage still knows all that may exist.
 */
public final class Actions {
  private static final ResourceType NAMESPACE =
      new ResourceType("", "v1", "Namespace", "namespaces", false);
  private static final ChangeSet NOTHING = new ChangeSet(List.of());

  private final Target target;
  private final Storage storage;
  private final ReleaseListener listener;
  private final Limits limits;

  public Actions(Target target, Storage storage, ReleaseListener listener, Limits limits) {
    this.target = target;
    this.storage = storage;
    this.listener = listener;
    this.limits = limits;
  }

  /**
   * Installs or upgrades.
   *
   * @throws FailedRelease if a revision was stored as failed
   */
  public Release deploy(Action action, Draft draft, ActionOptions options) {
    boolean serverSide = options.method().isServerSide(storage.latest());
    draft.release.mark(
        "pending-" + action,
        action == Action.INSTALL ? "Initial install underway" : "Preparing upgrade");
    // A CRD that has moved from the templates to crds/ is still wanted.
    Set<ObjectId> crds = draft.crds().stream().map(ObjectRef::id).collect(Collectors.toSet());
    return carryOut(
        action,
        draft.release,
        draft.objects,
        id -> crds.contains(id.inNamespace("")),
        serverSide,
        options,
        action.title() + " complete");
  }

  /** Makes a new revision of an old one's content, and fails like {@link #deploy}. */
  public Release rollBack(Release goal, ActionOptions options) {
    Release release = goal.copy();
    String description = "Rollback to " + goal.version();
    release.mark("pending-rollback", description);
    boolean serverSide = options.method().isServerSide(Optional.of(goal));
    // The storage does not tell all that the goal had in crds/, so any CRD may be wanted.
    return carryOut(
        Action.ROLLBACK,
        release,
        release.objects(limits),
        ObjectId::isCrd,
        serverSide,
        options,
        description);
  }

  /** Marks a pending revision as failed, so that it blocks no further action. */
  public void unlock(Release release) {
    release.mark(Release.FAILED, "Release unlocked from stale '" + release.status() + "' state");
    update(release);
  }

  /** Runs the selected tests, and gives the failure of the first that fails. */
  public Optional<WeirException> test(
      Release release, Predicate<StoredHook> selected, Duration timeout) {
    release.hooks().stream()
        .filter(hook -> hook.runsAt(Hook.Event.TEST) && selected.test(hook))
        .forEach(StoredHook::reset);
    Optional<WeirException> failure = Optional.empty();
    try {
      hooksOf(release, timeout).run(Hook.Event.TEST, selected);
    } catch (WeirException e) {
      failure = Optional.of(e);
    }
    update(release);
    failure.ifPresent(_ -> storage.forget());
    return failure;
  }

  /** The objects of a revision as they were written, to hold the cluster against. */
  public List<DesiredObject> desired(Release release) {
    return ReleaseObject.allOf(release, release.objects(limits), target).stream()
        .map(member -> DesiredObject.of(new Manifest(member.body(), member.origin())))
        .toList();
  }

  private Release carryOut(
      Action action,
      Release release,
      List<Manifest> objects,
      Predicate<ObjectId> spared,
      boolean serverSide,
      ActionOptions options,
      String done) {
    Optional<Release> last = storage.latest();
    if (last.filter(other -> other.status().startsWith("pending-")).isPresent()) {
      throw new WeirException("another operation (install/upgrade/rollback) is in progress");
    }
    List<ReleaseObject> members = ReleaseObject.allOf(release, objects, target);
    PreviousManifests before = PreviousManifests.of(target, storage, limits);
    before.spare(spared);
    makeRoom(release, members, before, options);
    List<Release> replaced =
        storage.deployed().isEmpty() && action != Action.ROLLBACK
            ? last.stream().toList()
            : storage.deployed();
    release.begin(
        storage.nextVersion(),
        last.filter(_ -> action != Action.INSTALL).flatMap(other -> other.time("first_deployed")),
        serverSide);
    storage.create(release);
    listener.began(release, members.stream().map(ReleaseObject::ref).toList());

    Writing writing = new Writing(target, release.marks(), serverSide, options);
    try {
      change(action, release, members, before, writing, options);
    } catch (WeirException e) {
      throw fail(
          action,
          release,
          writing.changes(),
          options,
          version -> before.isOnlyRecord(version, members),
          e);
    }
    release.mark(Release.DEPLOYED, done);
    update(release);
    supersede(replaced);
    trim(options, _ -> false);
    return release;
  }

  private void change(
      Action action,
      Release release,
      List<ReleaseObject> members,
      PreviousManifests before,
      Writing writing,
      ActionOptions options) {
    Hooks hooks = hooksOf(release, options.timeout());
    if (!options.has(Flag.NO_HOOKS)) {
      hooks.run(action.before);
    }
    writing.writeAll(members, before);
    ChangeSet all = writing.changes();
    FluxSkips.report(target.run(), all);
    ChangeSet written = new ChangeSet(all.changes().stream().filter(Change::wasWritten).toList());
    target
        .run()
        .flag(
            "OwnershipConflict",
            "OwnershipConflict",
            written.changes().stream()
                .map(Change::note)
                .filter(note -> !note.isEmpty())
                .sorted()
                .collect(Collectors.joining("\n")));
    before.deleteAllBut(all, "Background");
    options
        .readiness()
        .ifPresent(rules -> {
          List<Readiness.Subject> subjects =
              written.changes().stream()
                  .map(change -> Readiness.Subject.of(change, change.live()::orElseThrow))
                  .toList();
          Waits.await(
              Readiness.once(target, rules, subjects), options.timeout(), listener::isOutdated);
        });
    if (!options.has(Flag.NO_HOOKS)) {
      hooks.run(action.after);
    }
  }

  private FailedRelease fail(
      Action action,
      Release release,
      ChangeSet written,
      ActionOptions options,
      IntPredicate needed,
      WeirException cause) {
    String message = target.run().scrubber().scrub(WeirException.messageOf(cause));
    release.mark(
        Release.FAILED,
        "%s \"%s\" failed: %s"
            .formatted(
                action == Action.INSTALL ? "Release" : action.title(), release.name(), message));
    update(release);
    try {
      if (options.has(Flag.CLEAN_UP) && !(cause instanceof FailedRelease.Interruption)) {
        deleteCreated(written);
      }
      trim(options, needed);
    } catch (WeirException e) {
      message += "; cleaning up failed too: " + e.getMessage();
    }
    storage.forget();
    return new FailedRelease(message, cause);
  }

  private void deleteCreated(ChangeSet written) {
    List<Change> created =
        written.changes().stream()
            .filter(change -> change.action() == Change.Action.CREATED)
            .toList();
    Set<String> uids = created.stream().map(Change::uid).collect(Collectors.toSet());
    Pruner.deleteReleased(
        target,
        created.stream().map(change -> InventoryEntry.of(change.ref())).toList(),
        NOTHING,
        live ->
            uids.contains(KubeJson.uidOf(live))
                && target.owner().holds(live)
                && Owner.Type.KUSTOMIZATION.holderOf(live).isEmpty(),
        "Background");
  }

  /** All that can refuse an action before it is on record. */
  private void makeRoom(
      Release release, List<ReleaseObject> members, PreviousManifests before, ActionOptions options) {
    if (options.has(Flag.NO_TAKEOVER)) {
      List<ReleaseObject> added =
          members.stream().filter(member -> before.of(member.id()).isEmpty()).toList();
      Parallel.map(added, member -> requireFree(member, release.marks())).orThrow();
    }
    if (options.has(Flag.CREATE_NAMESPACE)) {
      createNamespace(release.namespace());
    }
  }

  private ReleaseObject requireFree(ReleaseObject member, Marks marks) {
    if (target.kube().get(member.ref()).filter(live -> !marks.areOn(live)).isPresent()) {
      throw new WeirException(
          member.ref()
              + " exists and cannot be imported into the current release: it is not annotated as part of it; delete it, or turn disableTakeOwnership off");
    }
    return member;
  }

  private void createNamespace(String name) {
    ObjectNode namespace = KubeJson.object().put("apiVersion", "v1").put("kind", "Namespace");
    namespace.putObject("metadata").put("name", name).putObject("labels").put("name", name);
    try {
      target.kube().create(NAMESPACE, "", namespace, target.owner().type().fieldManager());
    } catch (KubeException refusal) {
      if (!refusal.isConflict()
          && (refusal.code() != 403 || target.kube().get(NAMESPACE.ref("", name)).isEmpty())) {
        throw refusal;
      }
    }
  }

  private void supersede(List<Release> releases) {
    for (Release release : releases) {
      release.mark(Release.SUPERSEDED);
      try {
        update(release);
      } catch (KubeException refusal) {
        // Someone may have deleted it during the wait.
        if (!refusal.isNotFound()) {
          throw refusal;
        }
      }
    }
  }

  private void trim(ActionOptions options, IntPredicate needed) {
    if (options.maxHistory() > 0) {
      storage.trim(options.maxHistory(), needed);
    }
  }

  private Hooks hooksOf(Release release, Duration timeout) {
    return new Hooks(target, release, timeout, listener::isAbandoned, limits);
  }

  private void update(Release release) {
    storage.update(release);
    listener.changed(release);
  }
}
