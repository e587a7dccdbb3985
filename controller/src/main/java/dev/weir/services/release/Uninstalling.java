package dev.weir.services.release;

import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.plan.Owner;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Pruner;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Helm's uninstall. It is safe to repeat after a failure or a crash.
 *
 * @param changed is told of each stored revision that is rewritten
 */
public record Uninstalling(
    Target target, Storage storage, Pruner pruner, Consumer<Release> changed, Limits limits) {
  /** Deletes the release's objects by one of {@link ReleasePruner}'s ways, and gives their UIDs. */
  public interface Deletion {
    Map<ObjectRef, String> run(ReleasePruner objects, String propagation);
  }

  /** The other HelmRelease that made a revision, if one did. */
  public Optional<Owner> otherMakerOf(Release release) {
    return release.objects(limits).stream()
        .flatMap(object -> target.owner().kind().holderOf(object.body()).stream())
        .filter(maker -> !maker.equals(target.owner()))
        .findFirst();
  }

  /** Takes the latest revision. */
  public void uninstall(Release release, UninstallOptions options, Deletion deletion) {
    if (!release.status().equals(Release.UNINSTALLED)) {
      removeObjects(release, options, deletion);
      release.mark(Release.UNINSTALLED, Release.UNINSTALL_COMPLETE);
      update(release);
    }
    if (!options.keepsHistory()) {
      write(storage::purge);
      return;
    }
    for (Release earlier : storage.deployed()) {
      earlier.mark(Release.SUPERSEDED);
      update(earlier);
    }
  }

  private void removeObjects(Release release, UninstallOptions options, Deletion deletion) {
    ReleasePruner objects = new ReleasePruner(target, pruner, storage, limits);
    DeleteHooks hooks =
        new DeleteHooks(
            target,
            new Hooks(target, pruner, release, options.timeout(), () -> false, limits),
            release,
            limits);
    // Once objects have gone, the hook may no longer find what it needs.
    if (!release.status().equals(Release.UNINSTALLING)) {
      if (options.runsHooks()) {
        hooks.run(Hook.Event.PRE_DELETE);
      }
      release.mark(Release.UNINSTALLING, "Deletion in progress (or silently failed)");
      update(release);
      target.run().publish();
    }
    Map<ObjectRef, String> deleted = deletion.run(objects, options.propagation());
    if (options.waits()) {
      try {
        Waits.awaitGone(target, deleted, options.timeout());
      } catch (WeirException e) {
        throw new WeirException(
            e.getMessage() + "; to go on without waiting, set spec.uninstall.disableWait to true",
            e);
      }
    }
    if (options.runsHooks()) {
      hooks.run(Hook.Event.POST_DELETE);
    }
  }

  private void update(Release release) {
    write(() -> storage.update(release));
    changed.accept(release);
  }

  /**
   * A storage that goes with its namespace need not be kept up. The release's own webhook may
   * refuse the write once its server has gone, and the uninstall is what removes that webhook.
   */
  private void write(Runnable toStorage) {
    try {
      toStorage.run();
    } catch (KubeException refusal) {
      if (!storage.isGoing()) {
        throw refusal;
      }
    }
  }
}
