package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.release.Digest;
import dev.weir.engines.release.Documents;
import dev.weir.engines.release.PlacedHook;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How far a first install has got, over all the revisions that have tried it.
 *
 * <p>The next revision goes on with an install that was cut short, or that failed before it wrote
 * an object: it is rendered as an install, and runs the install hooks that are still owed. The
 * progress is a field of the stored revision that Helm ignores. Each attempt starts from a copy of
 * the one before, so neither a kill nor {@code maxHistory} loses it.
 *
 * <p>An install that fails with its objects written may serve for months, and a seed that ran then
 * would overwrite live data. Such a revision has no progress, like a deployed one and those that
 * Flux or Helm made, so a plain upgrade follows it.
 */
public final class InstallProgress {
  private static final String FAILED = "failed";
  private static final String WRITTEN = "written_chart_version";
  private static final String OWES_UPGRADE = "owes_upgrade";
  private static final String MIGRATES_LAST = "migrates_last";
  private static final String SETS_UP = "sets_up";

  private final ObjectNode json;

  InstallProgress(ObjectNode json) {
    this.json = json;
  }

  static InstallProgress fresh() {
    return new InstallProgress(KubeJson.object());
  }

  InstallProgress copy() {
    return new InstallProgress(json.deepCopy());
  }

  /** Whether every attempt so far was cut short, and none has failed of itself. */
  public boolean wasOnlyInterrupted() {
    return !json.path(FAILED).asBoolean();
  }

  void markFailed() {
    json.put(FAILED, true);
  }

  /** Whether an attempt has got as far as the release's objects. */
  boolean hasWritten() {
    return json.has(WRITTEN);
  }

  void markWritten(String chartVersion) {
    json.put(WRITTEN, chartVersion);
  }

  /**
   * Takes what the next attempt releases. The upgrade hooks are owed from then on if there is
   * something to migrate: the objects of another chart version, or the work of a Job or Pod that
   * ran with another version or other values and is not run again.
   */
  void goOnWith(String chartVersion, JsonNode values) {
    String inputs = digestOf(chartVersion, values);
    if ((hasWritten() && !json.path(WRITTEN).asText().equals(chartVersion))
        || started()
            .anyMatch(
                run -> run.path(SETS_UP).asBoolean() && !runOf(run).inputs().equals(inputs))) {
      json.put(OWES_UPGRADE, true);
    }
  }

  /**
   * Whether this attempt must run to its end. Otherwise the next would owe a migration, and run it
   * before the post-install Job whose work it may need.
   */
  boolean mustFinish(Release release, Limits limits) {
    return started().anyMatch(run -> run.path(SETS_UP).asBoolean())
        && maySetUpLate(release, limits)
        && hasTask(release, Action.UPGRADE.before, Action.INSTALL.before, limits);
  }

  /**
   * Takes the failure of a pre hook. If that may be a migration which lacked the work of a
   * post-install Job, the next attempt runs the upgrade hooks after the install's.
   */
  void preHookFailed(Release release, Limits limits) {
    if (owesUpgrade() && hasWritten() && !migratesLast() && maySetUpLate(release, limits)) {
      json.put(MIGRATES_LAST, release.version());
    }
  }

  boolean migratesLast() {
    return json.has(MIGRATES_LAST);
  }

  /** Whether a plain upgrade follows the failure of this revision. */
  boolean endsWithFailureOf(Release release) {
    return hasWritten() && json.path(MIGRATES_LAST).asInt() != release.version();
  }

  private static boolean maySetUpLate(Release release, Limits limits) {
    return hasTask(release, Action.INSTALL.after, Action.UPGRADE.after, limits);
  }

  private static boolean hasTask(Release release, Hook.Event at, Hook.Event notAt, Limits limits) {
    return release.hooksAt(at).stream()
        .filter(hook -> !hook.runsAt(notAt))
        .flatMap(hook -> Documents.objectsOf(hook.manifest(), hook.path(), limits).stream())
        .anyMatch(object -> StoredHook.isTask(object.id()));
  }

  boolean owesUpgrade() {
    return json.path(OWES_UPGRADE).asBoolean();
  }

  /**
   * Takes revisions oldest first. Gives their hooks that are at work or have succeeded, newest
   * first.
   */
  List<PlacedHook> startedIn(List<Release> revisions, Limits limits) {
    List<HookRun> runs = started().map(InstallProgress::runOf).toList();
    return revisions.reversed().stream()
        .flatMap(revision -> revision.placedHooks(limits).stream())
        .filter(hook -> runs.stream().anyMatch(run -> run.isOf(hook)))
        .toList();
  }

  private Stream<JsonNode> started() {
    return Stream.of(Action.INSTALL.before, Action.INSTALL.after)
        .flatMap(event -> json.path(event.text()).valueStream())
        .filter(run -> !runOf(run).phase().equals(StoredHook.FAILED));
  }

  List<HookRun> runsAt(Hook.Event event) {
    return json.path(event.text()).valueStream().map(InstallProgress::runOf).toList();
  }

  /** Puts a run on record, in place of the same hook's earlier one. */
  void put(Hook.Event event, HookPlan.Wanted hook, String phase, Optional<HookRun> earlier) {
    HookRun run = hook.run();
    ArrayNode runs = json.withArrayProperty(event.text());
    List<String> keys = List.of(run.key(), earlier.orElse(run).key());
    runs.removeIf(other -> keys.contains(runOf(other).key()));
    runs.addObject()
        .put("key", run.key())
        .put("place", run.place())
        .put("name", run.name())
        .put("phase", phase)
        .put("manifest", run.manifest())
        .put("inputs", run.inputs())
        .put(SETS_UP, hook.isTask() && !hook.runsAtUpgrades());
  }

  ObjectNode json() {
    return json;
  }

  /**
   * Describes for the plan the hooks that run at an install event, the owed upgrade hooks among
   * them.
   */
  static List<HookPlan.Wanted> describe(
      Release release, Hook.Event event, List<StoredHook> hooks, Limits limits) {
    if (hooks.isEmpty()) {
      return List.of();
    }
    String inputs = digestOf(release.chart("version"), release.config());
    Hook.Event atUpgrades =
        event == Action.INSTALL.before ? Action.UPGRADE.before : Action.UPGRADE.after;
    List<StoredHook> all = release.hooks();
    List<PlacedHook> placed = release.placedHooks(limits);
    Map<String, Integer> seen = new HashMap<>();
    List<HookPlan.Wanted> wanted = new ArrayList<>();
    for (StoredHook hook : hooks) {
      List<Manifest> objects = Documents.objectsOf(hook.manifest(), hook.path(), limits);
      String names =
          objects.stream()
              .map(object -> object.id() + object.body().at("/metadata/generateName").asText(""))
              .collect(Collectors.joining(","));
      // An install hook and an upgrade hook may have one name.
      String group = names + (hook.runsAt(event) ? "#" : "#upgrade");
      String key = group + seen.merge(group, 1, Integer::sum);
      int index =
          IntStream.range(0, all.size())
              .filter(i -> all.get(i).isSameAs(hook))
              .findFirst()
              .orElseThrow();
      // Whoever stored the hook, it is the same hook if it has the same objects.
      String manifest = digestOf(objects.stream().map(Manifest::body).toList());
      wanted.add(
          new HookPlan.Wanted(
              new HookRun(key, placed.get(index).place(), hook.name(), "", manifest, inputs),
              objects.stream().anyMatch(object -> StoredHook.isTask(object.id())),
              hook.runsAt(atUpgrades)));
    }
    return List.copyOf(wanted);
  }

  private static String digestOf(String version, JsonNode values) {
    return Digest.ofValues(KubeJson.array().add(version).add(values)).toString();
  }

  private static String digestOf(List<ObjectNode> objects) {
    return Digest.ofValues(KubeJson.array().addAll(objects)).toString();
  }

  private static HookRun runOf(JsonNode run) {
    return new HookRun(
        run.path("key").asText(),
        run.path("place").asText(),
        run.path("name").asText(),
        run.path("phase").asText(),
        run.path("manifest").asText(),
        run.path("inputs").asText());
  }
}
