package dev.weir.services.desired;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.source.Artifact;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.Stack;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.ReleaseRenderer;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.stack.Children;
import dev.weir.engines.stack.Classes;
import dev.weir.engines.stack.StackPackage;
import dev.weir.engines.template.Surroundings;
import dev.weir.services.artifact.ArtifactUnavailableException;
import dev.weir.services.memory.MemoryBudget;
import dev.weir.services.memory.OutOfRoomException;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.ParseCache;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Renders an owner of each kind for another owner's prune. Only the names of the objects matter
 * there, so a chart gets no {@code lookup}, and nothing is downloaded. Results are kept for as long
 * as prunes ask for them. An empty one means that the render fails, which the owner's own run
 * reports.
 */
public final class Renderers {
  private final Builds builds;
  private final LoadedCharts charts;
  private final ReleaseRenderer releases;
  private final StackPackage.Loader packages;
  private final KubeClient kube;
  private final MemoryBudget memory;
  private final ClusterCapabilities capabilities = new ClusterCapabilities();
  private final Memo<Optional<Rendered>> renders = new Memo<>();
  private final Memo<Optional<StackPackage>> loaded = new Memo<>();

  /** Takes a release renderer that fetches no schema. */
  public Renderers(
      Builds builds,
      LoadedCharts charts,
      ReleaseRenderer releases,
      ParseCache parses,
      KubeClient kube) {
    this.builds = builds;
    this.memory = builds.memory();
    this.charts = charts;
    this.releases = releases;
    this.packages = new StackPackage.Loader(parses, Remotes.REFUSED);
    this.kube = kube;
  }

  public Builds kustomizations() {
    return builds;
  }

  /** The values of a HelmRelease, if they can be merged. */
  public Optional<ObjectNode> valuesOf(HelmRelease release, ConfigReader configs) {
    return attempt(() ->
        ReleaseValues.of(
                release,
                configs.valuesIn(release.metadata().namespace()),
                packages.files().limits(),
                new Scrubber())
            .merged());
  }

  public Optional<Rendered> release(HelmRelease release, Artifact artifact, ObjectNode values) {
    ReleaseId id = ReleaseId.of(release);
    int version =
        release.status().history().stream().mapToInt(ReleaseSnapshot::version).max().orElse(0);
    return remembered(
        renders,
        "the render of HelmRelease/" + Key.of(release.metadata()),
        List.of(id, release.spec(), artifact, values, version > 0),
        () ->
            attempt(() -> {
              Chart chart = charts.load(artifact);
              List<Manifest> crds = releases.crds(release, chart, values);
              RenderRequest request =
                  new RenderRequest(
                      new ReleaseInfo(id.name(), id.namespace(), version + 1, version > 0),
                      values,
                      ReleaseRenderer.withCrds(capabilities.of(kube), crds),
                      Surroundings.repeatable(Instant.EPOCH, 0),
                      true);
              List<Manifest> objects = releases.render(release, chart, request).objects();
              objects.stream()
                  .filter(object -> object.id().namespace().isEmpty())
                  .forEach(object ->
                      object
                          .body()
                          .withObjectProperty("metadata")
                          .put("namespace", id.namespace()));
              return Rendered.of(
                  Stream.concat(objects.stream(), crds.stream()).map(DesiredObject::of).toList());
            }));
  }

  public Optional<StackPackage> stackPackage(Stack stack, Artifact artifact, Tree tree) {
    return remembered(
        loaded,
        "the package of Stack/" + Key.of(stack.metadata()),
        List.of(stack.spec().path(), artifact),
        () -> attempt(() -> packages.load(tree, TreePath.confine(stack.spec().path()))));
  }

  public Optional<Rendered> instance(Stack stack, StackPackage stackPackage, Instance instance) {
    ObjectMeta metadata = instance.metadata();
    List<Object> inputs =
        List.of(
            stack.spec(),
            stackPackage,
            Key.of(metadata),
            metadata.uid(),
            metadata.labels(),
            metadata.annotations(),
            instance.spec());
    return remembered(
        renders,
        "the render of " + stackPackage.kind() + "/" + Key.of(metadata),
        inputs,
        () ->
            attempt(() -> {
              Children children =
                  Children.of(
                      stackPackage,
                      new Classes(stack.spec()),
                      instance,
                      (apiVersion, kind) ->
                          kube.discovery()
                              .find(apiVersion, kind)
                              .map(ResourceType::namespaced)
                              .orElse(true));
              return Rendered.of(
                  Stream.concat(
                          children.objects().stream(),
                          children.secrets().stream().map(Children.Copy::copy))
                      .map(DesiredObject::of)
                      .toList());
            }));
  }

  /** A render that can never have the memory it needs counts as one that fails. */
  private <T> Optional<T> remembered(
      Memo<Optional<T>> memo, String subject, Object inputs, Supplier<Optional<T>> render) {
    try {
      return memory.admit(
          subject,
          () -> memo.get(inputs, render),
          result -> result.orElse(null) instanceof Rendered rendered ? rendered.heapSize() : 0);
    } catch (OutOfRoomException e) {
      if (!e.isLasting()) {
        throw e;
      }
      return memo.get(inputs, Optional::empty);
    }
  }

  /**
   * A fault of the API server, or a passing lack of memory, says nothing about the owner, so it
   * fails the prune that asks.
   */
  public static <T> Optional<T> attempt(Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (KubeException | ArtifactUnavailableException | OutOfRoomException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError e) {
      if (OutOfRoomException.behind(e).filter(refusal -> !refusal.isLasting()).isPresent()) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
