package dev.weir.services.release;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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
   * Charts put the revision, their version or the time into a hook's name. So {@code seed-2} is the
   * same hook as {@code seed-1}, provided that the chart no longer has the latter.
   */
  private static List<Optional<HookRun>> match(List<Wanted> hooks, List<HookRun> earlier) {
    List<HookRun> renamed = new ArrayList<>(earlier);
    hooks.forEach(hook -> renamed.removeIf(run -> run.key().equals(hook.run().key())));
    List<Optional<HookRun>> matches = new ArrayList<>();
    for (Wanted hook : hooks) {
      String key = hook.run().key();
      Optional<HookRun> match =
          earlier.stream()
              .filter(run -> run.key().equals(key))
              .findFirst()
              .or(() ->
                  renamed.stream()
                      .filter(run -> withoutNumbers(run.key()).equals(withoutNumbers(key)))
                      .findFirst());
      match.ifPresent(renamed::remove);
      matches.add(match);
    }
    return matches;
  }

  private static String withoutNumbers(String key) {
    return key.replaceAll("[0-9]+", "0");
  }
}
