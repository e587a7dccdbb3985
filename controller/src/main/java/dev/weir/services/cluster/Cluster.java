package dev.weir.services.cluster;

import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.runtime.Log;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One API server, reached with one set of credentials. Its watches use those credentials and not a
 * tenant's service account, which is safe since they only ever say when to look.
 */
final class Cluster {
  private final KubeClient kube;
  private final boolean perNamespace;
  private final Function<OwnerKind, Optional<WatchScope.Policy>> narrowing;
  private final Log log;
  private final Map<OwnerKind, LiveObjects> live = new ConcurrentHashMap<>();

  private int watches;
  private volatile @Nullable MutatorWatch mutators;

  Cluster(
      KubeClient kube,
      boolean perNamespace,
      Function<OwnerKind, Optional<WatchScope.Policy>> narrowing,
      Log log) {
    this.narrowing = narrowing;
    this.kube = kube;
    this.perNamespace = perNamespace;
    this.log = log;
  }

  KubeClient kube() {
    return kube;
  }

  LiveObjects liveObjectsOf(OwnerKind type) {
    return live.computeIfAbsent(
        type, _ -> new LiveObjects(this, type, perNamespace, narrowing.apply(type), log));
  }

  Optional<String> mutatorDigest(Set<ResourceType> kinds) {
    return perNamespace
        ? Optional.of("")
        : Optional.ofNullable(mutators).flatMap(watch -> watch.digestOf(kinds));
  }

  boolean isListingMutators() {
    return Optional.ofNullable(mutators).filter(MutatorWatch::isStarting).isPresent();
  }

  /** Trusts nothing that was seen so far, since etcd has been restored. */
  void startOver() {
    live.values().forEach(objects -> objects.startOver(_ -> true));
  }

  /**
   * Mutators are watched for as long as anything else is, so a remote cluster can be collected. A
   * Weir that serves one namespace may have no right to them.
   */
  synchronized void watchOpened(ResourceType type) {
    if (watches++ == 0 && !perNamespace) {
      mutators =
          new MutatorWatch(
              kube, log, reached -> live.values().forEach(objects -> objects.doubt(reached)));
    }
    if (mutators != null) {
      mutators.include(type);
    }
  }

  synchronized void watchClosed() {
    if (--watches == 0 && mutators != null) {
      mutators.close();
    }
  }
}
