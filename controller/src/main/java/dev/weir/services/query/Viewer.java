package dev.weir.services.query;

import dev.weir.clients.kube.KubeClient;

/**
 * Somebody who looks at a cluster.
 *
 * @param name as the API server knows them
 * @param kube sends requests with their rights
 * @param ownNamespace where to look if they may not list the whole cluster; empty if they have none
 */
public record Viewer(String name, KubeClient kube, String ownNamespace) {

  /** Whether they have signed in to a shared console, which acts as them. */
  public boolean isImpersonated() {
    return !kube.identity().user().isEmpty();
  }
}
