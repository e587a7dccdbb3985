package dev.weir.services.cluster;

import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Owner;
import dev.weir.services.runtime.ReconcileContext;

/** Where one run applies its objects, for which owner and as whom. */
public final class Target {
  private final ReconcileContext run;
  private final Owner owner;
  private final KubeClient kube;
  private final WatchSet following;
  private final KubeClient observer;
  private final String cluster;

  Target(
      ReconcileContext run,
      Owner owner,
      KubeClient kube,
      KubeClient observer,
      WatchSet following,
      String cluster) {
    this.observer = observer;
    this.cluster = cluster;
    this.run = run;
    this.owner = owner;
    this.kube = kube;
    this.following = following;
  }

  public ReconcileContext run() {
    return run;
  }

  public Owner owner() {
    return owner;
  }

  /** Whether it is the cluster that Weir runs for, and not one that a kubeconfig names. */
  public boolean isLocal() {
    return cluster.isEmpty();
  }

  /** See {@link Clusters#nameOf}. */
  public String cluster() {
    return cluster;
  }

  /** Acts as the owner's service account, if it has one. Every write goes through it. */
  public KubeClient kube() {
    return kube;
  }

  /** A reader for the guard. It must see what a delete would take along, which a tenant may not. */
  public ClusterReader newReader() {
    return new ClusterReader(observer);
  }

  /** Follows an object that carries the owner labels. Each run gets the same one back. */
  public WatchedObject follow(ObjectRef ref) {
    return following.follow(ref, owner.kind().nameLabel());
  }

  /** Follows an object that another label picks out, such as Helm's {@code owner=helm}. */
  public WatchedObject followSelected(ObjectRef ref, String selector) {
    return following.follow(ref, selector);
  }

  /**
   * Follows an object that may not carry the owner labels, such as a hook or another's workload.
   */
  public WatchedObject followUnlabelled(ObjectRef ref) {
    return following.follow(ref, "");
  }

  /** Stops following the objects that this run has not asked for. */
  public void dropUnfollowed() {
    following.dropUnused();
  }
}
