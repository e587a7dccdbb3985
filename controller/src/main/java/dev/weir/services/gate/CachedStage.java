package dev.weir.services.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Resource;
import dev.weir.engines.gate.Stage;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The local cluster from the caches. A change of any object that it has read starts a run. */
final class CachedStage implements Stage {
  private final ReconcileContext run;
  private final Controllers controllers;
  private final ClusterStage live;
  private final Set<ObjectId> observed = new HashSet<>();

  CachedStage(ReconcileContext run, Controllers controllers, ClusterStage live) {
    this.run = run;
    this.controllers = controllers;
    this.live = live;
  }

  /** Whether a change of the object starts a run. */
  boolean observes(ObjectId id) {
    return observed.contains(id);
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public boolean isCached() {
    return true;
  }

  /**
   * The instances of another shard's Stack are in no cache, and are left to the look at the server.
   */
  @Override
  public boolean mayBeInstance(ObjectId id) {
    return controllers.instanceKindOf(id.group(), id.kind()).isPresent();
  }

  @Override
  public Optional<JsonNode> get(ObjectId id) {
    Optional<ApiKind<?>> kind =
        ClusterStage.kindOf(id).or(() -> controllers.instanceKindOf(id.group(), id.kind()));
    return kind.isPresent() ? observe(kind.get(), id) : live.get(id);
  }

  private <R extends Resource> Optional<JsonNode> observe(ApiKind<R> kind, ObjectId id) {
    Key key = new Key(kind.namespaced() ? id.namespace() : "", id.name());
    boolean isSelf = kind.equals(run.kind()) && key.equals(run.key());
    if (!isSelf && observed.add(id)) {
      run.observe(kind, key, object -> object.metadata().resourceVersion());
    }
    return run.store(kind).json(key).map(json -> json);
  }

  @Override
  public boolean hasDeployedValues(JsonNode release) {
    return live.hasDeployedValues(release);
  }

  @Override
  public List<JsonNode> podsOf(JsonNode workload) {
    return live.podsOf(workload);
  }

  @Override
  public Set<String> repositoriesOf(JsonNode source) {
    return live.repositoriesOf(source);
  }

  @Override
  public Optional<Stage> targetOf(JsonNode owner) {
    return Optional.empty();
  }
}
