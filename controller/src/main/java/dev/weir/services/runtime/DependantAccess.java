package dev.weir.services.runtime;

import dev.weir.api.meta.KubeConfigReference;
import dev.weir.clients.kube.KubeClient;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link Dependencies} needs from the services that are built on this package. */
public interface DependantAccess {
  /**
   * A cluster as an owner sees it.
   *
   * @param kube acts as the account, if there is one
   * @param watcher has the cluster's own credentials, so it may only say when to look
   */
  record Reader(KubeClient kube, KubeClient watcher, Optional<Key> account) {}

  /** Takes the object that names the account, which for an instance is its Stack. */
  Reader readerOf(
      ReconcileContext run,
      Key principal,
      @Nullable String serviceAccountName,
      @Nullable KubeConfigReference kubeConfig);

  /** Whether an owner would apply an object if it ran now; empty if that cannot be told. */
  Optional<Boolean> wouldApply(ObjectId owner, ObjectId object);
}
