package dev.weir.services.ownership;

import dev.weir.api.helm.ChartTemplate;
import dev.weir.api.helm.ChartTemplateSource;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Condition;
import dev.weir.api.meta.Inventory;
import dev.weir.api.meta.Resource;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.Stack;
import dev.weir.engines.gate.GateMark;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.release.ReleaseId;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.source.SourceId;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Kustomization, a HelmRelease or a Stack, in the terms that they have in common.
 *
 * @param source where its files come from; for a chart, the repository that holds it
 * @param cluster see {@link Clusters#nameOf}
 * @param settled whether it has run to the end with its present spec
 */
record Subject(
    Resource object,
    Owner owner,
    Record spec,
    SourceId source,
    String cluster,
    String namespace,
    @Nullable String serviceAccount,
    boolean suspended,
    boolean settled,
    @Nullable Inventory inventory) {
  static final List<ApiKind<?>> KINDS = List.of(Kustomization.KIND, HelmRelease.KIND, Stack.KIND);

  static Subject of(Resource object) {
    Key key = Key.of(object.metadata());
    long generation = object.metadata().generation();
    return switch (object) {
      case Kustomization(_, var spec, var status) ->
          new Subject(
              object,
              new Owner(OwnerKind.KUSTOMIZATION, key),
              spec,
              SourceId.of(object, spec.sourceRef()),
              Clusters.nameOf(key.namespace(), spec.kubeConfig()),
              Objects.requireNonNullElse(spec.targetNamespace(), key.namespace()),
              spec.serviceAccountName(),
              spec.suspend(),
              !spec.suspend() && status.observedGeneration() == generation,
              status.inventory());
      case HelmRelease release ->
          new Subject(
              object,
              new Owner(OwnerKind.HELM_RELEASE, key),
              release.spec(),
              sourceOf(release),
              Clusters.nameOf(key.namespace(), release.spec().kubeConfig()),
              ReleaseId.of(release).namespace(),
              release.spec().serviceAccountName(),
              release.spec().suspend(),
              !release.spec().suspend() && release.status().observedGeneration() == generation,
              release.status().inventory());
      case Stack(_, var spec, var status) ->
          new Subject(
              object,
              new Owner(OwnerKind.ofStack(Stack.KIND.group(), Stack.KIND.kind()), key),
              spec,
              SourceId.of(object, spec.sourceRef()),
              "",
              key.namespace(),
              spec.serviceAccountName(),
              spec.suspend(),
              !spec.suspend() && status.observedGeneration() == generation,
              status.inventory());
      default -> throw new IllegalArgumentException("no owner: " + object.getClass());
    };
  }

  /** The kind of an id, if it is one of the three. */
  static Optional<ApiKind<?>> kindOf(ObjectId id) {
    return KINDS.stream().filter(kind -> id.is(kind.group(), kind.kind())).findFirst();
  }

  boolean isDeleted() {
    return object.metadata().deletionTimestamp() != null;
  }

  /** See {@link GateMark#keepsAll}. */
  static boolean keepsAll(Resource owner) {
    return GateMark.keepsAll(conditionsOf(owner));
  }

  /** See {@link GateMark#handsOverItself}. */
  static boolean handsOverItself(Resource owner) {
    return GateMark.handsOverItself(conditionsOf(owner));
  }

  /** Whether the gates keep a record of it. */
  static boolean isGated(Resource owner) {
    return conditionsOf(owner).stream()
        .anyMatch(condition -> condition.type().equals(GateMark.TYPE));
  }

  /** See {@link GateMark#isPinned}. */
  boolean isPinned() {
    return GateMark.isPinned(conditionsOf(object));
  }

  private static List<Condition> conditionsOf(Resource owner) {
    return switch (owner) {
      case Kustomization kustomization -> kustomization.status().conditions();
      case HelmRelease release -> release.status().conditions();
      case Stack stack -> stack.status().conditions();
      case Instance instance -> instance.status().conditions();
      default -> List.of();
    };
  }

  Optional<ReleaseId> release() {
    return object instanceof HelmRelease release
        ? Optional.of(ReleaseId.of(release))
        : Optional.empty();
  }

  private static SourceId sourceOf(HelmRelease release) {
    ChartTemplate template = release.spec().chart();
    ChartTemplateSource source = template == null ? null : template.spec().sourceRef();
    if (source == null) {
      return SourceId.chartOf(release);
    }
    return new SourceId(
        source.kind(), Key.of(release.metadata()).resolve(source.namespace(), source.name()));
  }
}
