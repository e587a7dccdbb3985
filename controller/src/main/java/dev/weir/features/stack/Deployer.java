package dev.weir.features.stack;

import dev.weir.api.meta.ApiKind;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.ApplyOptions;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.DriftMode;
import dev.weir.services.deploy.Obstacles;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.gate.Gates;
import dev.weir.services.runtime.Dependencies;
import dev.weir.services.runtime.Failure;
import dev.weir.values.manifest.Key;
import java.time.Duration;
import java.util.List;

/** The services that Stacks share with Kustomizations and HelmReleases. */
public record Deployer(
    Clusters clusters, Applier applier, Pruner pruner, Dependencies dependencies, Gates gates) {
  static final String CONTROLLER = "stack-controller";
  static final String BUILD_FAILED = "BuildFailed";
  static final String SUCCEEDED = "ReconciliationSucceeded";

  /** Much that fails here is mended elsewhere, by a right or a CRD, and nothing tells of that. */
  static final Duration RETRY = Duration.ofMinutes(1);

  static Owner ownerOf(ApiKind<?> kind, Key key) {
    return new Owner(OwnerKind.ofStack(kind.group(), kind.kind()), key);
  }

  ChangeSet apply(
      Target target,
      List<DesiredObject> objects,
      Duration interval,
      boolean appliedBefore,
      Obstacles obstacles) {
    return Failure.during(
        Applier.FAILED,
        () ->
            applier.apply(
                target,
                objects,
                new ApplyOptions(
                    false, _ -> List.of(), DriftMode.of(target.run()), interval, appliedBefore),
                obstacles));
  }
}
