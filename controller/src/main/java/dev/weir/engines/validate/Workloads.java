package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.validate.Problem.Kind;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The mistakes in a workload that lie between two of its fields. */
final class Workloads {
  private static final Set<String> SELECTING =
      Set.of("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet");
  static final String POD_LABELS = "/spec/template/metadata/labels";

  private Workloads() {}

  static List<Problem> problemsOf(JsonNode object, Unknowns unknowns) {
    ObjectId id = ObjectId.of(object);
    List<Problem> problems = new ArrayList<>();
    if (isSelecting(id)) {
      checkSelector(object, unknowns, problems);
    }
    // The server does not hold a StatefulSet's mounts against its volumes.
    if (id.is("apps", "Deployment") || id.is("apps", "DaemonSet") || id.is("batch", "Job")) {
      checkPod(object, List.of("spec", "template", "spec"), unknowns, problems);
    } else if (id.is("batch", "CronJob")) {
      checkPod(
          object, List.of("spec", "jobTemplate", "spec", "template", "spec"), unknowns, problems);
    }
    return problems;
  }

  static boolean isSelecting(ObjectId id) {
    return id.group().equals("apps") && SELECTING.contains(id.kind());
  }

  /** The keys of a selector whose values the labels do not have. */
  static List<String> missed(JsonNode selector, JsonNode labels) {
    return selector
        .propertyStream()
        .filter(label ->
            !labels.has(label.getKey())
                || !labels.path(label.getKey()).asText("").equals(label.getValue().asText("")))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static void checkSelector(JsonNode object, Unknowns unknowns, List<Problem> problems) {
    JsonNode selector = object.at("/spec/selector");
    JsonNode labels = object.at(POD_LABELS);
    if (unknowns.isWithin(selector) || unknowns.isWithin(labels)) {
      return;
    }
    List<List<String>> missed = new ArrayList<>();
    missed(selector.path("matchLabels"), labels)
        .forEach(key -> missed.add(List.of("spec", "selector", "matchLabels", key)));
    JsonNode expressions = selector.path("matchExpressions");
    for (int i = 0; i < expressions.size(); i++) {
      if (!holds(expressions.path(i), labels)) {
        missed.add(List.of("spec", "selector", "matchExpressions", Integer.toString(i)));
      }
    }
    for (List<String> path : missed) {
      problems.add(
          new Problem(
              Kind.INCOMPLETE,
              path,
              "does not match the labels of its own pods",
              "; make spec.template.metadata.labels agree with it"));
    }
  }

  private static boolean holds(JsonNode expression, JsonNode labels) {
    JsonNode label = labels.path(expression.path("key").asText());
    boolean listed = expression.path("values").valueStream().anyMatch(label::equals);
    return switch (expression.path("operator").asText()) {
      case "In" -> listed;
      case "NotIn" -> !listed;
      case "Exists" -> !label.isMissingNode();
      case "DoesNotExist" -> label.isMissingNode();
      default -> true;
    };
  }

  private static void checkPod(
      JsonNode object, List<String> at, Unknowns unknowns, List<Problem> problems) {
    JsonNode pod = object.at("/" + String.join("/", at));
    JsonNode policy = pod.path("restartPolicy");
    boolean isJob = ObjectId.of(object).group().equals("batch");
    boolean restarts = policy.asText("").isEmpty() || policy.asText().equals("Always");
    if (pod.isObject() && isJob == restarts && !unknowns.is(policy)) {
      problems.add(
          new Problem(
              Kind.INCOMPLETE,
              below(at, "restartPolicy"),
              isJob ? "must be OnFailure or Never in a Job" : "must be Always in this kind"));
    }
    if (unknowns.isWithin(pod.path("volumes"))) {
      return;
    }
    List<String> volumes =
        pod.path("volumes").valueStream().map(volume -> volume.path("name").asText()).toList();
    for (String list : List.of("initContainers", "containers")) {
      for (int i = 0; i < pod.path(list).size(); i++) {
        JsonNode mounts = pod.path(list).path(i).path("volumeMounts");
        for (int j = 0; j < mounts.size(); j++) {
          JsonNode name = mounts.path(j).path("name");
          if (name.isTextual() && !unknowns.is(name) && !volumes.contains(name.asText())) {
            problems.add(
                new Problem(
                    Kind.INCOMPLETE,
                    below(
                        at, list, Integer.toString(i), "volumeMounts", Integer.toString(j), "name"),
                    "names no volume of the pod",
                    "; add it to volumes, or correct the name"));
          }
        }
      }
    }
  }

  private static List<String> below(List<String> path, String... steps) {
    return Stream.concat(path.stream(), Stream.of(steps)).toList();
  }
}
