package dev.weir.engines.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.KustomizePostRenderer;
import dev.weir.api.helm.PostRenderer;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.CommonMetadata;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.ParseCache;
import dev.weir.values.yaml.Yaml;
import dev.weir.values.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;

/**
 * One pass of {@code postRenderers}, {@code commonMetadata} and the origin labels, in that order.
 */
final class PostRendering {
  /** Helm's way to learn an object's template. Patches rely on the map that it brings about. */
  private static final String SOURCE = "postrenderer.helm.sh/postrender-filename";

  private static final String NO_SOURCE = "generated-by-postrender-0.yaml";

  private final HelmRelease owner;
  private final FinalNewlines newlines;
  private final Limits limits;
  private final Yaml yaml;
  private final Set<String> warnings = new LinkedHashSet<>();

  PostRendering(HelmRelease owner, FinalNewlines newlines, Limits limits) {
    this.newlines = newlines;
    this.owner = owner;
    this.limits = limits;
    this.yaml = new Yaml(Dialect.KUSTOMIZE, limits);
  }

  /** Takes and gives the text of each template. */
  Map<String, String> apply(SortedMap<String, String> rendered, String strategy) {
    Map<String, List<String>> output = new HashMap<>();
    List<Manifest> objects = new ArrayList<>();
    List<Manifest> hooks = strategy.equals("separate") ? new ArrayList<>() : objects;
    rendered.forEach((source, text) -> {
      for (Manifest object : Documents.read(text, source, yaml, newlines::settle)) {
        if (!isHook(object)) {
          objects.add(object);
        } else if (!strategy.equals("nohooks") && !object.id().name().isEmpty()) {
          hooks.add(object);
        }
      }
      List<String> untouched = untouchedHooks(text, source, strategy);
      if (!untouched.isEmpty()) {
        output.put(source, new ArrayList<>(untouched));
      }
    });
    List<Manifest> done = new ArrayList<>(kustomized(objects));
    if (strategy.equals("separate")) {
      done.addAll(kustomized(hooks));
    }
    requireDistinct(done);
    for (Manifest object : done) {
      stamp(object.body());
      output
          .computeIfAbsent(object.origin().file(), _ -> new ArrayList<>())
          .add(YamlWriter.STANDARD.write(object.body()));
    }
    return output.entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, entry -> String.join("\n---\n", entry.getValue())));
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** These keep their text. Kustomize would refuse a hook that has only a {@code generateName}. */
  private List<String> untouchedHooks(String text, String source, String strategy) {
    if (!text.contains("helm.sh/hook")) {
      return List.of();
    }
    return ReleaseManifest.documentsOf(text).stream()
        .filter(document ->
            Documents.read(document, source, yaml).stream()
                .anyMatch(object ->
                    isHook(object) && (strategy.equals("nohooks") || object.id().name().isEmpty())))
        .toList();
  }

  private static boolean isHook(Manifest object) {
    return object.body().at("/metadata/annotations").has("helm.sh/hook");
  }

  private List<Manifest> kustomized(List<Manifest> input) {
    List<Manifest> objects = input;
    List<PostRenderer> renderers = owner.spec().postRenderers();
    for (int i = 0; i < renderers.size() && !objects.isEmpty(); i++) {
      KustomizePostRenderer renderer = renderers.get(i).kustomize();
      if (renderer != null) {
        objects = build(objects, renderer, "spec.postRenderers[" + i + "].kustomize");
      }
    }
    return objects;
  }

  private List<Manifest> build(
      List<Manifest> objects, KustomizePostRenderer renderer, String field) {
    Map<String, String> files = new LinkedHashMap<>();
    for (Manifest object : objects) {
      mapOf(object.body(), "annotations").put(SOURCE, object.origin().file());
      files.merge(
          object.origin().file(),
          YamlWriter.STANDARD.write(object.body()),
          (before, next) -> before + "---\n" + next);
    }
    ObjectNode root = ApiJson.encode(renderer);
    root.putObject("sortOptions").put("order", "fifo");
    // With "./", a chart that is called github.com is still no remote.
    files.keySet().forEach(file -> root.withArrayProperty("resources").add("./" + file));
    Kustomize.Result result =
        new Kustomize(ParseCache.ofGeneratedText(limits), Remotes.REFUSED)
            .build(MemoryTree.ofText(files), "", field, root);
    warnings.addAll(result.warnings());
    return result.objects().stream()
        .map(object -> {
          JsonNode source = mapOf(object.body(), "annotations").remove(SOURCE);
          return new Manifest(
              object.body(), Location.of(source == null ? NO_SOURCE : source.asText()));
        })
        .toList();
  }

  private static void requireDistinct(List<Manifest> objects) {
    Map<ObjectId, Location> seen = new HashMap<>();
    for (Manifest object : objects) {
      if (object.id().name().isEmpty()) {
        throw new WeirException(
            object.origin(), "the " + object.id().kind() + " has no metadata.name");
      }
      Location first = isHook(object) ? null : seen.putIfAbsent(object.id(), object.origin());
      if (first != null) {
        throw new WeirException(
            object.origin(), object.id() + " is also rendered by " + first + "; remove one");
      }
    }
  }

  private void stamp(ObjectNode object) {
    CommonMetadata common = owner.spec().commonMetadata();
    if (common != null) {
      common.labels().forEach(mapOf(object, "labels")::put);
      common.annotations().forEach(mapOf(object, "annotations")::put);
    }
    putOriginLabels(object, owner);
    if (mapOf(object, "annotations").isEmpty()) {
      object.withObjectProperty("metadata").remove("annotations");
    }
  }

  static void putOriginLabels(ObjectNode object, HelmRelease owner) {
    mapOf(object, "labels")
        .put(HelmRelease.KIND.group() + "/name", owner.metadata().name())
        .put(HelmRelease.KIND.group() + "/namespace", owner.metadata().namespace());
  }

  private static ObjectNode mapOf(ObjectNode object, String field) {
    JsonNode found = object.path("metadata").path(field);
    if (!found.isObject() && !found.isNull() && !found.isMissingNode()) {
      throw new WeirException(ObjectId.of(object) + ": metadata." + field + " must be a map");
    }
    return object.withObjectProperty("metadata").withObjectProperty(field);
  }
}
