package dev.weir.services.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.health.HelmHealth;
import dev.weir.engines.plan.Cause;
import dev.weir.engines.plan.DataKinds;
import dev.weir.engines.plan.ReleaseOwnership;
import dev.weir.engines.release.Documents;
import dev.weir.services.cluster.SecretUse;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.deploy.Readiness;
import dev.weir.services.release.HookPlan.Way;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs the hooks of one revision, one at a time and holding no worker while one is at work. */
final class Hooks {
  private final Target target;
  private final Pruner pruner;
  private final Release release;
  private final Duration timeout;
  private final BooleanSupplier abandoned;
  private final Limits limits;

  /** The hooks of kinds that may hold data which were absent until this action made them. */
  private final Set<ObjectId> fresh = new HashSet<>();

  Hooks(
      Target target,
      Pruner pruner,
      Release release,
      Duration timeout,
      BooleanSupplier abandoned,
      Limits limits) {
    this.pruner = pruner;
    this.target = target;
    this.release = release;
    this.timeout = timeout;
    this.abandoned = abandoned;
    this.limits = limits;
  }

  /** One hook's turn, and whom to tell of each phase that it enters. */
  private record Turn(StoredHook hook, Way way, String earlierName, Consumer<String> entered) {
    static Turn of(StoredHook hook, Way way) {
      return new Turn(hook, way, "", _ -> {});
    }
  }

  void run(Hook.Event event) {
    run(event, release.hooksAt(event));
  }

  void run(Hook.Event event, List<StoredHook> chosen) {
    run(event, chosen.stream().map(hook -> Turn.of(hook, Way.RUN)).toList(), () -> {});
  }

  /** A test's object that is left from another run must not answer for this one. */
  void test(Predicate<StoredHook> selected) {
    List<StoredHook> tests = release.hooksAt(Hook.Event.TEST).stream().filter(selected).toList();
    tests.forEach(StoredHook::reset);
    run(Hook.Event.TEST, tests.stream().map(hook -> Turn.of(hook, Way.REPLACE)).toList(), () -> {});
  }

  /**
   * Runs what an install still owes of an event's hooks.
   *
   * @param event the install's, under which the runs are on record
   * @param hooks in their order, with those of the upgrade if it is owed
   * @param store stores the revision, and with it the progress. It is called before a Job or Pod is
   *     created and before the ones that succeeded are deleted, so that a kill runs none twice
   */
  void runOwed(Hook.Event event, List<StoredHook> hooks, InstallProgress progress, Runnable store) {
    List<HookPlan.Wanted> wanted = InstallProgress.describe(release, event, hooks, limits);
    List<HookPlan.Entry> plan = HookPlan.of(wanted, progress.runsAt(event));
    List<Turn> turns = new ArrayList<>();
    for (int i = 0; i < hooks.size(); i++) {
      HookPlan.Wanted hook = wanted.get(i);
      HookPlan.Entry entry = plan.get(i);
      Consumer<String> entered =
          phase -> {
            progress.put(event, hook, phase, entry.earlier());
            if (hook.isTask() && phase.equals(StoredHook.RUNNING)) {
              store.run();
            }
          };
      turns.add(
          new Turn(
              hooks.get(i), entry.way(), entry.earlier().map(HookRun::name).orElse(""), entered));
    }
    run(event, turns, turns.stream().allMatch(turn -> turn.way() == Way.SKIP) ? () -> {} : store);
  }

  /**
   * Stops at the first that fails. Those that succeeded are deleted last, as later ones may use
   * them.
   */
  private void run(Hook.Event event, List<Turn> turns, Runnable allSucceeded) {
    SecretUse.ofRelease(target.run(), release.usedSecret());
    Deque<ReleaseObject> spent = new ArrayDeque<>();
    for (Turn turn : turns) {
      StoredHook hook = turn.hook();
      List<ReleaseObject> created = new ArrayList<>();
      try {
        take(event, turn, created);
      } catch (FailedRelease.Interruption e) {
        hook.finish(StoredHook.FAILED);
        throw e;
      } catch (WeirException e) {
        hook.finish(StoredHook.FAILED);
        turn.entered().accept(StoredHook.FAILED);
        if (hook.isDeleted("hook-failed")) {
          created.forEach(spent::push);
        }
        deleteAfterFailure(spent);
        throw new WeirException(
            "%s hook %s failed: %s".formatted(event.text(), hook.path(), e.getMessage()), e);
      }
      if (hook.isDeleted(StoredHook.ON_SUCCESS)) {
        created.forEach(spent::push);
      }
    }
    allSucceeded.run();
    spent.forEach(this::delete);
  }

  private void take(Hook.Event event, Turn turn, List<ReleaseObject> created) {
    StoredHook hook = turn.hook();
    hook.start();
    for (Manifest object : objectsOf(event, hook)) {
      ReleaseObject member = ReleaseObject.of(object, release.namespace(), target);
      ReleaseObject earlier =
          turn.earlierName().isEmpty() ? member : member.named(turn.earlierName());
      boolean isDone =
          switch (turn.way()) {
            case RUN, REPLACE -> false;
            case SKIP -> true;
            case RESTORE -> exists(member);
            case AWAIT -> exists(earlier) && hasSucceeded(earlier);
          };
      if (!isDone) {
        start(turn, member, created);
      } else {
        Optional.of(turn.way() == Way.RESTORE ? member : earlier)
            .filter(left -> isSpent(event, hook, left))
            .ifPresent(created::add);
      }
    }
    hook.finish(StoredHook.SUCCEEDED);
    if (turn.way() != Way.SKIP) {
      turn.entered().accept(StoredHook.SUCCEEDED);
    }
  }

  /** The hooks of an uninstall or a rollback were rendered for the cluster of an earlier day. */
  private List<Manifest> objectsOf(Hook.Event event, StoredHook hook) {
    List<Manifest> objects = Documents.objectsOf(hook.manifest(), hook.path(), limits);
    return switch (event) {
      case PRE_DELETE, POST_DELETE, PRE_ROLLBACK, POST_ROLLBACK -> {
        ServedVersions served = new ServedVersions(target, release);
        List<Manifest> writable = served.writableNow(objects);
        if (!served.notes().isEmpty()) {
          target
              .run()
              .warning("HookSkipped", "a " + event.text() + " hook is not run: " + served.notes());
        }
        yield writable;
      }
      default -> objects;
    };
  }

  private void start(Turn turn, ReleaseObject member, List<ReleaseObject> created) {
    boolean isReplaced =
        !member.id().name().isEmpty()
            && (turn.way() != Way.RUN
                || turn.hook().isDeleted(StoredHook.BEFORE_CREATION)
                // Then it is left from a run that failed or was killed, and is not this one's
                // result.
                || (StoredHook.isTask(member.id())
                    && turn.hook().isDeleted(StoredHook.ON_SUCCESS)));
    boolean exists = isReplaced ? !delete(member) : mayHoldData(member.id()) && exists(member);
    turn.entered().accept(StoredHook.RUNNING);
    ObjectNode live = create(member, isReplaced && exists);
    if (!exists && !DataKinds.isNamespace(member.id())) {
      fresh.add(ObjectId.of(live));
    }
    ReleaseObject named = member.named(ObjectId.of(live).name());
    created.add(named);
    if (StoredHook.isTask(member.id())) {
      await(named);
    }
  }

  /** Waits for an earlier attempt's hook. If that fails, this attempt gets a try of its own. */
  private boolean hasSucceeded(ReleaseObject earlier) {
    try {
      if (StoredHook.isTask(earlier.id())) {
        await(earlier);
      }
      return true;
    } catch (FailedRelease.Interruption e) {
      throw e;
    } catch (WeirException _) {
      return false;
    }
  }

  /**
   * Whether an earlier attempt was cut short before it could delete this object. By now the name
   * may be that of one of the release's own objects, or of the same hook at its later event.
   */
  private boolean isSpent(Hook.Event event, StoredHook hook, ReleaseObject left) {
    boolean runsLater =
        event == Hook.Event.PRE_INSTALL
            && (hook.runsAt(Hook.Event.POST_INSTALL) || hook.runsAt(Hook.Event.POST_UPGRADE));
    return hook.isDeleted(StoredHook.ON_SUCCESS)
        && !runsLater
        && find(left).filter(Hooks::isHook).isPresent();
  }

  private boolean exists(ReleaseObject hook) {
    return find(hook).isPresent();
  }

  private Optional<ObjectNode> find(ReleaseObject hook) {
    return hook.id().name().isEmpty() ? Optional.empty() : target.kube().get(hook.ref());
  }

  private static boolean isHook(ObjectNode live) {
    return live.at("/metadata/annotations").has("helm.sh/hook");
  }

  private static boolean mayHoldData(ObjectId id) {
    return DataKinds.mayHoldData(id) || DataKinds.isStatefulSet(id) || !id.isBuiltIn();
  }

  /** One that the guard has kept is updated in place. */
  private ObjectNode create(ReleaseObject member, boolean kept) {
    String manager = target.owner().kind().fieldManager();
    ObjectRef ref = member.ref();
    return (release.isServerSide() || kept) && !ref.name().isEmpty()
        ? target.kube().apply(ref, member.body(), manager)
        : target.kube().create(ref.type(), ref.namespace(), member.body(), manager);
  }

  /** It is read anew once it is followed, since it may have finished before. */
  private void await(ReleaseObject hook) {
    Readiness.Subject subject =
        new Readiness.Subject(
            hook.ref().type().apiVersion(),
            hook.id(),
            target.owner().holds(hook.body()),
            Optional.empty(),
            hook::body);
    Waits.await(
        Readiness.once(target, (live, _) -> HelmHealth.ofHook(live), List.of(subject)),
        timeout,
        abandoned);
  }

  /** Why the hook failed matters more than why its remains stay. */
  private void deleteAfterFailure(Collection<ReleaseObject> spent) {
    try {
      spent.forEach(this::delete);
    } catch (WeirException e) {
      target.run().log().error("cannot delete a hook", WeirException.messageOf(e));
    }
  }

  /** Whether it is gone now. A CRD is never deleted: all its objects would go with it. */
  private boolean delete(ReleaseObject hook) {
    ObjectNode live = hook.id().isCrd() ? null : target.kube().get(hook.ref()).orElse(null);
    if (live == null) {
      return true;
    }
    // What another release left of a hook is part of no release, whatever its origin labels say.
    Optional<String> rival =
        new ReleaseOwnership(target.owner(), release.marks(), _ -> hook.body())
            .otherHolderOf(isHook(live) ? target.owner().label(live.deepCopy()) : live);
    if (rival.isPresent()) {
      throw new WeirException(
          hook.ref()
              + " is held by "
              + rival.get()
              + ", so it is not deleted for the hook; rename one");
    }
    Cause cause = new Cause.HookCleanUp(mayHoldData(hook.id()) && !fresh.contains(hook.id()));
    Map<ObjectRef, String> deleted = pruner.plan(target, cause, hook.ref(), live).execute();
    Waits.awaitGone(target, deleted, timeout);
    return !deleted.isEmpty();
  }
}
