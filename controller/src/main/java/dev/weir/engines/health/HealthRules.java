package dev.weir.engines.health;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.CustomHealthCheck;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The kstatus rules, and the {@code healthCheckExprs} that replace them for some kinds. */
public final class HealthRules {
  public static final HealthRules BUILT_IN = new HealthRules(Map.of());

  /** By {@code group/Kind}, or by {@code group/} for a rule that covers a whole group. */
  private final Map<String, CustomRule> custom;

  private HealthRules(Map<String, CustomRule> custom) {
    this.custom = custom;
  }

  /**
   * The built-in rules with these in front.
   *
   * @throws WeirException if an expression does not parse, or two entries cover the same kind
   */
  public static HealthRules of(List<CustomHealthCheck> checks, Limits limits) {
    Map<String, CustomRule> custom = new HashMap<>();
    for (int index = 0; index < checks.size(); index++) {
      CustomHealthCheck check = checks.get(index);
      String kind =
          ObjectId.groupOf(check.apiVersion()) + "/" + requireNonNullElse(check.kind(), "");
      try {
        if (custom.put(kind, CustomRule.of(check, limits)) != null) {
          throw new WeirException(
              "duplicate entry for " + kind + "; keep one for each group and kind");
        }
      } catch (WeirException e) {
        throw new WeirException("spec.healthCheckExprs[" + index + "]: " + e.getMessage(), e);
      }
    }
    return new HealthRules(custom);
  }

  /** Judges a whole object, which must have its {@code apiVersion} and {@code kind}. */
  public Health assess(JsonNode object, Instant now) {
    Observed live = new Observed(object);
    ObjectId id = ObjectId.of(object);
    String kind = id.group() + "/" + id.kind();
    CustomRule rule = custom.getOrDefault(kind, custom.get(id.group() + "/"));
    if (rule == null && kind.equals("batch/Job")) {
      return Workloads.job(live);
    }
    if (rule == null && live.has("/metadata/deletionTimestamp")) {
      return new Health(Health.Status.TERMINATING, "being deleted", null);
    }
    JsonNode generation = object.at("/metadata/generation");
    JsonNode observed = object.at("/status/observedGeneration");
    if (generation.isNumber() && observed.isNumber() && generation.asLong() != observed.asLong()) {
      return Health.inProgress("generation " + generation + " is not yet observed");
    }
    return rule == null ? builtIn(kind, live, now) : rule.assess(object);
  }

  /** Judges an object that does not exist, by its manifest; a missing node if there is none. */
  public static Health ofMissing(JsonNode manifest) {
    boolean removesItself =
        ObjectId.of(manifest).is("batch", "Job")
            && manifest.at("/spec/ttlSecondsAfterFinished").isNumber();
    return removesItself
        ? Health.current("finished and removed after its time to live")
        : new Health(Health.Status.NOT_FOUND, "not found", null);
  }

  private static Health builtIn(String kind, Observed live, Instant now) {
    if (live.condition("Reconciling").isTrue()) {
      // Reconciling says only that it is tried again. Ready says what went wrong.
      Observed.Condition ready = live.condition("Ready");
      boolean tells = !ready.isTrue() && !ready.message().isEmpty();
      return Health.inProgress((tells ? ready : live.condition("Reconciling")).explanation());
    }
    if (live.condition("Stalled").isTrue()) {
      return Health.failed(live.condition("Stalled").explanation());
    }
    return switch (kind) {
      case "apps/Deployment" -> Workloads.deployment(live);
      case "apps/StatefulSet" -> Workloads.statefulSet(live);
      case "apps/DaemonSet" -> Workloads.daemonSet(live);
      case "apps/ReplicaSet" -> Workloads.replicaSet(live);
      case "/Pod" -> Workloads.pod(live, now);
      case "/PersistentVolumeClaim" ->
          live.text("/status/phase").equals("Bound")
              ? Health.current("bound")
              : Health.inProgress("not bound");
      case "/Service" -> service(live);
      case "apiextensions.k8s.io/CustomResourceDefinition" -> definition(live);
      case "/ConfigMap", "/Secret", "batch/CronJob", "policy/PodDisruptionBudget" ->
          Health.current("exists");
      default -> byReadyCondition(live);
    };
  }

  private static Health service(Observed live) {
    boolean waiting =
        live.text("/spec/type").equals("LoadBalancer") && live.text("/spec/clusterIP").isEmpty();
    return waiting ? Health.inProgress("has no cluster IP") : Health.current("exists");
  }

  private static Health definition(Observed live) {
    Observed.Condition names = live.condition("NamesAccepted");
    Observed.Condition established = live.condition("Established");
    if (names.isFalse()) {
      return Health.failed(names.explanation());
    }
    if (established.isFalse() && !established.reason().equals("Installing")) {
      return Health.failed(established.explanation());
    }
    return established.isTrue()
        ? Health.current("established")
        : Health.inProgress("not established");
  }

  private static Health byReadyCondition(Observed live) {
    Observed.Condition ready = live.condition("Ready");
    if (ready.isFalse() || ready.status().equals("Unknown")) {
      return Health.inProgress(ready.explanation());
    }
    return Health.current(ready.isTrue() ? "ready" : "exists");
  }
}
