package dev.weir.engines.dependency;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.GitRepository;
import dev.weir.api.stack.Stack;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells what an object is made from, and whether it has caught up with that. Objects are read
 * leniently, since any version of Flux may have written them.
 *
 * @param find gives a source or a Stack
 */
public record SourceProgress(Function<ObjectId, Optional<JsonNode>> find) {
  private static final String REVISION = "/status/artifact/revision";

  /** Whether a dependency has a source of its dependant, and has yet to apply its revision. */
  public boolean isBehind(JsonNode dependency, JsonNode dependant) {
    Set<ObjectId> shared = originsOf(dependant).collect(Collectors.toSet());
    for (ObjectId id : sourcesOf(dependency)) {
      if (shared.contains(id) && lagsBehind(dependency, id)) {
        return true;
      }
      for (JsonNode link : linkAt(dependency, id).toList()) {
        List<ObjectId> common = sourcesOf(link).stream().filter(shared::contains).toList();
        if (!common.isEmpty()
            && (lagsBehind(dependency, id)
                || common.stream().anyMatch(origin -> lagsBehind(link, origin)))) {
          return true;
        }
      }
    }
    return false;
  }

  /** A chart repository has no revision of its own that two releases could share. */
  private Stream<ObjectId> originsOf(JsonNode owner) {
    return sourcesOf(owner).stream()
        .flatMap(id ->
            Stream.concat(
                Stream.of(id), linkAt(owner, id).flatMap(link -> sourcesOf(link).stream())))
        .filter(id -> !id.kind().equals("HelmRepository"));
  }

  /**
   * A HelmChart stands between a release and its source, and a Stack between an instance and its.
   */
  private Stream<JsonNode> linkAt(JsonNode owner, ObjectId id) {
    return isInstance(owner) || (is(owner, "HelmRelease") && id.kind().equals("HelmChart"))
        ? find.apply(id).stream()
        : Stream.empty();
  }

  /** Whether an object has yet to act on what the source with this id offers. */
  public boolean lagsBehind(JsonNode object, ObjectId id) {
    JsonNode source = find.apply(id).orElse(null);
    if (source == null) {
      return false;
    }
    if (isInstance(object)) {
      return !status(source, "lastAppliedRevision").equals(status(object, "lastAppliedRevision"));
    }
    if (is(object, "HelmChart")) {
      return !source.at(REVISION).asText().equals(status(object, "observedSourceArtifactRevision"));
    }
    if (is(object, "ArtifactGenerator")) {
      Map<String, JsonNode> artifacts = new HashMap<>();
      for (JsonNode reference : object.at("/spec/sources")) {
        find.apply(resolve(object, reference))
            .ifPresent(found ->
                artifacts.put(reference.path("alias").asText(), found.at("/status/artifact")));
      }
      return !digestOf(artifacts).equals(status(object, "observedSourcesDigest"));
    }
    return lags(object, source);
  }

  /** An ArtifactGenerator's {@code observedSourcesDigest}, from its sources' artifacts by alias. */
  public static String digestOf(Map<String, JsonNode> artifacts) {
    return "sha256:"
        + Digests.sha256(
            artifacts.entrySet().stream()
                .map(input ->
                    "%s=[digest=%s,revision=%s,url=%s]"
                        .formatted(
                            input.getKey(),
                            input.getValue().path("digest").asText(),
                            input.getValue().path("revision").asText(),
                            input.getValue().path("url").asText()))
                .sorted()
                .collect(Collectors.joining("|")));
  }

  /** Whether a Kustomization, Stack or HelmRelease has yet to act on what its source offers. */
  public static boolean lags(JsonNode object, JsonNode source) {
    String offered = source.at(REVISION).asText("");
    if (offered.isEmpty()) {
      return false;
    }
    if (is(object, "Kustomization") || is(object, "Stack")) {
      return !offered.equals(status(object, "lastAppliedRevision"));
    }
    if (is(object, "HelmRelease") && is(source, "HelmChart")) {
      return !offered.equals(status(object, "lastAttemptedRevision"));
    }
    return is(object, "HelmRelease")
        && is(source, "OCIRepository")
        && !offered.endsWith(status(object, "lastAttemptedRevisionDigest"));
  }

  /** What it is made from: its sources, the Stack of an instance, the generator of an artifact. */
  public static List<ObjectId> sourcesOf(JsonNode object) {
    JsonNode spec = object.path("spec");
    if (isInstance(object)) {
      return named(Stack.KIND.group(), "Stack", status(object, "stack"));
    }
    if (is(object, "HelmRelease") && !spec.has("chartRef")) {
      return named(GitRepository.KIND.group(), "HelmChart", status(object, "helmChart"));
    }
    return Stream.concat(
            Stream.of(spec.path("sourceRef"), spec.path("chartRef")),
            spec.path("sources").valueStream())
        .filter(reference -> reference.has("kind") && reference.has("name"))
        .filter(reference -> !is(object, "ExternalArtifact") || isGenerator(reference))
        .map(reference -> resolve(object, reference))
        .toList();
  }

  /** Only its status tells the instance of a Stack. */
  public static boolean isInstance(JsonNode object) {
    return object.path("status").path("stack").isTextual()
        && !isFluxGroup(ObjectId.groupOf(object.path("apiVersion").asText("")));
  }

  public static boolean isFluxGroup(String group) {
    return group.endsWith(".fluxcd.io") || group.equals("fluxcd.controlplane.io");
  }

  private static ObjectId resolve(JsonNode object, JsonNode reference) {
    String namespace = reference.path("namespace").asText("");
    return new ObjectId(
        isGenerator(reference) ? ArtifactGenerator.KIND.group() : GitRepository.KIND.group(),
        reference.path("kind").asText(),
        namespace.isEmpty() ? ObjectId.of(object).namespace() : namespace,
        reference.path("name").asText());
  }

  private static boolean isGenerator(JsonNode reference) {
    return reference.path("kind").asText().equals(ArtifactGenerator.KIND.kind());
  }

  /** From {@code namespace/name}, which may start with another kind. */
  private static List<ObjectId> named(String group, String kind, String text) {
    List<String> parts = List.of(text.split("/", -1));
    int size = parts.size();
    return size < 2
        ? List.of()
        : List.of(
            new ObjectId(
                group, size > 2 ? parts.getFirst() : kind, parts.get(size - 2), parts.getLast()));
  }

  private static boolean is(JsonNode object, String kind) {
    return object.path("kind").asText().equals(kind) && !isInstance(object);
  }

  private static String status(JsonNode object, String field) {
    return object.path("status").path(field).asText("");
  }
}
