package dev.weir.engines.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Limit;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The last steps of a build, which turn resources into manifests. */
final class Output {
  private static final String LOCAL_CONFIG = "config.kubernetes.io/local-config";

  /** Annotations that kustomize and kpt use for themselves. */
  private static final List<String> INTERNAL =
      List.of(
          "config.kubernetes.io/path",
          "config.kubernetes.io/index",
          "config.k8s.io/id",
          "internal.config.kubernetes.io/path",
          "internal.config.kubernetes.io/index",
          "internal.config.kubernetes.io/id",
          "internal.config.kubernetes.io/seqindent",
          "internal.config.kubernetes.io/needsHashSuffix",
          "internal.config.kubernetes.io/generatorBehavior",
          "internal.config.kubernetes.io/annotations-migration-resource-id");

  private final Resource resource;
  private final Build build;
  private final long maxDepth;
  private final List<String> path = new ArrayList<>();

  private Output(Resource resource, Build build) {
    this.resource = resource;
    this.build = build;
    this.maxDepth = build.limits().get(Limit.YAML_DEPTH);
  }

  static List<Manifest> of(Resources resources, Config root, BuildMetadata metadata, Build build) {
    for (Resource resource : resources.all()) {
      Source.requireObject(resource.body(), resource.origin());
      if (isLocalConfig(resource)) {
        resources.remove(resource);
      }
    }
    List<Manifest> manifests = new ArrayList<>();
    for (Resource resource : SortOrder.sort(resources.all(), root.get("sortOptions"))) {
      root.blame(() -> resources.requireUnique(resource));
      metadata.finish(resource);
      if (resource.body().path("metadata").get("annotations") instanceof ObjectNode annotations) {
        annotations.remove(INTERNAL);
      }
      resource.stringify("annotations");
      new Output(resource, build).inspect(resource.body());
      manifests.add(new Manifest(resource.body(), resource.origin()));
    }
    return manifests;
  }

  /** Whether an object only serves the build, and is left out of its result. */
  static boolean isLocalConfig(Resource resource) {
    JsonNode local = resource.body().path("metadata").path("annotations").path(LOCAL_CONFIG);
    return !local.isMissingNode() && !Scalars.text(local).equals("false");
  }

  private void inspect(JsonNode node) {
    if (path.size() >= maxDepth) {
      throw build.limits().exceeded(Limit.YAML_DEPTH, resource.origin());
    }
    if (node.isObject()) {
      for (Map.Entry<String, JsonNode> field : node.properties()) {
        inspect(field.getKey(), field.getValue());
      }
    } else if (node.isArray()) {
      node.forEach(item -> inspect("*", item));
    } else if (Yaml.isRewrittenDate(node)) {
      build.warn(
          resource.origin(),
          () ->
              "%s: %s is a bare date, which kustomize rewrites as a full time; put it in quotes"
                  .formatted(resource, String.join(".", path)));
    }
  }

  private void inspect(String step, JsonNode child) {
    path.add(step);
    inspect(child);
    path.removeLast();
  }
}
