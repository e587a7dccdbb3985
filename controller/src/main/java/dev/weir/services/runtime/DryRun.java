package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.crd.Crds;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.dependency.DependsOn;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Gives each of Flux's objects one run that writes nothing, and collects what the runs foresee. The
 * controllers must have a dry-run client, and are never started.
 */
public final class DryRun {
  private final Controllers shared;
  private final Queue<PlannedChange> plannedChanges = new ConcurrentLinkedQueue<>();
  private int objects;

  /** The changes are sorted by their objects. */
  public record Report(int objects, List<PlannedChange> plannedChanges) {}

  private DryRun(Controllers shared) {
    this.shared = shared;
  }

  public static Report of(Controllers controllers) {
    if (!controllers.kube().isDryRun()) {
      throw new IllegalArgumentException("a dry run needs a dry-run client");
    }
    DryRun dryRun = new DryRun(controllers);
    List<ResourceType> served = controllers.kube().discovery().all();
    if (served.stream().noneMatch(type -> type.group().endsWith(".toolkit.fluxcd.io"))) {
      throw new WeirException(
          controllers.kube().server() + " has none of Flux's CRDs; check --context");
    }
    // Taken first, since a run caches whatever kind it reads.
    Set<ApiKind<?>> known = controllers.cachedKinds();
    Crds.KINDS.stream()
        .filter(kind -> kind.group().endsWith(".fluxcd.io"))
        .forEach(kind -> dryRun.check(kind, served, known.contains(kind)));
    return new Report(
        dryRun.objects,
        dryRun.plannedChanges.stream()
            .sorted(Comparator.comparing(planned -> planned.subject().toString()))
            .toList());
  }

  private void check(ApiKind<?> kind, List<ResourceType> served, boolean known) {
    ResourceType type = ResourceType.of(kind);
    if (!served.contains(type)) {
      if (served.stream()
          .anyMatch(
              other -> other.group().equals(kind.group()) && other.kind().equals(kind.kind()))) {
        ObjectId crd =
            new ObjectId(
                "apiextensions.k8s.io",
                "CustomResourceDefinition",
                "",
                kind.plural() + "." + kind.group());
        plannedChanges.add(
            new PlannedChange(
                crd,
                PlannedChange.Type.UNSUPPORTED,
                "it does not serve " + kind.version() + ", which Weir needs; upgrade Flux first"));
      }
      return;
    }
    List<Stored> ours =
        shared.kube().list(Query.all(type, shared.settings().watchNamespace())).stream()
            .map(json -> Stored.of(kind, json))
            .filter(stored -> shared.settings().shard().matches(stored.metadata().labels()))
            .toList();
    objects += ours.size();
    // Other controllers write ExternalArtifacts, and Weir only reads them.
    if (!known && !kind.equals(ExternalArtifact.KIND)) {
      ours.forEach(stored ->
          add(stored, PlannedChange.Type.UNSUPPORTED, "Weir does not reconcile this kind"));
      return;
    }
    ours.forEach(stored -> checkFields(kind, stored));
    shared.controllerOf(kind).ifPresent(controller -> runAll(controller, ours));
  }

  /** A newer Flux may have fields that Weir's records lack, and so would pass over. */
  private void checkFields(ApiKind<?> kind, Stored stored) {
    try {
      JsonNode understood = ApiJson.encode(ApiJson.decode(stored.json(), kind.type()));
      lostFields("spec", stored.json().path("spec"), understood.path("spec"))
          .forEach(path ->
              add(stored, PlannedChange.Type.UNSUPPORTED, "Weir does not know the field " + path));
    } catch (IllegalArgumentException e) {
      add(stored, PlannedChange.Type.UNSUPPORTED, WeirException.messageOf(e));
    }
  }

  /** Encoding leaves out what is empty, zero or false, so only other values count as lost. */
  private static Stream<String> lostFields(String path, JsonNode given, JsonNode kept) {
    if (given.isObject()) {
      return given
          .propertyStream()
          .flatMap(field ->
              lostFields(path + "." + field.getKey(), field.getValue(), kept.path(field.getKey())));
    }
    if (given.isArray()) {
      return IntStream.range(0, given.size())
          .boxed()
          .flatMap(i -> lostFields(path + "[" + i + "]", given.path(i), kept.path(i)));
    }
    boolean zero = Set.of("", "0", "false").contains(given.asText(""));
    return kept.isMissingNode() && !zero ? Stream.of(path) : Stream.empty();
  }

  private void runAll(Controller<?> controller, List<Stored> all) {
    Map<Key, Stored> byKey = all.stream().collect(Collectors.toMap(Stored::key, stored -> stored));
    Semaphore done = new Semaphore(0);
    WorkQueue queue =
        new WorkQueue(
            shared.settings().concurrent(),
            shared.clock(),
            turn -> {
              try {
                runOne(controller, turn, Objects.requireNonNull(byKey.get(turn.key())));
              } finally {
                done.release();
              }
            });
    queue.open();
    byKey.keySet().forEach(key -> queue.add(key, false));
    done.acquireUninterruptibly(byKey.size());
  }

  private void runOne(Controller<?> controller, WorkQueue.Turn turn, Stored stored) {
    ObjectNode json = stored.json();
    Memory memory = new Memory(stored.metadata().uid());
    ReconcileContext run =
        new ReconcileContext(
            controller, shared, turn, memory, stored.metadata(), json.path("status"));
    try {
      if (stored.metadata().deletionTimestamp() != null) {
        run.reportPlanned(
            PlannedChange.Type.PRUNE, "it is being deleted, and Weir would finish that");
      } else if (stored.suspended() && json.path("status").has("artifact")) {
        // Only a commit or a manifest stays to be had when its source has moved on.
        boolean lasts =
            Set.of("GitRepository", "OCIRepository").contains(controller.kind().kind())
                && !json.path("status").has("observedInclude");
        run.reportPlanned(
            lasts ? PlannedChange.Type.NOTE : PlannedChange.Type.FAIL,
            lasts
                ? "it is suspended, so Weir would fetch the revision in its status; that was not checked"
                : "it is suspended, and Weir may be unable to rebuild Flux's artifact; resume it");
      } else if (run.pauses().own().isPresent()) {
        run.reportPlanned(PlannedChange.Type.NOTE, "it is paused, and was not checked");
      } else if (stored.suspended()) {
        run.reportPlanned(PlannedChange.Type.NOTE, "it is suspended, and was not checked");
      } else {
        if (DependsOn.isOwnerKind(ObjectId.of(json))) {
          // Flux ignores the annotation, so a mistake in it shows only after the switch.
          var _ = DependsOn.parse(DependsOn.annotationOf(json));
        }
        controller.dryRun(json, run);
      }
    } catch (WeirException e) {
      run.reportPlanned(
          isBeyondUs(e) ? PlannedChange.Type.UNCHECKED : PlannedChange.Type.FAIL,
          WeirException.messageOf(e));
    } catch (RuntimeException | Error e) {
      run.log().bug(e);
      run.reportPlanned(
          PlannedChange.Type.UNCHECKED, "internal error (" + e.getClass().getSimpleName() + ")");
    }
    plannedChanges.addAll(run.plannedChanges());
  }

  /** Whether the fault may lie with this machine's reach or this user's rights. */
  private static boolean isBeyondUs(WeirException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if ((cause instanceof Failure stop && stop.isWaiting())
          || (cause instanceof KubeException refusal
              && Set.of(0, 401, 403).contains(refusal.code()))) {
        return true;
      }
    }
    return false;
  }

  private void add(Stored stored, PlannedChange.Type type, String message) {
    plannedChanges.add(new PlannedChange(ObjectId.of(stored.json()), type, message));
  }
}
