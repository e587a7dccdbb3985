package dev.weir.services.takeover;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Writes the chart's first GitRepository and Kustomization. Pointing a Kustomization that is there
 * at another path would prune what it has applied, so only the chart's own are ever changed.
 */
public final class FirstSync {
  private static final String MANAGER = "weir-chart";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private record Step(ObjectRef ref, ObjectNode body, Optional<Owner> holder) {}

  private final KubeClient kube;

  public FirstSync(KubeClient kube) {
    this.kube = kube;
  }

  /** Checks all before it writes any, and gives a line for each. */
  public List<String> write(List<ObjectNode> objects) {
    List<Step> steps = objects.stream().map(this::plan).toList();
    return steps.stream().map(this::take).toList();
  }

  private Step plan(ObjectNode body) {
    ObjectRef ref = awaitKind(body);
    Optional<ObjectNode> live = kube.get(ref);
    Optional<Owner> holder = live.flatMap(OwnerKind.KUSTOMIZATION::holderOf);
    if (holder.isEmpty() && live.filter(found -> !isOurs(found)).isPresent()) {
      throw new WeirException(
          ref + " was not made by this chart; empty sync.url, or choose another sync.name");
    }
    return new Step(ref, body, holder);
  }

  private String take(Step step) {
    if (step.holder().isPresent()) {
      return step.ref() + " is left to " + step.holder().get() + ", which has it from Git";
    }
    kube.apply(step.ref(), step.body(), MANAGER);
    return step.ref() + " applied";
  }

  private static boolean isOurs(ObjectNode live) {
    return live.at("/metadata/managedFields").findValuesAsText("manager").contains(MANAGER);
  }

  /** The CRDs may be only a moment old. */
  private ObjectRef awaitKind(ObjectNode body) {
    ObjectId id = ObjectId.of(body);
    String apiVersion = body.path("apiVersion").asText();
    Instant deadline = Instant.now().plus(PATIENCE);
    while (kube.discovery().find(apiVersion, id.kind()).isEmpty()
        && Instant.now().isBefore(deadline)) {
      LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
    }
    return kube.discovery().require(apiVersion, id.kind()).ref(id.namespace(), id.name());
  }
}
