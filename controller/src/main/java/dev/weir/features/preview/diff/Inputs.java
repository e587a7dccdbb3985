package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.plan.MassRemovalRule;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.Configs;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.ResourceSets;
import dev.weir.features.preview.Trace;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.YamlWriter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which of the things that go into a render differ between two walks. */
final class Inputs {
  /** These say when or as whom an owner or a source acts, and not what it gives. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "deletionPolicy",
          "dependsOn",
          "driftDetection",
          "healthCheckExprs",
          "healthChecks",
          "interval",
          "maxHistory",
          "retryInterval",
          "rollback",
          "serviceAccountName",
          "suspend",
          "timeout",
          "uninstall",
          "wait");

  private Inputs() {}

  /** The fields of two specs that differ, such as {@code spec.values}. */
  static List<String> fields(RenderedObject one, RenderedObject other) {
    JsonNode was = one.body().path("spec");
    JsonNode now = other.body().path("spec");
    return Stream.concat(was.propertyStream(), now.propertyStream())
        .map(Map.Entry::getKey)
        .distinct()
        .filter(key -> !WITHOUT_EFFECT.contains(key) && !was.path(key).equals(now.path(key)))
        .map(key -> "spec." + key)
        .toList();
  }

  /** The objects that only one side has, or has with another content. */
  static List<RenderedObject> objects(
      Map<Address, RenderedObject> was, Map<Address, RenderedObject> now) {
    return Stream.concat(
            now.entrySet().stream()
                .filter(entry -> differ(was.get(entry.getKey()), entry.getValue()))
                .map(Map.Entry::getValue),
            was.keySet().stream().filter(key -> !now.containsKey(key)).map(was::get))
        .toList();
  }

  private static boolean differ(@Nullable RenderedObject one, RenderedObject other) {
    return one == null
        || (!one.body().equals(other.body()) && !contentOf(one).equals(contentOf(other)));
  }

  private static JsonNode contentOf(RenderedObject item) {
    ObjectNode content = item.body().objectNode().setAll(item.body());
    content.remove(List.of("apiVersion", "metadata", "sops"));
    if (content.path("spec") instanceof ObjectNode spec) {
      content.set("spec", spec.deepCopy().without(WITHOUT_EFFECT));
    }
    return content;
  }

  private static boolean isReadable(ObjectId id) {
    return id.is("", "ConfigMap")
        || id.is("", "Secret")
        || id.group().matches("source\\.\\w+\\.fluxcd\\.io")
        || ResourceSets.isInputProvider(id);
  }

  /** Whether a manifest within reach names the object, with or without a generator's hash. */
  static boolean isNamed(RenderedObject item, Reach reach) {
    return isReadable(item.id())
        && Stream.concat(Stream.of(item.id()), MassRemovalRule.stemOf(item.id()).stream())
            .anyMatch(id -> reach.mentions(id.name()));
  }

  /** The files that an owner may read. */
  static Reach filesOf(OwnerNode unit, Hierarchy hierarchy, boolean followsOwners) {
    Trace trace = unit.output().trace();
    Tree tree = trace.files().orElse(null);
    if (tree == null) {
      return guessedFilesOf(unit, hierarchy);
    }
    Reach reach = new Reach(tree, followsOwners);
    if (!unit.isRelease()) {
      String path = unit.spec().path("path").asText("");
      unit.spec().path("components").forEach(one -> reach.from(TreePath.join(path, one.asText())));
      return reach.from(path);
    }
    List<JsonNode> charts =
        Stream.concat(
                Stream.of(unit.spec().at("/chart/spec")),
                trace.objects().values().stream().map(item -> item.body().path("spec")))
            .filter(spec -> spec.has("chart"))
            .toList();
    for (JsonNode chart : charts) {
      reach.from(chart.path("chart").asText());
      chart.path("valuesFiles").forEach(file -> reach.from(file.asText()));
    }
    return charts.isEmpty() || tree.file("Chart.yaml").isPresent() ? reach.from("") : reach;
  }

  /**
   * Without files from the checkout. A source that nothing renders, or whose URL or ref is
   * unresolved, may yet be the checkout, and so may the sources of a generator.
   */
  private static Reach guessedFilesOf(OwnerNode unit, Hierarchy hierarchy) {
    List<RenderedObject> generators =
        unit.output().trace().objects().values().stream()
            .filter(item -> item.id().kind().equals("ArtifactGenerator"))
            .toList();
    Reach reach = new Reach(hierarchy.checkout(), true);
    generators.forEach(generator -> reach.fromOwnersIn(textOf(generator)));
    boolean mayBeCheckout =
        unit.output().missing().stream().anyMatch(id -> id.id().kind().equals("GitRepository"))
            || unit.output().trace().objects().values().stream()
                .anyMatch(item ->
                    item.id().kind().equals("GitRepository")
                        && Configs.holdsPlaceholder(item.body().path("spec")));
    if (mayBeCheckout) {
      reach.fromOwnersIn(textOf(unit.manifest()));
    }
    return reach;
  }

  /** The files that were left out of a build, and those that the owners in them may read. */
  static Reach filesBehind(Set<Trace.Omission> omitted, OwnerNode unit) {
    Reach reach = new Reach(unit.output().trace().files().orElse(new MemoryTree(Map.of())), true);
    for (Trace.Omission part : omitted) {
      if (part instanceof Trace.Omission.File(String path)) {
        reach.from(path);
      }
    }
    return reach;
  }

  /** A Stack's package, or the files that the owners in a ResourceSet's templates may read. */
  static Reach filesBehind(RenderedObject set, Hierarchy hierarchy) {
    return new Reach(hierarchy.checkout(), true).fromOwnersIn(textOf(set));
  }

  private static String textOf(RenderedObject item) {
    StringBuilder text = new StringBuilder(YamlWriter.MANIFESTS.write(item.body().path("spec")));
    return text.append(item.body().at("/spec/resourcesTemplate").asText("")).toString();
  }
}
