package dev.weir.features.helmrelease;

import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.release.Action;
import dev.weir.services.release.Drafts;
import dev.weir.services.release.Release;
import dev.weir.services.release.ReleasePruner;
import dev.weir.services.release.Rerendering;
import dev.weir.services.runtime.PlannedChange;

/** Tells, in a dry run, the step that a run would take, and checks the chart's rendering. */
record ReleaseDryRun(
    StateMachine state, Target target, Drafts drafts, Applier applier, Pruner pruner) {
  void tell() {
    DesiredRelease goal = state.goal();
    Step step = state.next(false);
    switch (step) {
      case Step.Deploy(Action action, boolean anew) -> {
        release("would %s %s: %s".formatted(action, goal.id(), reason(action, anew)));
        prunes().dryRun(drafts.dryRun(target, state.storage(), order(action)));
      }
      case Step.Unlock(Release pending) ->
          release(
              "would mark %s as failed, since it is %s; let it finish"
                  .formatted(pending, pending.status()));
      case Step.CatchUp(Release ended) ->
          release("would record that %s is %s".formatted(ended, ended.status()));
      case Step.Test _ -> release("would run the tests of " + goal.id());
      case Step.RollBack rollBack -> release("would roll back to " + rollBack.target());
      case Step.Uninstall _ -> release("would uninstall " + goal.id());
      case Step.Stall stall -> target.run().reportPlanned(PlannedChange.Type.FAIL, stall.message());
      case Step.InSync _ -> inSync(state.history().newest().orElseThrow());
    }
  }

  private void inSync(ReleaseSnapshot entry) {
    Release stored = state.storage().latest().orElseThrow();
    Action action = History.renderedAs(entry);
    Rerendering result = drafts.renderAgain(target, order(action), stored);
    String remark =
        result.usesLookup() ? " (the chart uses lookup, so the cluster may be the cause)" : "";
    result
        .differences()
        .forEach(difference ->
            target.run().reportPlanned(PlannedChange.Type.RENDER, difference + remark));
    Releasing releasing =
        new Releasing(
            state, target, new Conditions(target.run(), state.policies()), drafts, pruner);
    releasing.pruneLeftovers(true);
    new Drift(target, applier).check(state.goal().object().spec(), entry, releasing::desired);
  }

  private String reason(Action action, boolean anew) {
    if (action == Action.INSTALL) {
      return state.storage().unfinishedInstall().isPresent()
          ? "its install was cut short"
          : "it is not installed";
    }
    ReleaseSnapshot entry = state.history().newest().orElse(null);
    if (anew || entry == null) {
      return "status.history does not describe its latest revision";
    }
    return state
        .differenceFrom(entry)
        .orElse(state.attempts().isForced() ? "that was asked for" : "its latest revision failed");
  }

  private Drafts.Order order(Action action) {
    return state.goal().orderFor(action, state.policies());
  }

  private ReleasePruner prunes() {
    return new ReleasePruner(target, pruner, state.storage(), state.goal().limits());
  }

  private void release(String message) {
    target.run().reportPlanned(PlannedChange.Type.RELEASE, message);
  }
}
