package dev.weir.services.cluster;

import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.runtime.Log;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One API server, reached with one set of credentials. Its watches use those credentials and not a
 * tenant's service account, which is safe since they only ever say when to look.
 */
final class Cluster {
  private final KubeClient kube;
  private final boolean perNamespace;
  private final Log log;
  private final Map<OwnerKind, LiveObjects> live = new ConcurrentHashMap<>();

  Cluster(KubeClient kube, boolean perNamespace, Log log) {
    this.kube = kube;
    this.perNamespace = perNamespace;
    this.log = log;
  }

  KubeClient kube() {
    return kube;
  }

  LiveObjects liveObjectsOf(OwnerKind type) {
    return live.computeIfAbsent(type, _ -> new LiveObjects(kube, type, perNamespace, log));
  }
}
