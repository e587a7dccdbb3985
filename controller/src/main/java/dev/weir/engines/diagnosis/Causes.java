package dev.weir.engines.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.diagnosis.Evidence.Kind;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.health.Observed;
import dev.weir.values.manifest.LabelSelector;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows an object down to the pod or the claim that keeps it from being healthy. */
public final class Causes {
  private static final String REVISION = "/metadata/annotations/deployment.kubernetes.io~1revision";

  private static final Pattern NEW_REPLICA_SET = Pattern.compile("(?i)replica ?set \"([^\"]+)\"");

  /** No more pods are listed once this many are found not to be ready. */
  private static final int MOST_SUSPECTS = 20;

  /** Of how many pods, or workloads of a custom resource, the Events and claims are read. */
  private static final int MOST_EXAMINED = 3;

  private final Evidence evidence;
  private final Instant now;
  private final Patience patience;

  public Causes(Evidence evidence, Instant now, Patience patience) {
    this.patience = patience;
    this.evidence = evidence;
    this.now = now;
  }

  /** Whether objects of this kind can have a cause below them. Flux's own kinds state theirs. */
  public static boolean covers(ObjectId id) {
    return switch (id.group()) {
      case "" -> List.of("Pod", "PersistentVolumeClaim").contains(id.kind());
      case "apps", "batch" -> true;
      default ->
          !id.isBuiltIn()
              && !id.namespace().isEmpty()
              && !id.group().endsWith(".fluxcd.io")
              && !id.group().equals("weir.dev");
    };
  }

  /** Empty if nothing is wrong, or nothing yet that Kubernetes has reported. */
  public Optional<Diagnosis> of(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    Observed live = new Observed(object);
    // Until its controller has seen a new spec, the pods that it calls new are the old ones.
    boolean isUnseen =
        id.group().equals("apps")
            && live.count("observedGeneration") < object.at("/metadata/generation").asLong();
    if (!covers(id) || isUnseen) {
      return Optional.empty();
    }
    return switch (id.group() + "/" + id.kind()) {
      case "/Pod" -> new PodCauses(evidence, live, now, patience).find();
      case "/PersistentVolumeClaim" -> new ClaimCauses(evidence, live, now, patience).any();
      case "apps/Deployment" -> deployment(live);
      case "apps/ReplicaSet" -> amongPods(live, selectorOf(live)).or(() -> replicaFailure(live));
      case "apps/StatefulSet" -> statefulSet(live);
      case "apps/DaemonSet" -> daemonSet(live);
      case "batch/Job" -> job(live);
      case "batch/CronJob" -> cronJob(live);
      default -> id.isBuiltIn() ? Optional.empty() : customResource(live);
    };
  }

  /** Whoever may not list ReplicaSets still finds the new one's name in a condition. */
  private Optional<Diagnosis> deployment(Observed live) {
    LabelSelector selector = selectorOf(live);
    return childrenOf(live, Kind.REPLICA_SET, selector)
        .filter(set -> set.text(REVISION).equals(live.text(REVISION)))
        .map(set -> set.text("/metadata/name"))
        .findFirst()
        .or(() -> Wording.find(NEW_REPLICA_SET, live.condition("Progressing").message()))
        .flatMap(name -> {
          String hash = name.substring(name.lastIndexOf('-') + 1);
          ObjectId set = new ObjectId("apps", "ReplicaSet", live.text("/metadata/namespace"), name);
          return amongPods(live, selector.and("pod-template-hash", hash), hasParent("name", name))
              .or(() -> replicaFailure(live))
              .map(found -> found.through(set));
        })
        .or(() -> replicaFailure(live));
  }

  private Optional<Diagnosis> statefulSet(Observed live) {
    String label = "controller-revision-hash";
    String revision = live.text("/status/updateRevision");
    return amongPods(live, selectorOf(live).and(label, revision))
        .or(() -> refusal(live, live.count("replicas") < live.wantedReplicas()))
        .or(() ->
            live.count("updatedReplicas") >= live.count("replicas")
                ? Optional.empty()
                : amongPods(live, selectorOf(live)).map(Causes::ofOldPod));
  }

  private static Diagnosis ofOldPod(Diagnosis found) {
    return new Diagnosis(
        found.path(),
        "in a pod of an earlier revision, " + found.message(),
        "A StatefulSet may not replace a pod that is not ready. If the new revision mends this,"
            + " delete the pod. Otherwise: "
            + found.advice(),
        found.log());
  }

  private Optional<Diagnosis> daemonSet(Observed live) {
    String generation = live.text("/metadata/annotations/deprecated.daemonset.template.generation");
    return amongPods(live, selectorOf(live).and("pod-template-generation", generation))
        .or(() ->
            refusal(
                live, live.count("currentNumberScheduled") < live.count("desiredNumberScheduled")));
  }

  private Optional<Diagnosis> job(Observed live) {
    if (live.condition("Complete").isTrue()) {
      return Optional.empty();
    }
    Observed.Condition failed = live.condition("Failed");
    return amongPods(live, selectorOf(live))
        .or(() -> refusal(live, live.count("active") + live.count("failed") == 0))
        .or(() ->
            failed.isTrue()
                ? Optional.of(
                    Diagnosis.of(
                        failed.explanation(),
                        "No failed pod of it is left to read. With restartPolicy: Never, a Job"
                            + " keeps the pods that fail."))
                : Optional.empty());
  }

  private Optional<Diagnosis> cronJob(Observed live) {
    return childrenOf(live, Kind.JOB, LabelSelector.EVERYTHING)
        .max(Comparator.comparing(job -> job.time("/metadata/creationTimestamp")))
        .flatMap(job -> read(Kind.JOB, job))
        .flatMap(this::below);
  }

  /** An operator's workloads are found by their owner references, one level down. */
  private Optional<Diagnosis> customResource(Observed live) {
    return Stream.of(Kind.STATEFUL_SET, Kind.DEPLOYMENT, Kind.DAEMON_SET, Kind.JOB)
        .flatMap(kind ->
            childrenOf(live, kind, LabelSelector.EVERYTHING)
                .limit(MOST_EXAMINED)
                .flatMap(child -> read(kind, child).stream()))
        .filter(child -> !HealthRules.BUILT_IN.assess(child, now).isCurrent())
        .limit(MOST_EXAMINED)
        .flatMap(child -> below(child).stream())
        .findFirst()
        .or(() ->
            childrenOf(live, Kind.POD, LabelSelector.EVERYTHING)
                .findFirst()
                .flatMap(_ -> amongPods(live, LabelSelector.EVERYTHING)));
  }

  private Optional<Diagnosis> below(JsonNode child) {
    return of(child).map(found -> found.through(ObjectId.of(child)));
  }

  private Optional<Diagnosis> amongPods(Observed owner, LabelSelector selector) {
    return amongPods(owner, selector, isChildOf(owner));
  }

  /**
   * The cause of the pod that most plainly fails. Only a Job is blamed for pods that have ended:
   * other controllers leave evicted pods lying about for days.
   */
  private Optional<Diagnosis> amongPods(
      Observed owner, LabelSelector selector, Predicate<JsonNode> isOwn) {
    boolean isJob = ObjectId.of(owner.json()).is("batch", "Job");
    Comparator<PodCauses> byAge =
        Comparator.comparing(causes -> causes.pod().time("/metadata/creationTimestamp"));
    return evidence
        .list(Kind.POD, owner.text("/metadata/namespace"), selector)
        .filter(isOwn)
        .map(pod -> new PodCauses(evidence, new Observed(pod), now, patience))
        .filter(causes -> causes.isSuspect() && (isJob || !causes.hasFailed()))
        .limit(MOST_SUSPECTS)
        .sorted(
            Comparator.comparing((PodCauses causes) -> !causes.showsFailure())
                .thenComparing(isJob ? byAge.reversed() : byAge))
        .limit(MOST_EXAMINED)
        .flatMap(causes ->
            causes.find().map(found -> found.through(ObjectId.of(causes.pod().json()))).stream())
        .findFirst();
  }

  private static Optional<Diagnosis> replicaFailure(Observed live) {
    Observed.Condition failure = live.condition("ReplicaFailure");
    return failure.isTrue() && failure.reason().equals("FailedCreate")
        ? Optional.of(refused(failure.explanation()))
        : Optional.empty();
  }

  /** An Event outlives its cause, so it counts only while pods are missing and none came since. */
  private Optional<Diagnosis> refusal(Observed live, boolean lacksPods) {
    if (!lacksPods) {
      return Optional.empty();
    }
    Events events = new Events(evidence, live.json());
    return events
        .latest("FailedCreate")
        .filter(refusal ->
            events.all("SuccessfulCreate").noneMatch(made -> made.last().isAfter(refusal.last())))
        .map(refusal -> refused(refusal.message()));
  }

  private static Diagnosis refused(String message) {
    return Diagnosis.of(
        Diagnosis.REFUSED + Wording.ofRefusal(message),
        message.contains("quota")
            ? "Change the pods' resources or number, or raise the quota. `kubectl describe quota`"
                + " shows what is used."
            : "Change the pod template so that the API server admits it, or create what it misses.");
  }

  private Stream<Observed> childrenOf(Observed owner, Kind kind, LabelSelector selector) {
    return evidence
        .listMetadata(kind, owner.text("/metadata/namespace"), selector)
        .filter(isChildOf(owner))
        .map(Observed::new);
  }

  private Optional<JsonNode> read(Kind kind, Observed listed) {
    return evidence.get(kind, listed.text("/metadata/namespace"), listed.text("/metadata/name"));
  }

  private static Predicate<JsonNode> isChildOf(Observed owner) {
    return hasParent("uid", owner.text("/metadata/uid"));
  }

  private static Predicate<JsonNode> hasParent(String field, String value) {
    return child -> child.at("/metadata/ownerReferences").findValuesAsText(field).contains(value);
  }

  /** It only narrows a list, so {@code matchExpressions} can be left out. */
  private static LabelSelector selectorOf(Observed workload) {
    LabelSelector selector = LabelSelector.EVERYTHING;
    for (var label : workload.json().at("/spec/selector/matchLabels").properties()) {
      selector = selector.and(label.getKey(), label.getValue().asText());
    }
    return selector;
  }
}
