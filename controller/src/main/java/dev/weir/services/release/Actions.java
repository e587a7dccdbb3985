package dev.weir.services.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.release.Marks;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Change;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.FluxSkips;
import dev.weir.services.deploy.LeftAlone;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.deploy.Readiness;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.desired.Rendered;
import dev.weir.services.release.ActionOptions.Flag;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Helm's actions on one release, for one run. A revision is stored as pending before any of its
 * objects is written, so that after a crash the storage still knows all that may exist.
 */
public final class Actions {
  /** The condition that names the stored objects whose API version has gone. */
  public static final String NOT_SERVED = "APINotServed";

  private static final Duration KIND_POLL = Duration.ofMinutes(1);
  private static final ResourceType NAMESPACE =
      new ResourceType("", "v1", "Namespace", "namespaces", false);

  private final Target target;
  private final Storage storage;
  private final Pruner pruner;
  private final ReleaseListener listener;
  private final Limits limits;

  public Actions(
      Target target, Storage storage, Pruner pruner, ReleaseListener listener, Limits limits) {
    this.pruner = pruner;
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
    if (target.run().scrubber().wentIntoAll()) {
      draft.release.markUsedSecret();
    }

    return carryOut(
        action,
        draft.release,
        draft.objects,
        List.of(),
        draft.crds().stream().map(ObjectRef::entry).toList(),
        serverSide,
        options,
        action.title() + " complete");
  }

  /** Makes a new revision of an old one's content, and fails like {@link #deploy}. */
  public Release rollBack(Release goal, ActionOptions options) {
    Release release = goal.copy();
    release.dropInstallProgress();
    String description = Release.ROLLBACK_TO + goal.version();
    release.mark("pending-rollback", description);
    boolean serverSide = options.method().isServerSide(Optional.of(goal));
    ServedVersions served = new ServedVersions(target, release);
    List<Manifest> objects = served.writableNow(release.objects(limits));
    if (!served.notes().isEmpty()) {
      target
          .run()
          .warning(NOT_SERVED, "The rollback leaves these objects as they are:\n" + served.notes());
    }

    return carryOut(
        Action.ROLLBACK,
        release,
        objects,
        served.untouched(),
        List.of(),
        serverSide,
        options,
        description);
  }

  /** Marks a pending revision as failed, so that it blocks no further action. */
  public void unlock(Release release) {
    release.mark(Release.FAILED, "Release unlocked from stale '" + release.status() + "' state");
    update(release);
  }

  /**
   * Ends, without deleting anything, an uninstall that somebody else began and did not finish. If
   * objects remain, the revision counts as failed and an upgrade follows, since an install's hooks
   * could overwrite their data. Otherwise it counts as uninstalled.
   */
  public void abandonUninstall(Release release) {
    boolean remains = new ReleasePruner(target, pruner, storage, limits).hasObjects();
    release.mark(remains ? Release.FAILED : Release.UNINSTALLED, "Uninstallation was cut short");
    // The history must not take it for a failure of ours, which would call for a remedy.
    storage.update(release);
  }

  /** Ends an action that was killed just after it had stored its revision as deployed. */
  public void supersedeAllBut(Release latest) {
    supersede(
        storage.deployed().stream().filter(other -> other.version() != latest.version()).toList());
  }

  /** Runs the selected tests, and gives the failure of the first that fails. */
  public Optional<WeirException> test(
      Release release, Predicate<StoredHook> selected, Duration timeout) {
    Optional<WeirException> failure = Optional.empty();
    try {
      hooksOf(release, timeout).test(selected);
    } catch (WeirException e) {
      failure = Optional.of(e);
    }
    update(release);
    failure.ifPresent(_ -> storage.forget());
    return failure;
  }

  /** The objects of a revision as they were written, to hold the cluster against. */
  public List<DesiredObject> desired(Release release) {
    ServedVersions served = new ServedVersions(target, release);
    List<Manifest> objects = served.writable(release.objects(limits));
    target
        .run()
        .flag(
            NOT_SERVED,
            NOT_SERVED,
            served.notes().isEmpty()
                ? ""
                : "These objects are not checked for drift until the chart is upgraded or their API is back:\n"
                    + served.notes());
    if (served.lacksKind()) {
      target.run().waker().wakeWithin(KIND_POLL);
    }
    return ReleaseObject.allOf(release, objects, target).stream()
        .map(member -> DesiredObject.of(new Manifest(member.body(), member.origin())))
        .toList();
  }

  /** The {@code untouched} objects are the revision's too, but are neither written nor deleted. */
  private Release carryOut(
      Action action,
      Release release,
      List<Manifest> objects,
      List<ObjectRef> untouched,
      List<InventoryEntry> crds,
      boolean serverSide,
      ActionOptions options,
      String done) {
    Optional<Release> last = storage.latest();
    if (last.filter(other -> other.status().startsWith("pending-")).isPresent()) {
      throw new WeirException("another operation (install/upgrade/rollback) is in progress");
    }
    List<ReleaseObject> members = ReleaseObject.allOf(release, objects, target);
    ReleasePruner prunes = new ReleasePruner(target, pruner, storage, limits);
    makeRoom(release, members, prunes.previous(), options);
    List<Release> replaced =
        storage.deployed().isEmpty() && action != Action.ROLLBACK
            ? last.stream().toList()
            : storage.deployed();
    release.begin(
        storage.nextVersion(),
        last.filter(_ -> action != Action.INSTALL || release.isResumedInstall())
            .flatMap(other -> other.time("first_deployed")),
        serverSide);
    if (!release.isResumedInstall()
        && (options.has(Flag.NO_HOOKS) || release.hooksAt(Action.INSTALL.before).isEmpty())) {
      // The objects come first, so saying it now spares the install a write.
      markWritten(release, () -> {});
    }
    storage.create(release);
    prunes.begin(action, members.stream().map(member -> member.ref().entry()).toList(), crds);
    listener.began(release);

    Writing writing =
        new Writing(target, release.marks(), serverSide, options, prunes.inheritance());
    try {
      change(action, release, members, untouched, crds, prunes, writing, options);
    } catch (WeirException e) {
      Set<ObjectId> successors =
          members.stream().map(ReleaseObject::id).collect(Collectors.toSet());
      prunes.failed(action, writing);
      throw fail(
          action,
          release,
          () -> prunes.cleanUp(writing.changes()),
          options,
          version -> prunes.isOnlyRecord(version, successors),
          e);
    }
    release.dropInstallProgress();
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
      List<ObjectRef> untouched,
      List<InventoryEntry> crds,
      ReleasePruner prunes,
      Writing writing,
      ActionOptions options) {
    Hooks hooks = hooksOf(release, options.timeout());
    Optional<InstallProgress> progress = release.installProgress();
    try {
      runHooks(hooks, release, action, which -> which.before, options);
    } catch (WeirException e) {
      progress
          .filter(_ -> !(e instanceof FailedRelease.Interruption))
          .ifPresent(unfinished -> unfinished.preHookFailed(release, limits));
      throw e;
    }
    markWritten(release, () -> update(release));
    // Only a prune reads these, so they are made only if it asks.
    Supplier<List<DesiredObject>> declared =
        () ->
            members.stream()
                .filter(member -> Rendered.isDeclaration(member.id()))
                .map(member ->
                    DesiredObject.of(new Manifest(member.body().deepCopy(), member.origin())))
                .toList();
    boolean isRemedy = action == Action.ROLLBACK && !options.has(Flag.PRUNE);
    List<InventoryEntry> staying =
        action == Action.ROLLBACK ? prunes.stayingInRollback(untouched) : crds;
    writing.writeAll(
        members, prunes.previous(), prunes.obstacles(isRemedy, members, declared, staying));
    ChangeSet all = writing.changes();
    prunes.wrote(writing);
    FluxSkips.report(target.run(), all);
    LeftAlone.report(target.run(), writing.leftAlone());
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
    if (isRemedy) {
      prunes.undoUpgrade(all, untouched, declared);
    } else {
      prunes.prune(all, declared, staying);
    }
    options
        .readiness()
        .ifPresent(rules -> {
          List<Readiness.Subject> subjects =
              written.changes().stream()
                  .map(change -> Readiness.Subject.of(change, change.live()::orElseThrow))
                  .toList();
          Waits.await(
              Readiness.ofRollout(target, rules, subjects),
              options.timeout(),
              progress.filter(unfinished -> unfinished.mustFinish(release, limits)).isPresent()
                  ? listener::isAbandoned
                  : listener::isOutdated);
        });
    runHooks(hooks, release, action, which -> which.after, options);
    if (progress.filter(InstallProgress::migratesLast).isPresent()
        && !options.has(Flag.NO_OWED_UPGRADE_HOOKS)) {
      hooks.run(Action.UPGRADE.before);
      hooks.run(Action.UPGRADE.after);
    }
  }

  /** Puts on record that a first install has reached its objects, before a kill can hide that. */
  private static void markWritten(Release release, Runnable store) {
    release
        .installProgress()
        .filter(progress -> !progress.hasWritten())
        .ifPresent(progress -> {
          progress.markWritten(release.chart("version"));
          store.run();
        });
  }

  /**
   * An attempt at a first install has the install's hooks, whatever its action, and may owe the
   * upgrade's.
   */
  private void runHooks(
      Hooks hooks,
      Release release,
      Action action,
      Function<Action, Hook.Event> event,
      ActionOptions options) {
    InstallProgress progress = release.installProgress().orElse(null);
    if (progress == null) {
      if (!options.has(Flag.NO_HOOKS)) {
        hooks.run(event.apply(action));
      }
      return;
    }
    List<Hook.Event> events = new ArrayList<>();
    if (!options.has(Flag.NO_HOOKS)) {
      events.add(event.apply(Action.INSTALL));
    }
    if (progress.owesUpgrade()
        && !progress.migratesLast()
        && !options.has(Flag.NO_OWED_UPGRADE_HOOKS)) {
      events.add(event.apply(Action.UPGRADE));
    }
    hooks.runOwed(
        event.apply(Action.INSTALL), release.hooksAt(events), progress, () -> update(release));
  }

  private FailedRelease fail(
      Action action,
      Release release,
      Runnable cleanUp,
      ActionOptions options,
      IntPredicate needed,
      WeirException cause) {
    String message = target.run().scrubber().scrub(WeirException.messageOf(cause));
    if (!FailedRelease.isInterruption(cause)) {
      release.installProgress().ifPresent(InstallProgress::markFailed);
      if (release
          .installProgress()
          .filter(progress -> progress.endsWithFailureOf(release))
          .isPresent()) {
        release.dropInstallProgress();
      }
    }
    release.mark(
        Release.FAILED,
        "%s \"%s\" failed: %s"
            .formatted(
                action == Action.INSTALL ? "Release" : action.title(), release.name(), message));
    update(release);
    try {
      if (options.has(Flag.CLEAN_UP) && !FailedRelease.isInterruption(cause)) {
        cleanUp.run();
      }
      trim(options, needed);
    } catch (WeirException e) {
      message += "; cleaning up failed too: " + e.getMessage();
    }
    storage.forget();
    return new FailedRelease(message, cause);
  }

  /** All that can refuse an action before it is on record. */
  private void makeRoom(
      Release release,
      List<ReleaseObject> members,
      PreviousManifests before,
      ActionOptions options) {
    pruner.guardOf(target.run());
    pruner.awaitPredecessors(target);
    List<ReleaseObject> added =
        members.stream().filter(member -> before.of(member.id()).isEmpty()).toList();
    pruner.requireHandedOver(target, added.stream().map(ReleaseObject::ref).toList());
    if (options.has(Flag.NO_TAKEOVER)) {
      Parallel.map(added, member -> requireFree(member, release.marks())).orThrow();
    }
    if (options.has(Flag.CREATE_NAMESPACE)) {
      createNamespace(release.namespace());
    }
  }

  private ReleaseObject requireFree(ReleaseObject member, Marks marks) {
    if (target
        .kube()
        .get(member.ref())
        .filter(live -> !marks.areOn(live) && !pruner.isGivenUp(target, live))
        .isPresent()) {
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
      target.kube().create(NAMESPACE, "", namespace, target.owner().kind().fieldManager());
    } catch (KubeException refusal) {
      if (!refusal.isConflict()
          && (!refusal.isForbidden() || target.kube().get(NAMESPACE.ref("", name)).isEmpty())) {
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
    return new Hooks(target, pruner, release, timeout, listener::isAbandoned, limits);
  }

  private void update(Release release) {
    storage.update(release);
    listener.changed(release);
  }
}
