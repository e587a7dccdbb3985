package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.release.Digest;
import dev.weir.engines.release.Documents;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How far a first install has got, over all the revisions that have tried it.
 *
 * <p>Until one revision is deployed, each new one goes on with the install: it is rendered as an
 * install, and runs the install hooks that are still owed and no upgrade hook. The progress is a
 * field of the stored revision that Helm ignores. Each attempt starts from a copy of the one
 * before, so neither a kill nor {@code maxHistory} loses it, and the deployed revision has none.
 */
public final class InstallProgress {
  private static final String FAILED = "failed";

  private final ObjectNode json;

  InstallProgress(ObjectNode json) {
    this.json = json;
  }

  static InstallProgress fresh() {
    return new InstallProgress(KubeJson.object());
  }

  /** Takes the revisions in effect, oldest first. Empty unless they are an unfinished install. */
  static Optional<InstallProgress> of(List<Release> revisions, Limits limits) {
    if (!revisions.stream().allMatch(revision -> revision.status().equals(Release.FAILED))) {
      return Optional.empty();
    }
    return revisions.reversed().stream()
        .flatMap(revision ->
            revision
                .installProgress()
                .map(progress -> new InstallProgress(progress.json.deepCopy()))
                .or(() -> ofHelm(revision, limits))
                .stream())
        .findFirst();
  }

  /** An install by Flux or the helm command tells only each hook's last phase. */
  private static Optional<InstallProgress> ofHelm(Release revision, Limits limits) {
    if (!revision.isFirstDeployment()) {
      return Optional.empty();
    }
    InstallProgress progress = fresh();
    progress.markFailed();
    for (Hook.Event event : List.of(Hook.Event.PRE_INSTALL, Hook.Event.POST_INSTALL)) {
      List<StoredHook> hooks = revision.hooksAt(event);
      List<HookPlan.Wanted> wanted = describe(revision, event, hooks, limits);
      boolean isPre = event == Hook.Event.PRE_INSTALL;
      // With nothing on record it was most likely killed in its long wait, after the pre hooks.
      boolean presumed = isPre && hooks.stream().allMatch(hook -> hook.phase().isEmpty());
      for (int i = 0; i < hooks.size(); i++) {
        String phase = presumed ? StoredHook.SUCCEEDED : hooks.get(i).phase();
        if (!phase.isEmpty() && (isPre || !hooks.get(i).runsAt(Hook.Event.PRE_INSTALL))) {
          progress.put(event, wanted.get(i).run().in(phase), Optional.empty());
        }
      }
    }
    return Optional.of(progress);
  }

  /** Whether every attempt so far was cut short, and none has failed of itself. */
  public boolean wasOnlyInterrupted() {
    return !json.path(FAILED).asBoolean();
  }

  void markFailed() {
    json.put(FAILED, true);
  }

  List<HookRun> runsAt(Hook.Event event) {
    return json.path(event.text()).valueStream().map(InstallProgress::runOf).toList();
  }

  /** Puts a run on record, in place of the same hook's earlier one. */
  void put(Hook.Event event, HookRun run, Optional<HookRun> earlier) {
    ArrayNode runs = json.withArrayProperty(event.text());
    List<String> keys = List.of(run.key(), earlier.orElse(run).key());
    runs.removeIf(other -> keys.contains(runOf(other).key()));
    runs.addObject()
        .put("key", run.key())
        .put("name", run.name())
        .put("phase", run.phase())
        .put("manifest", run.manifest())
        .put("inputs", run.inputs());
  }

  ObjectNode json() {
    return json;
  }

  /** The hooks of one event as the plan sees them. */
  static List<HookPlan.Wanted> describe(
      Release release, Hook.Event event, List<StoredHook> hooks, Limits limits) {
    if (hooks.isEmpty()) {
      return List.of();
    }
    String inputs = digestOf(release.chart("version"), release.config());
    Hook.Event atUpgrades =
        event == Action.INSTALL.before ? Action.UPGRADE.before : Action.UPGRADE.after;
    Map<String, Integer> seen = new HashMap<>();
    List<HookPlan.Wanted> wanted = new ArrayList<>();
    for (StoredHook hook : hooks) {
      List<Manifest> objects = Documents.objectsOf(hook.manifest(), hook.path(), limits);
      String names =
          objects.stream()
              .map(object -> object.id() + object.body().at("/metadata/generateName").asText(""))
              .collect(Collectors.joining(","));
      String key = names + "#" + seen.merge(names, 1, Integer::sum);
      // Whoever stored the hook, it is the same hook if it has the same objects.
      String manifest = digestOf(objects.stream().map(Manifest::body).toList());
      wanted.add(
          new HookPlan.Wanted(
              new HookRun(key, hook.name(), "", manifest, inputs),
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
        run.path("name").asText(),
        run.path("phase").asText(),
        run.path("manifest").asText(),
        run.path("inputs").asText());
  }
}
