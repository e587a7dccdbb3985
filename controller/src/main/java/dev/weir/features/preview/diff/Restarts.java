package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.diff.FieldChange;
import dev.weir.engines.plan.MassRemovalRule;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells whether a change of a workload replaces its pods. */
final class Restarts {
  private static final String TEMPLATE = "spec.template";
  private static final Set<String> WORKLOADS =
      Set.of("apps/Deployment", "apps/StatefulSet", "apps/DaemonSet", "argoproj.io/Rollout");
  private static final Pattern PART =
      Pattern.compile("spec\\.template\\.\\w+\\.(?:\\w*[cC]ontainers\\[[^]]*]\\.)?(\\w+)");
  private static final Pattern REFERENCE =
      Pattern.compile(".*\\.(?:(configMap\\w*\\.name)|secret\\w*\\.name|secretName)");

  private Restarts() {}

  static boolean hasPods(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    return WORKLOADS.contains(id.group() + "/" + id.kind())
        && object.at("/spec/replicas").asInt(1) > 0;
  }

  /** What has changed in the pod template, such as {@code image}; nothing if the pods stay. */
  static List<String> causesOf(List<FieldChange> fields, JsonNode workload) {
    if (!hasPods(workload)
        || workload.at("/spec/paused").asBoolean()
        || workload.at("/spec/updateStrategy/type").asText().equals("OnDelete")) {
      return List.of();
    }
    return fields.stream()
        .filter(field -> field.overlaps(TEMPLATE))
        .map(Restarts::causeOf)
        .distinct()
        .toList();
  }

  private static String causeOf(FieldChange field) {
    Matcher reference = REFERENCE.matcher(field.path());
    Matcher part = PART.matcher(field.path());
    String changed = part.lookingAt() ? part.group(1) : "template";
    if (!reference.matches()) {
      return changed;
    }
    String kind = reference.group(1) == null ? "Secret" : "ConfigMap";
    return MassRemovalRule.stemOf(new ObjectId("", kind, "", field.after().asText()))
        .map(stem -> kind + "/" + stem.name())
        .orElse(changed);
  }
}
