package dev.weir.engines.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.LabelSelector;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a diagnosis may read. Each call may cost a request, and a stream more as it is read. What
 * cannot be read is absent, and a long list may be cut short.
 */
public interface Evidence {
  /** The kinds that are read, all at version v1, and the most telling first. */
  enum Kind {
    POD("", "Pod", "pods"),
    CLAIM("", "PersistentVolumeClaim", "persistentvolumeclaims"),
    EVENT("", "Event", "events"),
    REPLICA_SET("apps", "ReplicaSet", "replicasets"),
    DEPLOYMENT("apps", "Deployment", "deployments"),
    STATEFUL_SET("apps", "StatefulSet", "statefulsets"),
    DAEMON_SET("apps", "DaemonSet", "daemonsets"),
    JOB("batch", "Job", "jobs");

    public final String group;
    public final String kind;
    public final String plural;

    Kind(String group, String kind, String plural) {
      this.group = group;
      this.kind = kind;
      this.plural = plural;
    }
  }

  Optional<JsonNode> get(Kind kind, String namespace, String name);

  Stream<JsonNode> list(Kind kind, String namespace, LabelSelector selector);

  /** As {@link #list}, where no more than each object's metadata is needed. */
  Stream<JsonNode> listMetadata(Kind kind, String namespace, LabelSelector selector);

  /** The Events about this very object, and not an earlier one of its name, in any order. */
  List<JsonNode> eventsOf(JsonNode object);
}
