package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.diagnosis.Diagnosis;
import dev.weir.engines.diagnosis.Patience;
import dev.weir.engines.health.HealthRules;
import dev.weir.values.manifest.LabelSelector;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Why no pod answers behind a Service or an Ingress, which are healthy by their status. */
record Traffic(LiveFacts facts, Inspector inspector, Kinds kinds) {

  Optional<Diagnosis> diagnose(JsonNode object) {
    ObjectId id = ObjectId.of(object);
    if (id.is("networking.k8s.io", "Ingress")) {
      return object.path("spec").findValues("service").stream()
          .map(
              backend -> new ObjectId("", "Service", id.namespace(), backend.path("name").asText()))
          .distinct()
          .flatMap(service -> backend(service).stream())
          .findFirst();
    }
    return id.is("", "Service") ? service(object) : Optional.empty();
  }

  private Optional<Diagnosis> backend(ObjectId service) {
    Optional<Diagnosis> found =
        inspector.cache().lacks(service)
            ? Optional.of(
                leaf(
                    "its backend " + service + " does not exist",
                    "Create the Service, or correct its name in the Ingress."))
            : inspector.cache().get(service).flatMap(this::service);
    return found.map(each -> through(service, each));
  }

  private Optional<Diagnosis> service(JsonNode service) {
    String selector =
        LabelSelector.ofLabels(KubeJson.textsOf(service.at("/spec/selector"))).toString();
    if (selector.isEmpty()) {
      return Optional.empty();
    }
    return kinds
        .exactly("Pod.")
        .flatMap(type -> facts.list(type, ObjectId.of(service).namespace(), selector))
        .flatMap(pods ->
            pods.isEmpty()
                ? Optional.of(
                    leaf(
                        "no pod has the labels " + selector,
                        "Compare the Service's selector with the workload's pod labels, and see that the workload has replicas."))
                : unready(pods));
  }

  private Optional<Diagnosis> unready(List<JsonNode> pods) {
    boolean isServed =
        pods.stream()
            .anyMatch(pod ->
                pod.at("/status/phase").asText().equals("Running")
                    && HealthRules.BUILT_IN.assess(pod, inspector.now()).isCurrent());
    return pods.stream()
        .filter(_ -> !isServed)
        .limit(3)
        .flatMap(pod ->
            inspector
                .lookUp(pod, Patience.NONE)
                .map(found -> through(ObjectId.of(pod), found))
                .stream())
        .findFirst();
  }

  private static Diagnosis leaf(String message, String advice) {
    return new Diagnosis(List.of(), message, advice, Optional.empty());
  }

  private static Diagnosis through(ObjectId step, Diagnosis found) {
    return new Diagnosis(
        Stream.concat(Stream.of(step), found.path().stream()).toList(),
        found.message(),
        found.advice(),
        found.log());
  }
}
