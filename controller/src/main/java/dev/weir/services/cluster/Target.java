package dev.weir.services.cluster;

import dev.weir.clients.http.Pause;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.Owner;
import dev.weir.services.runtime.ReconcileContext;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Where one run applies its objects, for which owner and as whom. */
public final class Target {
  private static final Duration LONGEST_START = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(10);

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
    return following.follow(ref, owner.kind().nameLabel(), owner);
  }

  /** Follows an object that another label picks out, such as Helm's {@code owner=helm}. */
  public WatchedObject followSelected(ObjectRef ref, String selector) {
    return following.follow(ref, selector, owner);
  }

  /**
   * Follows an object that may not carry the owner labels, such as a hook or another's workload.
   */
  public WatchedObject followUnlabelled(ObjectRef ref) {
    return following.follow(ref, "", owner);
  }

  /** Gives the new watches of some objects, and of the mutators, time for their first lists. */
  public void awaitWatches(List<WatchedObject> objects) {
    Instant deadline = Instant.now().plus(LONGEST_START);
    while ((objects.stream().anyMatch(WatchedObject::askForState)
            || following.cluster().isListingMutators())
        && Instant.now().isBefore(deadline)) {
      Pause.take(POLL);
    }
  }

  /** Whether this run is to look at every object, whatever the watches say. */
  public boolean isAudit() {
    return following.isAudit();
  }

  public Instant auditDue() {
    return following.auditDue();
  }

  /** Puts this run's audit off until the time that an earlier process had set. */
  public void postponeAudit(Instant due) {
    following.postponeAudit(due);
  }

  /**
   * Changes with what, beside the manifest, decides how the server takes an object of these kinds:
   * who sends it, and the {@link Mutator}s. Empty while those are not known.
   */
  public Optional<String> admissionDigest(Set<ResourceType> kinds) {
    return following
        .cluster()
        .mutatorDigest(kinds)
        .map(digest -> following.identity() + " " + digest);
  }

  /** Stops following the objects that this run has not asked for. */
  public void dropUnfollowed() {
    following.dropUnused();
  }
}
