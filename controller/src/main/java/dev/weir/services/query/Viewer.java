package dev.weir.services.query;

import dev.weir.clients.kube.KubeClient;

/**
 * Somebody who looks at a cluster.
 *
 * @param name as the API server knows them
 * @param kube sends requests with their rights
 */
public record Viewer(String name, KubeClient kube) {

  /** Whether they have signed in to a shared console, which acts as them. */
  public boolean isImpersonated() {
    return !kube.identity().user().isEmpty();
  }
}
