package dev.weir.features.helmrelease;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.ChartTemplate;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.GoDuration;
import dev.weir.api.source.HelmChart;
import dev.weir.api.source.HelmChartSpec;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.deploy.Deleter;
import dev.weir.services.deploy.Differences;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.Settings;
import dev.weir.services.runtime.SpecDuration;
import dev.weir.services.source.SourceId;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.tree.Digests;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps the HelmChart that {@code spec.chart} describes. It is written as Weir itself. */
final class HelmCharts {
  private static final ResourceType TYPE = ResourceType.of(HelmChart.KIND);
  private static final OwnerKind MARKS = OwnerKind.HELM_RELEASE;
  private static final String VERSION = "/metadata/resourceVersion";

  /** What this process last applied, which shows a label that has since left the template. */
  private static final class Applied {
    private String digest = "";
  }

  private final KubeClient kube;
  private final Clusters clusters;

  HelmCharts(KubeClient kube, Clusters clusters) {
    this.clusters = clusters;
    this.kube = kube;
  }

  static Optional<Key> keyOf(HelmRelease object) {
    return Optional.ofNullable(object.spec().chart()).map(_ -> SourceId.chartOf(object).key());
  }

  /** Returns the HelmChart's generation if it had to be written, and otherwise 0. */
  long apply(HelmRelease object, ChartTemplate template, Key key, ReconcileContext run) {
    ObjectNode body = bodyOf(object, template, key);
    String digest = Digests.sha256(body.toString());
    Applied applied = run.memory(Applied.class, Applied::new);
    Optional<ObjectNode> live = run.store(HelmChart.KIND).json(key);
    boolean unchanged =
        applied.digest.isEmpty()
            ? object.status().observedGeneration() == object.metadata().generation()
            : applied.digest.equals(digest);
    long generation = 0;
    if (!unchanged || live.filter(found -> agrees(found, body)).isEmpty()) {
      generation =
          write(withFinalizer(body, live, run), key, live, run).at("/metadata/generation").asLong();
    }
    applied.digest = digest;
    return generation;
  }

  private ObjectNode write(
      ObjectNode body, Key key, Optional<ObjectNode> cached, ReconcileContext run) {
    ObjectRef ref = TYPE.ref(key.namespace(), key.name());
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
                    requireTakeable(found, key, run);
                    replaced.add(found);
                  });
    } catch (WeirException e) {
      run.note("HelmChartSyncErr", "failed to run server-side apply: " + e.getMessage());
      throw e;
    }
    JsonNode source = body.at("/spec/sourceRef");
    String subject =
        "HelmChart/%s with SourceRef '%s/%s/%s'"
            .formatted(
                key, source.path("kind").asText(), key.namespace(), source.path("name").asText());
    if (replaced.isEmpty() || !KubeJson.uidOf(replaced.getLast()).equals(KubeJson.uidOf(written))) {
      run.note("HelmChartCreated", "Created " + subject);
    } else if (!replaced.getLast().at(VERSION).equals(written.at(VERSION))) {
      run.note("HelmChartConfigured", "Configured " + subject);
    }
    return written;
  }

  /**
   * A new HelmChart that this process will serve gets its finalizer at once, which spares a write.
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
    if (live.map(HelmCharts::hasFinalizer).orElse(isServedHere)) {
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

  private static void requireTakeable(ObjectNode live, Key key, ReconcileContext run) {
    MARKS
        .holderOf(live)
        .filter(holder -> !holder.key().equals(run.key()))
        .filter(holder -> run.store(HelmRelease.KIND).confirm(holder.key(), _ -> true).isPresent())
        .ifPresent(holder -> {
          throw new WeirException(
              "HelmChart '%s' belongs to %s, whose namespace and name join to the same; rename one"
                  .formatted(key, holder));
        });
  }

  /** Any change of its spec may give the chart a new version, and so cause an upgrade. */
  void dryRun(HelmRelease object, ChartTemplate template, Key key, ReconcileContext run) {
    ObjectRef ref = TYPE.ref(key.namespace(), key.name());
    Optional<ObjectNode> found = kube.get(ref);
    ObjectNode body = withFinalizer(bodyOf(object, template, key), found, run);
    ObjectNode result = writerFor(run).dryRun().apply(ref, body, MARKS.fieldManager());
    found
        .map(live -> Differences.between(live, result))
        .filter(fields -> !fields.isEmpty())
        .ifPresent(fields ->
            run.reportPlanned(
                PlannedChange.Type.CHANGE,
                ref + " would change in " + Differences.summaryOf(fields)));
  }

  /** Deletes the HelmChart that the status names, unless it is the one that the spec asks for. */
  void deleteFormer(HelmRelease object, ReconcileContext run) {
    List<String> parts =
        List.of(requireNonNullElse(object.status().helmChart(), "").split("/", -1));
    if (parts.size() == 2) {
      Optional.of(new Key(parts.getFirst(), parts.getLast()))
          .filter(former -> !keyOf(object).equals(Optional.of(former)))
          .ifPresent(former -> {
            delete(former, run);
            run.status().set("helmChart", null);
          });
    }
  }

  void delete(Key key, ReconcileContext run) {
    ObjectRef ref = TYPE.ref(key.namespace(), key.name());
    Owner owner = new Owner(MARKS, run.key());
    Optional<ObjectNode> live =
        kube.get(ref)
            .filter(
                found -> owner.holds(found) && !found.path("metadata").has("deletionTimestamp"));
    if (live.isPresent()) {
      Deleter.deleteRecord(kube, ref, live, owner::holds);
      run.note("HelmChartDeleted", "deleted HelmChart '" + key + "'");
    }
  }

  /** Exactly as Flux writes it: a new generation could change the chart's version. */
  private static ObjectNode bodyOf(HelmRelease object, ChartTemplate template, Key key) {
    ObjectNode body =
        KubeJson.object().put("apiVersion", TYPE.apiVersion()).put("kind", TYPE.kind());
    ObjectNode metadata =
        template.metadata() == null ? KubeJson.object() : ApiJson.encode(template.metadata());
    body.set("metadata", metadata.put("name", key.name()).put("namespace", key.namespace()));
    ObjectNode spec = ApiJson.encode(template.spec());
    spec.withObjectProperty("sourceRef").retain("kind", "name");
    String interval = requireNonNullElse(template.spec().interval(), object.spec().interval());
    body.set(
        "spec", spec.put("interval", GoDuration.format(SpecDuration.of("interval", interval))));
    return new Owner(MARKS, Key.of(object.metadata())).label(body);
  }

  private static boolean agrees(ObjectNode live, ObjectNode body) {
    // Users may suspend it, and that field is not ours.
    live.withObjectProperty("spec").remove("suspend");
    return ApiJson.decode(live.path("spec"), HelmChartSpec.class)
            .equals(ApiJson.decode(body.path("spec"), HelmChartSpec.class))
        && body.at("/metadata/labels")
            .propertyStream()
            .allMatch(
                label -> label.getValue().equals(live.at("/metadata/labels").path(label.getKey())));
  }
}
