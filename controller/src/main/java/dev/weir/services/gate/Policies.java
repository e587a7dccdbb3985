package dev.weir.services.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.policy.DeployPolicy;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.gate.Policy;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Store;
import dev.weir.services.runtime.Waker;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The cluster's DeployPolicies. A change of one starts a run of the owners that it concerns. */
final class Policies {
  private static final ResourceType TYPE = ResourceType.of(DeployPolicy.KIND);

  private record Follower(Predicate<Policy> isSelected, Waker waker) {}

  private record Parsed(String uid, long generation, Policy policy) {}

  private final Controllers controllers;
  private final String weirNamespace;
  private final Store<DeployPolicy> store;
  private final Map<Key, Parsed> parsed = new ConcurrentHashMap<>();
  private final Map<ObjectId, Follower> followers = new ConcurrentHashMap<>();

  Policies(Controllers controllers, String weirNamespace) {
    this.controllers = controllers;
    this.weirNamespace = weirNamespace;
    this.store = controllers.store(DeployPolicy.KIND);
    store.onRawChange(this::changed);
  }

  private void changed(Key key, Optional<ObjectNode> json) {
    Parsed before = parsed.get(key);
    Parsed after =
        json.map(found ->
                new Parsed(
                    KubeJson.uidOf(found),
                    found.at("/metadata/generation").asLong(),
                    Policy.of(found, weirNamespace)))
            .orElse(null);
    if (before != null
        && after != null
        && before.uid.equals(after.uid)
        && before.generation == after.generation) {
      return;
    }
    parsed.compute(key, (_, _) -> after);
    for (Follower follower : followers.values()) {
      if (Stream.of(before, after)
          .anyMatch(each -> each != null && follower.isSelected.test(each.policy))) {
        follower.waker.wake();
      }
    }
  }

  /** Asks for a run when a policy changes that passes the test, before or after. */
  void follow(ReconcileContext run, ObjectId owner, Predicate<Policy> isSelected) {
    Follower follower = new Follower(isSelected, run.waker());
    followers.put(owner, follower);
    run.beforeNextRun(() -> followers.remove(owner, follower));
  }

  /**
   * From the cache, unless its watch has a gap.
   *
   * @param isExpected whether there were policies, so that the lack of their kind is in doubt
   */
  List<Policy> list(boolean isExpected) {
    store.awaitFirstList();
    return (store.isListed() ? !store.isCurrent() : isExpected)
        ? fromServer()
        : sorted(parsed.values().stream().map(Parsed::policy));
  }

  private List<Policy> fromServer() {
    KubeClient kube = controllers.kube();
    try {
      return sorted(
          kube.list(Query.all(TYPE, controllers.settings().watchNamespace())).stream()
              .map(json -> Policy.of(json, weirNamespace)));
    } catch (KubeException refusal) {
      // A server that is starting denies kinds that it has.
      if (refusal.isNotFound()
          && kube.get(ResourceType.CRD.ref("", TYPE.plural() + "." + TYPE.group())).isEmpty()) {
        return List.of();
      }
      throw refusal;
    }
  }

  private static List<Policy> sorted(Stream<Policy> policies) {
    return policies.sorted(Comparator.comparing(policy -> policy.key().toString())).toList();
  }
}
