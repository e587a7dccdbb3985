package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.diagnosis.Causes;
import dev.weir.services.cluster.Parallel;
import dev.weir.values.manifest.LabelSelector;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What controllers have made of some workloads, by owner references: ReplicaSets, Jobs and pods,
 * and the workloads of an operator's custom resources. It costs a few lists for each namespace,
 * however many workloads there are.
 */
final class Dependents {
  private static final int MOST_NAMESPACES = 30;
  private static final String POD = "Pod.";

  private final Map<String, List<JsonNode>> byOwnerUid = new HashMap<>();

  /** Takes the objects that matter most first. */
  Dependents(List<JsonNode> objects, LiveFacts facts, Kinds kinds, Consumer<String> notes) {
    Map<String, List<JsonNode>> byNamespace =
        objects.stream()
            .filter(object -> !kindsBelow(object).isEmpty())
            .collect(
                Collectors.groupingBy(
                    object -> ObjectId.of(object).namespace(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    if (byNamespace.size() > MOST_NAMESPACES) {
      notes.accept(
          "Pods are shown in %d of %d namespaces. The page of a workload always has its own."
              .formatted(MOST_NAMESPACES, byNamespace.size()));
    }
    Parallel.map(
            byNamespace.values().stream().limit(MOST_NAMESPACES).toList(),
            workloads -> listBelow(workloads, facts, kinds))
        .orThrow()
        .forEach(found -> found.forEach(this::add));
  }

  /** The ReplicaSets that a Deployment keeps for a rollback are left out. */
  List<JsonNode> of(JsonNode owner) {
    return byOwnerUid.getOrDefault(KubeJson.uidOf(owner), List.of()).stream()
        .filter(child ->
            !ObjectId.of(child).is("apps", "ReplicaSet")
                || child.at("/spec/replicas").asInt() > 0
                || byOwnerUid.containsKey(KubeJson.uidOf(child)))
        .toList();
  }

  private void add(JsonNode child) {
    for (JsonNode reference : child.at("/metadata/ownerReferences")) {
      byOwnerUid.computeIfAbsent(reference.path("uid").asText(), _ -> new ArrayList<>()).add(child);
    }
  }

  private static List<JsonNode> listBelow(List<JsonNode> workloads, LiveFacts facts, Kinds kinds) {
    String namespace = ObjectId.of(workloads.getFirst()).namespace();
    String selector = sharedLabels(workloads).toString();
    return workloads.stream()
        .flatMap(workload -> kindsBelow(workload).stream())
        .distinct()
        .flatMap(kind -> kinds.exactly(kind).stream())
        .flatMap(type -> facts.list(type, namespace, selector).orElse(List.of()).stream())
        .toList();
  }

  /** The labels that all pods of these workloads have, which narrow a list. */
  private static LabelSelector sharedLabels(List<JsonNode> workloads) {
    Map<String, String> shared = new HashMap<>(labelsOf(workloads.getFirst()));
    workloads.forEach(workload -> shared.entrySet().retainAll(labelsOf(workload).entrySet()));
    return LabelSelector.ofLabels(shared);
  }

  private static Map<String, String> labelsOf(JsonNode workload) {
    return ObjectId.of(workload).isBuiltIn()
        ? KubeJson.textsOf(workload.at("/spec/selector/matchLabels"))
        : Map.of();
  }

  private static List<String> kindsBelow(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    return switch (id.kind() + "." + id.group()) {
      case "Deployment.apps" -> List.of("ReplicaSet.apps", POD);
      case "CronJob.batch" -> List.of("Job.batch", POD);
      case "ReplicaSet.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch" -> List.of(POD);
      default ->
          !id.isBuiltIn() && Causes.covers(id) && !FluxObject.isOne(object)
              ? Stream.concat(Snapshot.WORKLOADS.stream(), Stream.of("ReplicaSet.apps", POD))
                  .toList()
              : List.of();
    };
  }
}
