package dev.weir.features.helmrelease;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.release.ReleaseId;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Target;
import dev.weir.services.release.RevisionLists;
import dev.weir.services.release.Storage;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.Limits;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run's way to a HelmRelease's cluster, history and storage. While a change waits, the run
 * turns from the cluster and the account that the spec names to those that are applied.
 */
final class ReleaseAccess {
  private final HelmRelease object;
  private final ReconcileContext run;
  private final Clusters clusters;
  private final RevisionLists lists;
  private final Limits limits;
  private final History history;
  private final Map<ReleaseId, Storage> storages = new HashMap<>();
  private @Nullable Target target;
  private List<?> identity = List.of();

  ReleaseAccess(
      HelmRelease object,
      ReconcileContext run,
      Clusters clusters,
      RevisionLists lists,
      Limits limits) {
    this.object = object;
    this.run = run;
    this.clusters = clusters;
    this.lists = lists;
    this.limits = limits;
    this.history = new History(object, run);
  }

  HelmRelease object() {
    return object;
  }

  ReconcileContext run() {
    return run;
  }

  History history() {
    return history;
  }

  Limits limits() {
    return limits;
  }

  Owner owner() {
    return new Owner(OwnerKind.HELM_RELEASE, run.key());
  }

  /** Turns to the cluster and the account of this form of the HelmRelease. */
  Target targetOf(HelmRelease form) {
    List<?> wanted = Arrays.asList(form.spec().serviceAccountName(), form.spec().kubeConfig());
    if (target == null || !wanted.equals(identity)) {
      target =
          clusters.targetOf(
              run, owner(), form.spec().serviceAccountName(), form.spec().kubeConfig());
      identity = wanted;
      storages.clear();
    }
    return target;
  }

  /** The one that the run has turned to last, or else the spec's. */
  Target target() {
    return target == null ? targetOf(object) : target;
  }

  Storage storageOf(ReleaseId id) {
    Target current = target();
    int expected = history.newest().map(ReleaseSnapshot::version).orElse(0);
    return storages.computeIfAbsent(id, _ -> new Storage(current, lists, id, expected, limits));
  }

  /** Without what the run knew of a release that it has uninstalled since. */
  Storage storageAnew(ReleaseId id) {
    storages.remove(id);
    return storageOf(id);
  }

  /** The release on record, wherever the spec points now. */
  Optional<ReleaseId> recordedId() {
    return Optional.ofNullable(run.status().get("storageNamespace").textValue())
        .flatMap(namespace ->
            history
                .newest()
                .map(entry -> new ReleaseId(entry.name(), entry.namespace(), namespace)));
  }

  Optional<Storage> recordedStorage() {
    return recordedId().map(this::storageOf);
  }
}
