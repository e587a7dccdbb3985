package dev.weir.services.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.release.Documents;
import dev.weir.engines.release.ReleasedObjects;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.OwnerInventory;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects and hooks of some revisions, parsed only if a render asks for one. An object that a
 * former release has left to this one is in no revision, and is read from the cluster.
 */
final class StoredObjects implements ReleasedObjects {
  private final Target target;
  private final String namespace;
  private final List<Release> revisions;
  private final Limits limits;
  private @Nullable Map<ObjectId, ObjectNode> parsed;

  /** Takes the release's namespace, and its revisions oldest first. */
  StoredObjects(Target target, String namespace, List<Release> revisions, Limits limits) {
    this.target = target;
    this.namespace = namespace;
    this.revisions = revisions;
    this.limits = limits;
  }

  @Override
  public Optional<ObjectNode> get(ObjectId given) {
    ObjectId id = placed(given);
    return Optional.ofNullable(all().get(id)).or(() -> inherited(id));
  }

  private Optional<ObjectNode> inherited(ObjectId id) {
    return new OwnerInventory(target.run())
        .entries().stream()
            .filter(entry -> placed(entry.id()).equals(id))
            .findFirst()
            .flatMap(entry -> new ClusterReader(target.kube()).get(entry.id()));
  }

  private Map<ObjectId, ObjectNode> all() {
    if (parsed == null) {
      Map<ObjectId, ObjectNode> objects = new HashMap<>();
      for (Release release : revisions) {
        Stream.concat(
                release.hooks().stream()
                    .flatMap(
                        hook -> Documents.objectsOf(hook.manifest(), hook.path(), limits).stream()),
                release.objects(limits).stream())
            .forEach(object -> objects.put(placed(object.id()), object.body()));
      }
      parsed = objects;
    }
    return parsed;
  }

  private ObjectId placed(ObjectId id) {
    return id.namespace().isEmpty() ? id.inNamespace(namespace) : id;
  }
}
