package dev.weir.features.helmrelease;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.engines.plan.Cause;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.ReleaseOwnership;
import dev.weir.engines.release.ReleaseId;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Finalization;
import dev.weir.services.deploy.OwnerInventory;
import dev.weir.services.deploy.Removal;
import dev.weir.services.release.Release;
import dev.weir.services.release.ReleasePruner;
import dev.weir.services.release.Storage;
import dev.weir.values.manifest.InventoryEntry;
import java.util.List;
import java.util.Optional;

/** What becomes of the release of a HelmRelease that is being deleted. */
record ReleaseDeletion(ReleaseId id, Uninstaller uninstaller) {
  void run() {
    Target target = uninstaller.target();
    Optional<Owner> heir = uninstaller.pruner().otherOwnerOf(target, id);
    if (heir.isPresent()) {
      target
          .run()
          .warning(
              "OwnershipConflict",
              "release " + id + " is not uninstalled, since " + heir.get() + " names it too");
      return;
    }
    Finalization.deleteAllOrSome(
        target,
        () -> Finalization.isNamespaceGoing(target.run()),
        this::uninstall,
        this::deleteByInventory);
  }

  private void uninstall() {
    Target target = uninstaller.target();
    Storage storage = uninstaller.storage();
    History history = uninstaller.history();
    String recorded = history.newest().map(entry -> entry.status()).orElse(Release.UNINSTALLED);
    if (recorded.equals(Release.UNINSTALLED)) {
      // An uninstall of ours, as a remedy or for a new name, has left objects for the next install.
      if (storage.latest().stream()
          .allMatch(latest -> latest.status().equals(Release.UNINSTALLED))) {
        new ReleasePruner(target, uninstaller.pruner(), storage, uninstaller.limits())
            .uninstallForGood(propagation());
      }
    } else if (storage.latest().isEmpty()) {
      // Deleting Helm's Secrets by hand is how people keep a release's objects.
      if (storage.isGoing()) {
        deleteByInventory(new OwnerInventory(target.run()).entries());
      } else {
        Finalization.warnOfWhatIsLeft(target, "release " + id + " has left Helm's storage");
      }
    }
    if (history.newest().isPresent()) {
      uninstaller.uninstall(ReleasePruner::uninstallForGood);
    }
  }

  /** Without the manifests, an object is the release's only if it carries the release's marks. */
  private void deleteByInventory(List<InventoryEntry> entries) {
    Target target = uninstaller.target();
    ReleaseOwnership marked =
        new ReleaseOwnership(target.owner(), id.marks(), _ -> MissingNode.getInstance());
    uninstaller
        .pruner()
        .plan(target, Removal.of(Cause.OwnerDeletion.LEAVE_DATA, entries).by(marked, propagation()))
        .execute();
  }

  private String propagation() {
    return uninstaller.conditions().policies().uninstall().propagation();
  }
}
