package dev.weir.services.release;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Decides what is left to do of an install's hooks, given how far earlier attempts got. */
final class HookPlan {
  /** What is done with a hook. */
  enum Way {
    /** As Helm runs it. */
    RUN,
    /** The same, after deleting what an earlier run has left, whatever the delete policy. */
    REPLACE,
    /** Wait for the Job or Pod that an earlier attempt started. */
    AWAIT,
    /** Create it only if it is absent. */
    RESTORE,
    SKIP
  }

  /**
   * A hook of the present attempt.
   *
   * @param isTask whether it is a Job or a Pod. The other kinds mostly serve those that follow
   * @param runsAtUpgrades whether the chart asks for it again whenever something changes
   */
  record Wanted(HookRun run, boolean isTask, boolean runsAtUpgrades) {}

  record Entry(Way way, Optional<HookRun> earlier) {}

  private HookPlan() {}

  /** Takes the hooks of one event in their order, and gives an entry for each. */
  static List<Entry> of(List<Wanted> hooks, List<HookRun> earlier) {
    List<Optional<HookRun>> runs = match(hooks, earlier);
    List<Entry> entries = new ArrayList<>();
    boolean taskFollows = false;
    boolean failureFollows = false;
    for (int i = hooks.size() - 1; i >= 0; i--) {
      Wanted hook = hooks.get(i);
      Optional<HookRun> run = runs.get(i);
      Way way = run.isEmpty() ? Way.RUN : wayOf(hook, run.get(), taskFollows, failureFollows);
      entries.addFirst(new Entry(way, run));
      taskFollows |= hook.isTask() && way != Way.SKIP;
      failureFollows |= run.filter(last -> last.phase().equals(StoredHook.FAILED)).isPresent();
    }
    return entries;
  }

  private static Way wayOf(Wanted hook, HookRun last, boolean taskFollows, boolean failureFollows) {
    boolean edited = !hook.run().manifest().equals(last.manifest());
    boolean repeats =
        hook.runsAtUpgrades() && (edited || !hook.run().inputs().equals(last.inputs()));
    if (last.phase().equals(StoredHook.SUCCEEDED)) {
      // The fix for a failed Job may be in the ConfigMap that holds its script.
      if (repeats || (!hook.isTask() && edited && failureFollows)) {
        return Way.RUN;
      }
      return !hook.isTask() && taskFollows ? Way.RESTORE : Way.SKIP;
    }
    if (repeats || last.phase().equals(StoredHook.FAILED)) {
      return Way.REPLACE;
    }
    return hook.isTask() ? Way.AWAIT : Way.RESTORE;
  }

  /**
   * Charts put the revision, their version, the time or random letters into a hook's name. So a
   * hook is looked for by its name, then by its name without numbers, and then by its place in the
   * chart. A run answers for one hook only: {@code seed-2} is new while the chart still has {@code
   * seed-1}.
   */
  private static List<Optional<HookRun>> match(List<Wanted> hooks, List<HookRun> earlier) {
    List<Function<HookRun, String>> identities =
        List.of(HookRun::key, run -> withoutNumbers(run.key()), HookRun::place);
    List<HookRun> unmatched = new ArrayList<>(earlier);
    List<Optional<HookRun>> matches =
        new ArrayList<>(Collections.nCopies(hooks.size(), Optional.empty()));
    for (Function<HookRun, String> identity : identities) {
      for (int i = 0; i < hooks.size(); i++) {
        if (matches.get(i).isEmpty()) {
          String wanted = identity.apply(hooks.get(i).run());
          matches.set(
              i, unmatched.stream().filter(run -> identity.apply(run).equals(wanted)).findFirst());
          matches.get(i).ifPresent(unmatched::remove);
        }
      }
    }
    return matches;
  }

  private static String withoutNumbers(String key) {
    return key.replaceAll("[0-9]+", "0");
  }
}
