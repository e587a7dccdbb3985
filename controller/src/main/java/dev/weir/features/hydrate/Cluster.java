package dev.weir.features.hydrate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A cluster's overlays, in the order of {@code overlays/<name>/kustomization.yaml}. */
record Cluster(String name, List<Overlay> overlays) {
  private static final Set<String> HARMLESS =
      Set.of("apiVersion", "kind", "metadata", "resources", "bases", "sortOptions");

  /** One entry of the list, and the file that its build goes to. */
  record Overlay(String directory, String manifest) {}

  static Optional<String> listOf(Tree tree, String name) {
    return kustomizationIn(tree, Fleet.OVERLAYS + "/" + name);
  }

  private static Optional<String> kustomizationIn(Tree tree, String directory) {
    return Kustomize.FILE_NAMES.stream()
        .map(file -> TreePath.join(directory, file))
        .filter(path -> tree.file(path).isPresent())
        .findFirst();
  }

  static Cluster read(Fleet fleet, String name) {
    String file =
        listOf(fleet.tree(), name)
            .orElseThrow(() ->
                new WeirException(
                    "overlays/%s/kustomization.yaml is missing; it lists the cluster's packages"
                        .formatted(name)));
    JsonNode list =
        Yaml.handwritten(Dialect.KUBECTL, fleet.limits())
            .first(fleet.tree().file(file).orElseThrow().bytes(), file);
    // Reading a broken list as an empty one would remove all of the cluster's manifests.
    if (!list.path("resources").isArray() && !list.path("bases").isArray()) {
      throw new WeirException(
          Yaml.location(file, list.path("resources")),
          "resources must list the cluster's overlays");
    }
    list.forEachEntry((field, value) -> {
      if (!HARMLESS.contains(field)
          && !value.isNull()
          && !(value.isContainerNode() && value.isEmpty())) {
        throw new WeirException(
            Yaml.location(file, value),
            field
                + " would have no effect on manifests/, where each overlay is built alone; move it into the overlays");
      }
    });
    List<Overlay> overlays = new ArrayList<>();
    for (JsonNode entry :
        Stream.of("resources", "bases").flatMap(field -> list.path(field).valueStream()).toList()) {
      String directory = directoryOf(fleet, file, entry);
      if (overlays.stream().anyMatch(earlier -> earlier.directory().equals(directory))) {
        throw new WeirException(Yaml.location(file, entry), directory + " is listed twice");
      }
      String manifest =
          String.format(
              Locale.ROOT,
              "manifests/%s/kpt-%02d-%s.yaml",
              name,
              overlays.size(),
              TreePath.name(directory));
      overlays.add(new Overlay(directory, manifest));
    }
    return new Cluster(name, overlays);
  }

  private static String directoryOf(Fleet fleet, String file, JsonNode entry) {
    String home = TreePath.parent(file);
    Location at = Yaml.location(file, entry);
    String directory =
        TreePath.resolve(home, Yaml.text(entry))
            .filter(path -> !path.isEmpty() && !path.equals(home))
            .orElseThrow(() ->
                new WeirException(at, "an entry must name an overlay's folder in this repository"));
    if (fleet.tree().file(directory).isPresent()) {
      throw new WeirException(
          at, directory + " is a file; each entry must be the folder of an overlay");
    }
    if (!directory.startsWith(Fleet.RENDERED + "/")
        && kustomizationIn(fleet.tree(), directory).isEmpty()) {
      throw new WeirException(
          at,
          "the overlay %s is missing%s; create %s/kustomization.yaml, or remove the entry"
              .formatted(
                  directory,
                  Hints.didYouMean(TreePath.name(directory), fleet.folders(home)),
                  directory));
    }
    return directory;
  }
}
