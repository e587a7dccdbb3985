package dev.weir.services.cluster;

import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.ObjectId;
import java.util.Optional;
import java.util.function.Function;

/** Where one run applies its objects, for which owner and as whom. */
public final class Target {
  private final ReconcileContext run;
  private final Owner owner;
  private final KubeClient kube;
  private final WatchSet following;
  private final boolean local;
  private final Function<ObjectId, Optional<Owner>> heirs;

  Target(
      ReconcileContext run,
      Owner owner,
      KubeClient kube,
      WatchSet following,
      boolean local,
      Function<ObjectId, Optional<Owner>> heirs) {
    this.heirs = heirs;
    this.local = local;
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
    return local;
  }

  /** Acts as the owner's service account, if it has one. Every read and write goes through it. */
  public KubeClient kube() {
    return kube;
  }

  /** The Kustomization that wants an object, whether or not it has run yet. */
  public Optional<Owner> heirOf(ObjectId id) {
    return heirs.apply(id);
  }

  /** Follows an object that carries the owner labels. Each run gets the same one back. */
  public WatchedObject follow(ObjectRef ref) {
    return following.follow(ref, owner.type().nameLabel());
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
