package dev.weir.services.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.ChartTemplate;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.HelmReleaseStatus;
import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.Inventory;
import dev.weir.api.source.Artifact;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.Stack;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.Query;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.release.ChartTemplates;
import dev.weir.engines.release.Digest;
import dev.weir.engines.stack.StackPackage;
import dev.weir.services.artifact.ArtifactUnavailableException;
import dev.weir.services.desired.Builds;
import dev.weir.services.desired.ConfigReader;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.desired.Mentions;
import dev.weir.services.desired.Renderers;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.services.source.SourceId;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the {@link Outlook} of one owner.
 *
 * @param configs as they are now. A Kustomization shares its build with its own run, so it must see
 *     the same
 * @param comingConfigs as they will be once parents have applied them
 */
record Outlooks(
    Controllers controllers,
    SourceArtifacts artifacts,
    Renderers renderers,
    SourceGraph sources,
    OutlookCache cache,
    Function<ObjectRef, Optional<JsonNode>> configs,
    Function<ObjectRef, Optional<JsonNode>> comingConfigs) {
  static final String NO_ARTIFACT = "has no artifact of its source";

  /** One instance of a Stack, or the Stack itself where its package cannot be had. */
  record Child(Owner owner, Outlook outlook, @Nullable Inventory inventory, boolean keepsAll) {}

  /** Takes whether this is the spec that the cluster has. */
  Outlook of(Subject subject, Kustomization kustomization, boolean exists) {
    List<Object> inputs =
        List.of(sources.live(subject.source()), renderers.kustomizations().remoteChanges());
    return cache.get(
        kustomization, inputs, configs, reader -> build(subject, kustomization, exists, reader));
  }

  private Outlook build(
      Subject subject, Kustomization kustomization, boolean exists, ConfigReader reader) {
    return withFiles(
        subject,
        (artifact, tree) -> {
          Builds.Look look =
              Renderers.attempt(() ->
                      renderers
                          .kustomizations()
                          .peek(kustomization, reader, artifact, tree, exists))
                  .orElse(new Builds.Look.Broken(List.of()));
          return switch (look) {
            case Builds.Look.Built built -> new Outlook.Known(built.objects());
            case Builds.Look.Downloading downloading ->
                new Outlook.Waiting(
                    "downloads a remote resource",
                    downloading,
                    Outlook.Scope.NEARBY,
                    Optional.empty());
            case Builds.Look.Broken broken ->
                new Outlook.Broken(mentionsOf(kustomization, tree, broken.files()));
          };
        });
  }

  /** Whether a parent has yet to apply a change of a Kustomization's variables. */
  Optional<Outlook.Waiting> lagOfVariables(Kustomization kustomization) {
    String namespace = kustomization.metadata().namespace();
    return Optional.ofNullable(kustomization.spec().postBuild()).stream()
        .flatMap(postBuild -> postBuild.substituteFrom().stream())
        .flatMap(reference -> {
          Function<ConfigReader, Map<String, String>> read =
              reader ->
                  Renderers.attempt(
                          () -> reader.valuesIn(namespace).data(reference.kind(), reference.name()))
                      .flatMap(data -> data)
                      .orElse(Map.of());
          Map<String, String> coming = read.apply(ConfigReader.of(comingConfigs));
          return read.apply(ConfigReader.of(configs)).entrySet().containsAll(coming.entrySet())
              ? Stream.empty()
              : Stream.of(
                  new Outlook.Waiting(
                      "waits for its variables", coming, Outlook.Scope.NEARBY, Optional.empty()));
        })
        .findFirst();
  }

  /**
   * If the failing Kustomization creates other owners, we cannot know their paths, so we keep every
   * object that any file of the source names.
   */
  private static Predicate<ObjectId> mentionsOf(
      Kustomization kustomization, Tree tree, List<String> read) {
    String namespace = Objects.toString(kustomization.spec().targetNamespace(), "");
    Predicate<ObjectId> inReach =
        id -> namespace.isEmpty() || id.namespace().isEmpty() || namespace.equals(id.namespace());
    String folder = TreePath.confine(Objects.toString(kustomization.spec().path(), ""));
    List<String> paths = new ArrayList<>(read);
    paths.add(folder);
    kustomization
        .spec()
        .components()
        .forEach(path -> TreePath.resolve(folder, path).ifPresent(paths::add));
    Predicate<ObjectId> own = inReach.and(Mentions.reachedFrom(tree, paths));
    boolean isParent =
        Renderers.attempt(() -> InventoryEntry.idsOf(kustomization.status().inventory()))
            .orElse(List.of())
            .stream()
            .anyMatch(id -> Owner.of(id).isPresent());
    return isParent ? own.or(Mentions.anywhere(tree)) : own;
  }

  /** A release that has deployed these very inputs is rendered only if {@code always} says so. */
  Outlook of(Subject subject, HelmRelease release, boolean always) {
    SourceId chart = SourceId.chartOf(release);
    List<Object> inputs =
        List.of(
            always, sources.live(chart), sources.live(subject.source()), sources.manifestOf(chart));
    return cache.get(
        release, inputs, comingConfigs, reader -> render(release, chart, always, reader));
  }

  private Outlook render(HelmRelease release, SourceId chart, boolean always, ConfigReader reader) {
    if (!controllers.settings().mayRefer(release.metadata().namespace(), chart.key().namespace())) {
      return new Outlook.AsInventory();
    }
    ChartTemplate template = release.spec().chart();
    Optional<Outlook.Waiting> lag =
        template == null || ChartTemplates.isAskedFor(template, sources.live(chart).path("spec"))
            ? sources.lagOf(chart)
            : Optional.of(
                new Outlook.Waiting(
                    "waits for " + chart, release.spec(), Outlook.Scope.NEARBY, Optional.empty()));
    if (lag.isPresent()) {
      return lag.get();
    }
    Artifact artifact = ApiJson.decode(sources.live(chart).at("/status/artifact"), Artifact.class);
    Optional<ObjectNode> values = renderers.valuesOf(release, reader);
    if (!always && values.filter(merged -> isDeployed(release, artifact, merged)).isPresent()) {
      return new Outlook.AsInventory();
    }
    try {
      return values
          .flatMap(merged -> renderers.release(release, artifact, merged))
          .<Outlook>map(Outlook.Known::new)
          .orElseGet(() ->
              new Outlook.Waiting(
                  "fails to render",
                  List.of(release.spec(), artifact),
                  Outlook.Scope.NEARBY,
                  SourceGraph.failingSince(ApiJson.encode(release))));
    } catch (ArtifactUnavailableException _) {
      return new Outlook.Waiting(
          "waits for " + chart, artifact, Outlook.Scope.NEARBY, Optional.empty());
    }
  }

  private static boolean isDeployed(HelmRelease release, Artifact chart, ObjectNode values) {
    HelmReleaseStatus status = release.status();
    return !release.spec().suspend()
        && status.observedGeneration() == release.metadata().generation()
        && status.history().stream()
            .max(Comparator.comparingInt(ReleaseSnapshot::version))
            .filter(latest ->
                latest.status().equals("deployed")
                    && Digest.ofValues(values).matches(latest.configDigest()))
            .filter(latest ->
                latest.ociDigest() == null
                    ? chart.revision().equals(latest.chartVersion())
                    : chart.revision().endsWith(latest.ociDigest()))
            .isPresent();
  }

  /** The instances of a Stack, with those that parents are about to create or change. */
  List<Child> of(Subject subject, Stack stack, Collection<DesiredObject> declared) {
    List<Child> children = new ArrayList<>();
    Outlook failure =
        withFiles(
            subject,
            (artifact, tree) -> {
              Outlook broken =
                  new Outlook.Broken(
                      Mentions.reachedFrom(
                          tree,
                          List.of(TreePath.confine(Objects.toString(stack.spec().path(), "")))));
              StackPackage loaded = renderers.stackPackage(stack, artifact, tree).orElse(null);
              if (loaded == null) {
                return broken;
              }
              OwnerKind kind =
                  OwnerKind.ofStack(ObjectId.groupOf(loaded.apiVersion()), loaded.kind());
              Stream<Instance> coming =
                  declared.stream()
                      .filter(object -> object.id().is(kind.apiGroup(), kind.kind()))
                      .flatMap(object ->
                          Renderers.attempt(() -> ApiJson.decode(object.body(), Instance.class))
                              .stream());
              Stream.concat(instancesOf(kind).stream(), coming)
                  .filter(instance -> instance.metadata().deletionTimestamp() == null)
                  .forEach(instance ->
                      children.add(
                          new Child(
                              new Owner(kind, Key.of(instance.metadata())),
                              renderers
                                  .instance(stack, loaded, instance)
                                  .<Outlook>map(Outlook.Known::new)
                                  .orElse(broken),
                              instance.status().inventory(),
                              Subject.keepsAll(instance))));
              return new Outlook.AsInventory();
            });
    children.add(new Child(subject.owner(), failure, subject.inventory(), false));
    return children;
  }

  /** From the cache if this process serves the kind, and else from the server. */
  List<Instance> instancesOf(OwnerKind kind) {
    KubeClient kube = controllers.kube();
    return controllers
        .storeOf(kind.apiGroup(), kind.kind())
        .map(store ->
            store.allShared().stream()
                .filter(Instance.class::isInstance)
                .map(Instance.class::cast)
                .toList())
        .orElseGet(() ->
            kube.discovery().findAnyVersion(kind.apiGroup(), kind.kind()).stream()
                .flatMap(type ->
                    kube.list(Query.all(type, controllers.settings().watchNamespace())).stream())
                .flatMap(object ->
                    Renderers.attempt(() -> ApiJson.decode(object, Instance.class)).stream())
                .toList());
  }

  private Outlook withFiles(Subject subject, BiFunction<Artifact, Tree, Outlook> look) {
    SourceId source = subject.source();
    JsonNode live = sources.live(source);
    if (!controllers
            .settings()
            .mayRefer(subject.owner().key().namespace(), source.key().namespace())
        || (live.isMissingNode() && subject.settled())) {
      return new Outlook.AsInventory();
    }
    Artifact artifact = ApiJson.decode(live.at("/status/artifact"), Artifact.class);
    return Optional.of(artifact)
        .filter(_ -> live.at("/status/artifact").isObject())
        .flatMap(found -> Renderers.attempt(() -> artifacts.open(found)))
        .map(tree -> look.apply(artifact, tree))
        .orElseGet(() ->
            new Outlook.Waiting(
                NO_ARTIFACT,
                List.of(source, artifact),
                Outlook.Scope.NEARBY,
                SourceGraph.failingSince(live)));
  }
}
