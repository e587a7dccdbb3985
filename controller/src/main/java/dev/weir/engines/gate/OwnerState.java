package dev.weir.engines.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.kustomize.HistoryEntry;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.source.GitRepository;
import dev.weir.api.stack.Stack;
import dev.weir.engines.health.Observed;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.values.manifest.FirstRun;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a promotion reads of an owner of any kind, whether Weir or Flux has written its status. */
record OwnerState(JsonNode json) {
  private static final String READY = "Ready";
  private static final String CHANGE_HELD = "ChangeHeld";

  static boolean isKustomization(ObjectId id) {
    return id.is(OwnerKind.KUSTOMIZATION.apiGroup(), OwnerKind.KUSTOMIZATION.kind());
  }

  static boolean isRelease(ObjectId id) {
    return id.is(OwnerKind.HELM_RELEASE.apiGroup(), OwnerKind.HELM_RELEASE.kind());
  }

  /** Whether it applies a source's files, and not a chart or a package with values of its own. */
  static boolean readsSource(ObjectId id) {
    return isKustomization(id) || id.is(Stack.KIND.group(), Stack.KIND.kind());
  }

  static boolean isInstance(ObjectId id) {
    return !readsSource(id) && !isRelease(id);
  }

  ObjectId id() {
    return ObjectId.of(json);
  }

  /** What keeps it from counting as healthy, as a predicate such as "is suspended". */
  Optional<String> fault() {
    Observed live = new Observed(json);
    if (live.has("/metadata/deletionTimestamp")) {
      return Optional.of("is being deleted");
    } else if (isSuspended()) {
      return Optional.of("is suspended");
    } else if (live.condition("Paused").isTrue()) {
      return Optional.of("is paused, or has an object that is");
    } else if (!live.condition(CHANGE_HELD).status().isEmpty()) {
      return Optional.of(
          WaitReason.ROLLED_BACK.is(live.condition(CHANGE_HELD).reason())
              ? "was rolled back"
              : "is waiting at a gate itself");
    }
    return isObserved() && live.condition(READY).isTrue()
        ? Optional.empty()
        : Optional.of("is not ready");
  }

  boolean isSuspended() {
    return !isInstance(id()) && json.at("/spec/suspend").asBoolean();
  }

  boolean isHeld() {
    return new Observed(json).condition(CHANGE_HELD).isTrue();
  }

  boolean isObserved() {
    return json.at("/metadata/generation").asLong()
        == json.at("/status/observedGeneration").asLong(-1);
  }

  /** Whether its Ready has waited for its workloads. */
  boolean checksHealth() {
    return !isKustomization(id()) || new Observed(json).condition("Healthy").isTrue();
  }

  /** For a HelmRelease the chart's version. */
  String appliedRevision() {
    return isRelease(id())
        ? json.at("/status/history/0/chartVersion").asText("")
        : json.at("/status/lastAppliedRevision").asText("");
  }

  boolean hasApplied(String revision) {
    if (isRelease(id())) {
      return isSameVersion(appliedRevision(), revision);
    }
    return Stream.of(appliedRevision(), json.at("/status/lastAppliedOriginRevision").asText(""))
        .anyMatch(applied -> !applied.isEmpty() && hashOf(applied).equals(hashOf(revision)));
  }

  /**
   * Whether a Kustomization has written the objects of a revision. It may not have {@link
   * #hasApplied applied} it yet, since its health check may be waiting for the child that asks.
   */
  boolean hasWritten(String revision) {
    Observed live = new Observed(json);
    Observed.Condition healthy = live.condition("Healthy");
    boolean checks =
        healthy.status().equals("Unknown")
            ? healthy.message().equals(live.condition("Reconciling").message())
            : healthy.isFalse() && healthy.reason().equals(live.condition(READY).reason());
    return !isHeld()
        && (appliedRevision().equals(revision)
            || (checks && live.text("/status/lastAttemptedRevision").equals(revision)));
  }

  /** The commit or digest, without the branch or tag by which it was found. */
  static String hashOf(String revision) {
    int start = Math.max(revision.lastIndexOf(':'), revision.lastIndexOf('/')) + 1;
    String hash = revision.substring(start);
    return hash.matches("[0-9a-f]{40,}") ? hash : revision;
  }

  /** Only some kinds of source add the chart's digest to its version, after a plus. */
  private static boolean isSameVersion(String one, String other) {
    return !one.isEmpty()
        && (one.equals(other) || one.startsWith(other + "+") || other.startsWith(one + "+"));
  }

  /** Empty for other kinds, and for a release by {@code chartRef} that was never installed. */
  String chartName() {
    String declared = isRelease(id()) ? json.at("/spec/chart/spec/chart").asText("") : "";
    return json.at("/status/history/0/chartName")
        .asText(declared.substring(declared.lastIndexOf('/') + 1));
  }

  /** The source of a Kustomization or a Stack. */
  ObjectId sourceId() {
    JsonNode reference = json.at("/spec/sourceRef");
    Key key =
        new Key(id().namespace(), id().name())
            .resolve(reference.path("namespace").textValue(), reference.path("name").asText());
    return new ObjectId(
        GitRepository.KIND.group(), reference.path("kind").asText(), key.namespace(), key.name());
  }

  boolean appliesElsewhere() {
    return !isInstance(id()) && json.at("/spec/kubeConfig").isObject();
  }

  List<ObjectId> inventory() {
    return InventoryEntry.idsOf(json);
  }

  /** Ready's message names the revision, so this is also since when it has been at that one. */
  Instant readySince() {
    return timeOf(json, READY, "lastTransitionTime");
  }

  /**
   * Since when it has been healthy with the objects that it has now. For a Kustomization only the
   * history tells that, since Ready starts anew with each commit.
   */
  Instant healthySince() {
    JsonNode history = json.at("/status/history");
    if (!isKustomization(id()) || history.isEmpty()) {
      return readySince();
    }
    JsonNode newest = history.path(0);
    return latest(
        Stream.concat(
            Stream.of(
                FirstRun.of(ApiJson.decode(newest, HistoryEntry.class)).time(),
                new Observed(newest).time("/firstReconciled")),
            history
                .valueStream()
                .skip(1)
                .map(entry -> new Observed(entry).time("/lastReconciled"))));
  }

  /** A time of one of an object's conditions; the epoch if there is none. */
  static Instant timeOf(JsonNode object, String condition, String field) {
    return latest(
        object
            .at("/status/conditions")
            .valueStream()
            .filter(each -> each.path("type").asText().equals(condition))
            .map(each -> new Observed(each).time("/" + field)));
  }

  static Instant latest(Stream<Instant> times) {
    return times.max(Comparator.naturalOrder()).orElse(Instant.EPOCH);
  }
}
