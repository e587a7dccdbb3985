package dev.weir.services.cluster;

import dev.weir.api.meta.KubeConfigReference;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.ObjectId;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells an owner of another kind which Kustomization wants an object that it would delete. */
public interface Heirs {
  Heirs NONE = (_, _, _) -> _ -> Optional.empty();

  /** For one run of an owner, in the cluster of its kubeconfig. */
  Function<ObjectId, Optional<Owner>> of(
      ReconcileContext run, Owner owner, @Nullable KubeConfigReference kubeConfig);
}
