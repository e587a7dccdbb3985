package dev.weir.features.helmrelease;

import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.services.release.Action;
import dev.weir.services.release.Release;

/** What is due next. A run takes each kind of step at most once. */
sealed interface Step {
  /**
   * Install or upgrade.
   *
   * @param anew whether the history describes some other release, and so is dropped
   */
  record Deploy(Action action, boolean anew) implements Step {}

  /** End what another process left under way: a pending revision, or an uninstall. */
  record Unlock(Release pending) implements Step {}

  /** Put on record an action that has ended, which a kill has kept out of the status. */
  record CatchUp(Release ended) implements Step {}

  record Test() implements Step {}

  record RollBack(Release target, ReleaseSnapshot entry) implements Step {}

  /** As a remedy, or to finish an uninstall that was cut short. */
  record Uninstall() implements Step {}

  record Stall(String reason, String message) implements Step {}

  record InSync() implements Step {}
}
