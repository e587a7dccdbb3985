package dev.weir.services.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.HelmValues;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.ReleaseRenderer;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.release.RenderedRelease;
import dev.weir.engines.template.Effect;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Definitions;
import dev.weir.services.desired.ClusterCapabilities;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.memory.MemoryBudget;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.memory.HeapSize;
import dev.weir.values.memory.MemoryMeter;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Renders charts for a live cluster, after giving it their CRDs. One serves every thread. */
public final class Drafts {

  /** So much later that every part of a date differs. */
  private static final Duration ANOTHER_TIME = Duration.parse("P400DT1H1M1S");

  /**
   * Storing a release takes a moment. Up to this much, it is not counted for a whole health check.
   */
  private static final long BRIEF_BYTES = 4 << 20;

  /** What to release. */
  public record Order(
      HelmRelease object, Chart chart, ObjectNode values, Action action, ActionOptions options) {}

  private final ReleaseRenderer renderer;
  private final Limits limits;
  private final SecureRandom random = new SecureRandom();
  private final ClusterCapabilities capabilities = new ClusterCapabilities();

  public Drafts(ReleaseRenderer renderer, Limits limits) {
    this.renderer = renderer;
    this.limits = limits;
  }

  public Draft prepare(Target target, Storage storage, Order given) {
    Order order = withStoredValues(given, storage);
    ReleaseId id = ReleaseId.of(order.object());
    MemoryBudget memory = target.run().memoryBudget();
    List<Manifest> crds =
        memory.admit(
            nameOf("the CRDs", order.object()),
            () -> renderer.crds(order.object(), order.chart(), order.values()),
            Drafts::heapSizeToWrite);
    boolean skipped = order.options().has(ActionOptions.Flag.SKIP_CRDS);
    if (!skipped && !crds.isEmpty()) {
      install(
          target,
          id,
          crds,
          order.options(),
          order.options().method().isServerSide(storage.latest()));
    }
    Optional<InstallProgress> unfinished = storage.unfinishedInstall();
    ChartRender render = renderOf(target, order, skipped ? List.of() : crds, storage.inEffect());
    int version = storage.nextVersion();
    unfinished.ifPresent(
        progress -> progress.goOnWith(order.chart().metadata().version(), order.values()));
    // From here on only the names of the CRDs are needed.
    List<ObjectRef> definitions = refsOf(crds);
    memory.hold(nameOf("the CRDs", order.object()), 0);
    Draft draft =
        admitted(
            target,
            order,
            () ->
                draftOf(
                    order,
                    unfinished
                        .map(progress ->
                            render.asResumedInstall(
                                version,
                                progress.startedIn(storage.inEffect(), limits),
                                progress.owesUpgrade()))
                        .orElseGet(() -> render.as(infoOf(order, version, false), Duration.ZERO)),
                    definitions),
            Drafts::heapSizeToDeploy);
    draft.warnings.forEach(warning -> target.run().warning("RenderWarning", warning));
    if (unfinished.isPresent() || order.action() == Action.INSTALL) {
      draft.release.attemptInstall(unfinished);
    }
    return draft;
  }

  private static Order withStoredValues(Order order, Storage storage) {
    return order.options().has(ActionOptions.Flag.PRESERVE_VALUES)
        ? storage.latest().map(last -> preserving(order, last)).orElse(order)
        : order;
  }

  private static Draft draftOf(Order order, RenderedRelease rendered, List<ObjectRef> crds) {
    // Storing a release packs the chart's files, and copies the result into base64.
    MemoryMeter.current().take(2 * rendered.chart().heapSize());
    return new Draft(
        Release.of(ReleaseId.of(order.object()), rendered, order.values()),
        rendered.objects(),
        crds,
        rendered.warnings());
  }

  private static List<ObjectRef> refsOf(List<Manifest> crds) {
    return crds.stream().map(crd -> ResourceType.CRD.ref("", crd.id().name())).toList();
  }

  private static <T> T admitted(
      Target target, Order order, Supplier<T> render, ToLongFunction<T> sizeOf) {
    return target.run().memoryBudget().admit(nameOf("the render", order.object()), render, sizeOf);
  }

  private static String nameOf(String part, HelmRelease object) {
    return part + " of HelmRelease/" + Key.of(object.metadata());
  }

  /** The objects, and the server's answers with their managed fields. */
  private static long heapSizeToWrite(List<Manifest> objects) {
    return 2 * objects.stream().mapToLong(object -> HeapSize.of(object.body())).sum();
  }

  /** What an action holds until it ends. */
  private static long heapSizeToDeploy(Draft draft) {
    long held = heapSizeToWrite(draft.objects) + HeapSize.of(draft.release.json());
    long storing = HeapSize.toWrite(draft.release.json());
    return held + (storing > BRIEF_BYTES ? storing : 0);
  }

  /** Fails if the chart would not render, and changes nothing. */
  public Draft dryRun(Target target, Storage storage, Order given) {
    Order order = withStoredValues(given, storage);
    ReleaseInfo info = infoOf(order, 1, storage.unfinishedInstall().isPresent());
    return admitted(
        target,
        order,
        () -> {
          List<Manifest> crds = renderer.crds(order.object(), order.chart(), order.values());
          return draftOf(
              order,
              renderOf(target, order, crds, List.of()).as(info, Duration.ZERO),
              refsOf(crds));
        },
        draft -> heapSizeToWrite(draft.objects) + HeapSize.of(draft.release.json()));
  }

  /** What an order would write, the same at each call. It changes nothing. */
  public ReleaseContent contentOf(
      Target target, Storage storage, Order given, ReleaseValues values) {
    Order order = withStoredValues(given, storage);
    ReleaseInfo info = infoOf(order, 2, storage.unfinishedInstall().isPresent());
    return admitted(
        target,
        order,
        () -> {
          List<Manifest> crds =
              order.options().has(ActionOptions.Flag.SKIP_CRDS)
                  ? List.of()
                  : renderer.crds(order.object(), order.chart(), order.values());
          return new RepeatableRender(
                  renderOf(target, order, crds, storage.inEffect()), values, limits)
              .of(info, crds);
        },
        content -> DesiredObject.heapSizeOf(content.objects()));
  }

  /** The CRDs of a chart's {@code crds/}. */
  public Set<ObjectId> crdsOf(Target target, HelmRelease object, Chart chart, ObjectNode values) {
    return target
        .run()
        .memoryBudget()
        .admit(nameOf("the CRDs", object), () -> renderer.crds(object, chart, values), _ -> 0)
        .stream()
        .map(crd -> crd.id().inNamespace(""))
        .collect(Collectors.toSet());
  }

  /** Renders as for a stored revision, twice, and compares. It changes nothing. */
  public Rerendering renderAgain(Target target, Order given, Release stored) {
    return admitted(target, given, () -> compare(target, given, stored), _ -> 0);
  }

  private Rerendering compare(Target target, Order given, Release stored) {
    Order order =
        given.options().has(ActionOptions.Flag.PRESERVE_VALUES) ? preserving(given, stored) : given;
    List<Manifest> crds = renderer.crds(order.object(), order.chart(), order.values());
    ChartRender render = renderOf(target, order, crds, List.of(stored));
    ReleaseInfo info = infoOf(order, stored.version(), stored.isResumedInstall());
    RenderedRelease first = render.as(info, Duration.ZERO);
    RenderedRelease second = first.effects().isEmpty() ? first : render.as(info, ANOTHER_TIME);
    ReleaseId id = ReleaseId.of(order.object());
    return Rerendering.of(
        stored,
        Release.of(id, first, order.values()),
        Release.of(id, second, order.values()),
        first.effects().contains(Effect.LOOKUP),
        limits);
  }

  /** The values that an upgrade under {@code preserveValues} stores. */
  public static ObjectNode preserved(Release last, ObjectNode values) {
    return HelmValues.merge((ObjectNode) ReleaseValues.withFloats(last.config()), values);
  }

  /** As with {@code helm upgrade --reuse-values}, the old chart's defaults stay in force too. */
  private static Order preserving(Order order, Release last) {
    Chart chart = order.chart();
    ObjectNode defaults = (ObjectNode) ReleaseValues.withFloats(last.chartDefaults());
    return new Order(
        order.object(),
        new Chart(
            chart.metadata(),
            defaults,
            chart.schema(),
            chart.lock(),
            chart.templates(),
            chart.files(),
            chart.subcharts()),
        preserved(last, order.values()),
        order.action(),
        order.options());
  }

  private void install(
      Target target, ReleaseId id, List<Manifest> crds, ActionOptions options, boolean serverSide) {
    List<ReleaseObject> members =
        crds.stream().map(crd -> ReleaseObject.of(crd, "", target)).toList();

    ActionOptions replacing =
        new ActionOptions(
            options.timeout(),
            options.method(),
            Optional.empty(),
            0,
            Set.of(
                options.has(ActionOptions.Flag.REPLACE_CRDS)
                    ? ActionOptions.Flag.REPLACE
                    : ActionOptions.Flag.SEED));
    Writing writing = new Writing(target, id.marks(), serverSide, replacing, Inheritance.NONE);
    writing.writeAll(members, new PreviousManifests(target, List.of(), limits));
    Definitions.await(target, writing.changes().changes());
  }

  private ChartRender renderOf(
      Target target, Order order, List<Manifest> crds, List<Release> revisions) {
    return new ChartRender(
        renderer,
        target,
        order,
        // Discovery may lag a moment behind the CRDs.
        ReleaseRenderer.withCrds(capabilities.of(target.kube()), crds),
        new StoredObjects(target, ReleaseId.of(order.object()).namespace(), revisions, limits),
        random);
  }

  private static ReleaseInfo infoOf(Order order, int version, boolean resumesInstall) {
    ReleaseId id = ReleaseId.of(order.object());
    boolean upgrade = order.action() == Action.UPGRADE && !resumesInstall;
    return new ReleaseInfo(
        id.name(), id.namespace(), upgrade || resumesInstall ? version : 1, upgrade);
  }
}
