package dev.weir.features.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.CommonMetadata;
import dev.weir.api.meta.Condition;
import dev.weir.api.meta.ObjectReference;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.api.source.ExternalArtifactStatus;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.generator.Generator;
import dev.weir.services.deploy.Deleter;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.services.source.GeneratedSources;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** The ExternalArtifact objects of one generator. Those of others are never changed or deleted. */
record ExternalArtifacts(ArtifactGenerator generator, KubeClient kube, ReconcileContext run) {
  static final String MANAGER = "source-watcher";

  /** The bodies last applied, by name: only they tell of a label that is no longer wanted. */
  private record Applied(Map<String, JsonNode> bodies) {}

  /** Makes the object of an output this generator's, and gives it. */
  JsonNode claim(Generator.Output output) {
    Key key = run.key().resolve(null, output.name());
    run.observe(ExternalArtifact.KIND, key, whole -> whole);
    Optional<ObjectNode> cached = run.store(ExternalArtifact.KIND).json(key);
    ObjectNode body = bodyOf(output);
    JsonNode live =
        cached
            .filter(found -> holds(found, body) && body.equals(applied().get(output.name())))
            .orElseGet(() ->
                kube.claim(refOf(output.name()), body, MANAGER, cached, this::requireTakeable));
    applied().put(output.name(), body);
    return live;
  }

  /** The object of this name, if it is this generator's. */
  Optional<ObjectNode> find(String name) {
    return run.store(ExternalArtifact.KIND)
        .json(run.key().resolve(null, name))
        .filter(found -> isOurs(ApiJson.decode(found, ExternalArtifact.class)));
  }

  /** It must be ours, or left behind by a generator that is gone. */
  private void requireTakeable(ObjectNode found) {
    ExternalArtifact live = ApiJson.decode(found, ExternalArtifact.class);
    ObjectReference owner = live.spec().sourceRef();
    if (!isOurs(live) && (owner == null || !isAbandoned(live, owner))) {
      throw new WeirException(
          "ExternalArtifact '%s' belongs to %s: choose another name, or delete it"
              .formatted(
                  live.metadata().name(),
                  owner == null ? "another controller" : owner.kind() + "/" + owner.name()));
    }
  }

  private boolean isAbandoned(ExternalArtifact live, ObjectReference owner) {
    return owner.kind().equals(ArtifactGenerator.KIND.kind())
        && !GeneratedSources.isGenerated(run, live)
        && run.store(ArtifactGenerator.KIND)
            .read(run.key().resolve(null, owner.name()))
            .filter(found ->
                found.metadata().uid().equals(live.metadata().labels().get(GeneratedSources.LABEL)))
            .isEmpty();
  }

  /** Sets the status of an object of this generator, unless it has another owner by now. */
  void announce(JsonNode live, Artifact artifact) {
    Condition ready =
        new Condition(
            Status.READY,
            "True",
            "Succeeded",
            "Artifact is ready",
            live.at("/metadata/generation").asLong(),
            artifact.lastUpdateTime());
    JsonNode status =
        KubeJson.read(
            KubeJson.write(ApiJson.encode(new ExternalArtifactStatus(artifact, List.of(ready)))));
    if (!status.equals(live.path("status"))) {
      ArrayNode patch = KubeJson.array();
      patch
          .addObject()
          .put("op", "test")
          .put("path", "/spec/sourceRef")
          .set("value", live.at("/spec/sourceRef"));
      patch.addObject().put("op", "add").put("path", "/status").set("value", status);
      kube.patch(
          refOf(live.at("/metadata/name").asText()),
          KubeClient.Patch.JSON,
          patch,
          MANAGER,
          "status");
    }
  }

  /** Gives the artifact up first, since another generator may take the name at once. */
  void delete(String name, Runnable giveUp) {
    applied().remove(name);
    Optional<ObjectNode> live = kube.get(refOf(name));
    Predicate<JsonNode> isOurs = found -> isOurs(ApiJson.decode(found, ExternalArtifact.class));
    if (live.stream().allMatch(isOurs)) {
      giveUp.run();
      live.ifPresent(_ -> Deleter.deleteRecord(kube, refOf(name), live, isOurs));
    }
  }

  private boolean isOurs(ExternalArtifact live) {
    return reference().equals(live.spec().sourceRef())
        || generator.metadata().uid().equals(live.metadata().labels().get(GeneratedSources.LABEL));
  }

  private ObjectNode bodyOf(Generator.Output output) {
    CommonMetadata common =
        Objects.requireNonNullElse(
            generator.spec().commonMetadata(), new CommonMetadata(Map.of(), Map.of()));
    ObjectNode body = KubeJson.object();
    body.put("apiVersion", ExternalArtifact.KIND.apiVersion())
        .put("kind", ExternalArtifact.KIND.kind());
    ObjectNode metadata =
        body.putObject("metadata")
            .put("name", output.name())
            .put("namespace", run.key().namespace());
    common
        .annotations()
        .forEach((key, value) -> metadata.withObjectProperty("annotations").put(key, value));
    ObjectNode labels = metadata.putObject("labels");
    common.labels().forEach(labels::put);
    output.labels().forEach(labels::put);
    labels.put("app.kubernetes.io/managed-by", MANAGER);
    labels.put(GeneratedSources.LABEL, generator.metadata().uid());
    body.putObject("spec").set("sourceRef", ApiJson.encode(reference()));
    return body;
  }

  private static boolean holds(JsonNode live, JsonNode wanted) {
    return wanted.isObject()
        ? wanted
            .propertyStream()
            .allMatch(field -> holds(live.path(field.getKey()), field.getValue()))
        : wanted.equals(live);
  }

  private ObjectReference reference() {
    return new ObjectReference(
        ArtifactGenerator.KIND.apiVersion(),
        ArtifactGenerator.KIND.kind(),
        run.key().name(),
        run.key().namespace());
  }

  private Map<String, JsonNode> applied() {
    return run.memory(Applied.class, () -> new Applied(new HashMap<>())).bodies();
  }

  private ObjectRef refOf(String name) {
    return ResourceType.of(ExternalArtifact.KIND).ref(run.key().namespace(), name);
  }
}
