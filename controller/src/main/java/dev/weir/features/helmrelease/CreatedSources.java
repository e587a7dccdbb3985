package dev.weir.features.helmrelease;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.ChartTemplate;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.GoDuration;
import dev.weir.api.source.HelmChart;
import dev.weir.api.source.HelmChartSpec;
import dev.weir.api.source.OCIRepository;
import dev.weir.api.source.OCIRepositorySpec;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.engines.plan.SyncPause;
import dev.weir.engines.release.ChartTemplates;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.deploy.Deleter;
import dev.weir.services.deploy.Differences;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.Settings;
import dev.weir.services.runtime.SpecDuration;
import dev.weir.services.source.SourceId;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.tree.Digests;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps the HelmChart or OCIRepository that {@code spec.chart} describes. It is written as Weir
 * itself.
 */
final class CreatedSources {
  private static final OwnerKind MARKS = OwnerKind.HELM_RELEASE;
  private static final String VERSION = "/metadata/resourceVersion";

  /** What this process last applied, which shows a label that has since left the template. */
  private static final class Applied {
    private String digest = "";
  }

  private final KubeClient kube;
  private final Clusters clusters;

  CreatedSources(KubeClient kube, Clusters clusters) {
    this.clusters = clusters;
    this.kube = kube;
  }

  /** The source that the spec asks to be created, if it does. */
  static Optional<SourceId> wantedBy(HelmRelease object) {
    return Optional.ofNullable(object.spec().chart()).map(_ -> SourceId.chartOf(object));
  }

  /** A source as {@code status.helmChart} names it. */
  static String statusOf(SourceId id) {
    return isHelmChart(id) ? id.key().toString() : id.toString();
  }

  private static Optional<SourceId> recordedIn(HelmRelease object) {
    List<String> parts =
        List.of(requireNonNullElse(object.status().helmChart(), "").split("/", -1));
    if (parts.size() == 2) {
      return Optional.of(new SourceId(HelmChart.KIND.kind(), new Key(parts.get(0), parts.get(1))));
    }
    return parts.size() == 3 && parts.getFirst().equals(OCIRepository.KIND.kind())
        ? Optional.of(new SourceId(parts.get(0), new Key(parts.get(1), parts.get(2))))
        : Optional.empty();
  }

  private static boolean isHelmChart(SourceId id) {
    return id.kind().equals(HelmChart.KIND.kind());
  }

  private static ObjectRef refOf(SourceId id) {
    return ResourceType.of(ChartSource.kindOf(id)).ref(id.key().namespace(), id.key().name());
  }

  /** Returns the source's generation if it had to be written, and otherwise 0. */
  long apply(HelmRelease object, ChartTemplate template, SourceId id, ReconcileContext run) {
    ObjectNode body = bodyOf(object, template, id);
    String digest = Digests.sha256(body.toString());
    Applied applied = run.memory(Applied.class, Applied::new);
    Optional<ObjectNode> live = run.store(ChartSource.kindOf(id)).json(id.key());
    boolean unchanged =
        applied.digest.isEmpty()
            ? object.status().observedGeneration() == object.metadata().generation()
            : applied.digest.equals(digest);
    long generation = 0;
    if (!unchanged || live.filter(found -> agrees(id, found, body)).isEmpty()) {
      Optional<SyncPause> pause = pauseOf(id, run);
      if (pause.isPresent()) {
        // New values must not be released with the old chart.
        if (!unchanged && live.filter(found -> agrees(id, found, body)).isEmpty()) {
          throw waitingFor(pause.get());
        }
        return 0;
      }
      generation =
          write(withFinalizer(body, live, run), id, live, run).at("/metadata/generation").asLong();
    }
    applied.digest = digest;
    return generation;
  }

  /** The source's controller takes the annotations off when the pause ends, which starts a run. */
  private static Optional<SyncPause> pauseOf(SourceId id, ReconcileContext run) {
    ApiKind<?> kind = ChartSource.kindOf(id);
    Supplier<Optional<SyncPause>> pause =
        () ->
            run.store(kind).json(id.key()).flatMap(live -> PauseMarks.of(live).own(Instant.now()));
    return pause
        .get()
        .flatMap(_ -> run.observe(kind, id.key(), source -> source.metadata().annotations()))
        .flatMap(_ -> pause.get());
  }

  private static Failure waitingFor(SyncPause pause) {
    return Failure.waiting("SourceNotReady", pause.toString()).quietly();
  }

  private ObjectNode write(
      ObjectNode body, SourceId id, Optional<ObjectNode> cached, ReconcileContext run) {
    ObjectRef ref = refOf(id);
    List<ObjectNode> replaced = new ArrayList<>();
    ObjectNode written;
    try {
      written =
          writerFor(run)
              .claim(
                  ref,
                  body,
                  MARKS.fieldManager(),
                  cached,
                  found -> {
                    requireTakeable(found, id, run);
                    replaced.add(found);
                  });
    } catch (WeirException e) {
      run.note(id.kind() + "SyncErr", "failed to run server-side apply: " + e.getMessage());
      throw e;
    }
    JsonNode source = body.at("/spec/sourceRef");
    String subject =
        isHelmChart(id)
            ? "%s with SourceRef '%s/%s/%s'"
                .formatted(
                    id, source.path("kind").asText(), ref.namespace(), source.path("name").asText())
            : id.toString();
    if (replaced.isEmpty() || !KubeJson.uidOf(replaced.getLast()).equals(KubeJson.uidOf(written))) {
      run.note(id.kind() + "Created", "Created " + subject);
    } else if (!replaced.getLast().at(VERSION).equals(written.at(VERSION))) {
      run.note(id.kind() + "Configured", "Configured " + subject);
    }
    return written;
  }

  /**
   * A new source that this process will serve gets its finalizer at once, which spares a write.
   * Later applies must repeat it, or they would take it off again.
   */
  private static ObjectNode withFinalizer(
      ObjectNode body, Optional<ObjectNode> live, ReconcileContext run) {
    ObjectNode metadata = body.withObjectProperty("metadata");
    Settings settings = run.settings();
    boolean isServedHere =
        settings.shard().matches(KubeJson.textsOf(metadata.path("labels")))
            && (settings.watchNamespace().isEmpty()
                || settings.watchNamespace().equals(metadata.path("namespace").asText()));
    if (live.map(CreatedSources::hasFinalizer).orElse(isServedHere)) {
      metadata.putArray("finalizers").add(Reconciler.FINALIZER);
    }
    return body;
  }

  private static boolean hasFinalizer(JsonNode chart) {
    return chart
        .at("/metadata/finalizers")
        .valueStream()
        .anyMatch(name -> name.asText().equals(Reconciler.FINALIZER));
  }

  private KubeClient writerFor(ReconcileContext run) {
    return clusters.wordingRefusals(kube, run, new Owner(MARKS, run.key()));
  }

  /** People declare OCIRepositories under any name, and one that is taken is later deleted. */
  private static void requireTakeable(ObjectNode live, SourceId id, ReconcileContext run) {
    if (!isHelmChart(id) && !new Owner(MARKS, run.key()).holds(live)) {
      throw new WeirException(
          "OCIRepository '%s' exists and is not this release's; name it in spec.chartRef, or rename one of the two"
              .formatted(id.key()));
    }
    MARKS
        .holderOf(live)
        .filter(holder -> !holder.key().equals(run.key()))
        .filter(holder -> run.store(HelmRelease.KIND).confirm(holder.key(), _ -> true).isPresent())
        .ifPresent(holder -> {
          throw new WeirException(
              "HelmChart '%s' belongs to %s, whose namespace and name join to the same; rename one"
                  .formatted(id.key(), holder));
        });
  }

  /** Any change of its spec may give the chart a new version, and so cause an upgrade. */
  void dryRun(HelmRelease object, ChartTemplate template, SourceId id, ReconcileContext run) {
    ObjectRef ref = refOf(id);
    Optional<ObjectNode> found = kube.get(ref);
    found.ifPresent(live -> requireTakeable(live, id, run));
    ObjectNode body = withFinalizer(bodyOf(object, template, id), found, run);
    ObjectNode result = writerFor(run).dryRun().apply(ref, body, MARKS.fieldManager());
    found
        .map(live -> Differences.between(live, result))
        .filter(fields -> !fields.isEmpty())
        .ifPresent(fields ->
            run.reportPlanned(
                PlannedChange.Type.CHANGE,
                ref + " would change in " + Differences.summaryOf(fields)));
  }

  /**
   * Deletes the source that the status names, unless the spec still asks for it or refers to it.
   */
  void deleteFormer(HelmRelease object, ReconcileContext run) {
    recordedIn(object)
        .filter(former -> !wantedBy(object).equals(Optional.of(former)))
        .ifPresent(former -> {
          if (!former.equals(SourceId.chartOf(object))) {
            delete(former, run);
          }
          run.status().set("helmChart", null);
        });
  }

  void delete(SourceId id, ReconcileContext run) {
    ObjectRef ref = refOf(id);
    Owner owner = new Owner(MARKS, run.key());
    Optional<ObjectNode> live =
        kube.get(ref)
            .filter(
                found -> owner.holds(found) && !found.path("metadata").has("deletionTimestamp"));
    if (live.isPresent()) {
      pauseOf(id, run)
          .ifPresent(pause -> {
            throw waitingFor(pause);
          });
      Deleter.deleteRecord(kube, ref, live, owner::holds);
      run.note(id.kind() + "Deleted", "deleted %s '%s'".formatted(id.kind(), id.key()));
    }
  }

  /** Exactly as Flux writes it: a new generation could change the chart's version. */
  private static ObjectNode bodyOf(HelmRelease object, ChartTemplate template, SourceId id) {
    Key key = id.key();
    ObjectNode body =
        KubeJson.object()
            .put("apiVersion", ChartSource.kindOf(id).apiVersion())
            .put("kind", id.kind());
    ObjectNode metadata =
        template.metadata() == null ? KubeJson.object() : ApiJson.encode(template.metadata());
    body.set("metadata", metadata.put("name", key.name()).put("namespace", key.namespace()));
    ObjectNode spec = ChartTemplates.specOf(template);
    String interval = requireNonNullElse(template.spec().interval(), object.spec().interval());
    body.set(
        "spec", spec.put("interval", GoDuration.format(SpecDuration.of("interval", interval))));
    return new Owner(MARKS, Key.of(object.metadata())).label(body);
  }

  private static boolean agrees(SourceId id, ObjectNode live, ObjectNode body) {
    if (!body.path("spec").has("suspend")) {
      // Users may suspend it, and that field is then not ours.
      live.withObjectProperty("spec").remove("suspend");
    }
    Class<?> spec = isHelmChart(id) ? HelmChartSpec.class : OCIRepositorySpec.class;
    return ApiJson.decode(live.path("spec"), spec).equals(ApiJson.decode(body.path("spec"), spec))
        && body.at("/metadata/labels")
            .propertyStream()
            .allMatch(
                label -> label.getValue().equals(live.at("/metadata/labels").path(label.getKey())));
  }
}
