package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.ObjectId;

/**
 * A HorizontalPodAutoscaler, or KEDA's ScaledObject.
 *
 * @param group of the target; empty if the autoscaler does not say
 * @param scalesFromZero a HorizontalPodAutoscaler rests while its target has no replicas
 */
public record Autoscaler(
    ObjectId id, String group, String kind, String name, boolean scalesFromZero) {

  public static boolean isOne(ObjectId id) {
    return id.is("autoscaling", "HorizontalPodAutoscaler") || id.is("keda.sh", "ScaledObject");
  }

  public static Autoscaler of(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    JsonNode target = object.at("/spec/scaleTargetRef");
    return new Autoscaler(
        id,
        ObjectId.groupOf(target.path("apiVersion").asText("")),
        target.path("kind").asText("Deployment"),
        target.path("name").asText(),
        id.group().equals("keda.sh") || object.at("/spec/minReplicas").asInt(1) == 0);
  }

  public boolean targets(ObjectId workload) {
    return workload.namespace().equals(id.namespace())
        && workload.name().equals(name)
        && workload.kind().equals(kind)
        && (group.isEmpty() || group.equals(workload.group()));
  }
}
