package dev.weir.services.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.cluster.BatchedReads;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Lists the Secrets of releases. One serves every thread.
 *
 * <p>To answer a list, the API server goes through every Secret of the namespace, and with an old
 * etcd it first reads them all from there. So the releases of one namespace share their lists.
 */
public final class RevisionLists {
  static final String OWNER = "owner=helm";

  /** Any other name could change the meaning of a selector, and hide another release's Secrets. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z0-9][a-z0-9.-]*");

  private record Scope(KubeClient.Identity identity, String namespace) {}

  private final BatchedReads<Scope, String, List<ObjectNode>> lists = new BatchedReads<>();

  /** The metadata of the Secrets that are labelled as a release's, as they are now. */
  List<ObjectNode> of(KubeClient kube, String namespace, String release) {
    if (!PLAIN_NAME.matcher(release).matches()) {
      return list(kube, namespace, "name=" + release);
    }
    return kube
        .awaitShared(() ->
            lists.read(
                new Scope(kube.identity(), namespace),
                release,
                names -> list(kube, namespace, "name in (" + String.join(",", names) + ")")))
        .stream()
        .filter(secret -> secret.at("/metadata/labels/name").asText().equals(release))
        .toList();
  }

  private static List<ObjectNode> list(KubeClient kube, String namespace, String selector) {
    return kube.list(
        Query.all(ResourceType.SECRET, namespace).labelled(OWNER + "," + selector).onlyMetadata());
  }
}
