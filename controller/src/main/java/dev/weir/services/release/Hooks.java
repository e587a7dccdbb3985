package dev.weir.services.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.health.HelmHealth;
import dev.weir.engines.plan.Cause;
import dev.weir.engines.plan.DataKinds;
import dev.weir.engines.plan.ReleaseOwnership;
import dev.weir.engines.release.Documents;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.deploy.Readiness;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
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

  void run(Hook.Event event) {
    run(event, _ -> true);
  }

  /**
   * Stops at the first that fails. Those that succeeded are deleted last, as later ones may use
   * them.
   */
  void run(Hook.Event event, Predicate<StoredHook> selected) {
    List<StoredHook> due =
        release.hooks().stream()
            .filter(hook -> hook.runsAt(event) && selected.test(hook))
            .sorted(Comparator.comparingLong(StoredHook::weight).thenComparing(StoredHook::name))
            .toList();
    Deque<ReleaseObject> spent = new ArrayDeque<>();
    for (StoredHook hook : due) {
      List<ReleaseObject> created = new ArrayList<>();
      try {
        runOne(hook, created);
      } catch (FailedRelease.Interruption e) {
        hook.finish(StoredHook.FAILED);
        throw e;
      } catch (WeirException e) {
        hook.finish(StoredHook.FAILED);
        if (hook.isDeleted("hook-failed")) {
          created.forEach(spent::push);
        }
        deleteAfterFailure(spent);
        throw new WeirException(
            "%s hook %s failed: %s".formatted(event.text(), hook.path(), e.getMessage()), e);
      }
      if (hook.isDeleted("hook-succeeded")) {
        created.forEach(spent::push);
      }
    }
    spent.forEach(this::delete);
  }

  private void runOne(StoredHook hook, List<ReleaseObject> created) {
    hook.start();
    for (Manifest object : Documents.objectsOf(hook.manifest(), hook.path(), limits)) {
      ReleaseObject member = ReleaseObject.of(object, release.namespace(), target);
      boolean isNamed = !member.id().name().isEmpty();
      boolean isReplaced = isNamed && hook.isDeleted(StoredHook.BEFORE_CREATION);
      boolean exists =
          isReplaced
              ? !delete(member)
              : isNamed && mayHoldData(member.id()) && target.kube().get(member.ref()).isPresent();
      boolean awaited = member.id().is("batch", "Job") || member.id().is("", "Pod");
      ObjectNode live = create(member, isReplaced && exists);
      if (!exists && !DataKinds.isNamespace(member.id())) {
        fresh.add(ObjectId.of(live));
      }
      ReleaseObject named =
          new ReleaseObject(
              member.ref().type().ref(member.ref().namespace(), ObjectId.of(live).name()),
              member.body(),
              member.origin());
      created.add(named);
      if (awaited) {
        await(named);
      }
    }
    hook.finish(StoredHook.SUCCEEDED);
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
    boolean isHook = live.at("/metadata/annotations").has("helm.sh/hook");
    Optional<String> rival =
        new ReleaseOwnership(target.owner(), release.marks(), _ -> hook.body())
            .otherHolderOf(isHook ? target.owner().label(live.deepCopy()) : live);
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
