package dev.weir.services.gate;

import dev.weir.services.cluster.Clusters;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.Limits;
import java.time.InstantSource;

/** What the runs of all owners share of the gates. */
public final class Gates {
  /** The reason of a run that cannot find out whether it may write, and so writes nothing. */
  public static final String FAILED = "GateFailed";

  private final Policies policies;
  private final Promotions promotions;
  private final String namespace;
  private final InstantSource clock;

  /** Takes Weir's own namespace. */
  public Gates(
      Controllers controllers,
      Clusters clusters,
      String namespace,
      InstantSource clock,
      Limits limits) {
    this.policies = new Policies(controllers, namespace);
    this.promotions = new Promotions(clusters, controllers, clock, limits);
    this.namespace = namespace;
    this.clock = clock;
  }

  /** Call once a run, before anything is written. */
  public Passage open(ReconcileContext run, Deployable owner) {
    return Failure.during(FAILED, () -> new Passage(this, run, owner));
  }

  Policies policies() {
    return policies;
  }

  Promotions promotions() {
    return promotions;
  }

  String namespace() {
    return namespace;
  }

  InstantSource clock() {
    return clock;
  }
}
