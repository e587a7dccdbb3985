package dev.weir.features.hydrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engines.kpt.Kpt;
import dev.weir.engines.kustomize.Kustomize;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.ParseCache;
import dev.weir.values.yaml.YamlWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Works out the rendered packages and the manifests of a checkout. It writes nothing. */
public final class Hydration {
  private final Fleet fleet;
  private final Function<String, PackageRenderer> renderers;
  private final Kustomize kustomize;
  private final Outputs outputs;
  private final Consumer<String> warnings;

  private final List<String> owned = new ArrayList<>();
  private final Map<String, Blob> wanted = new HashMap<>();

  /** For one call of {@link #plan}. Warnings go where those of {@code kpt} do. */
  public Hydration(Fleet fleet, Kpt kpt, Remotes remotes, Instant now) {
    this.fleet = fleet;
    this.warnings = kpt.warnings();
    this.kustomize = new Kustomize(ParseCache.none(fleet.limits()), remotes);
    this.outputs = new Outputs(fleet, warnings);
    this.renderers = name -> new PackageRenderer(outputs, kpt, now, name);
  }

  /**
   * The changes that bring the outputs up to date.
   *
   * @param names the clusters; none for all
   * @param fromRendered whether {@code rendered/} is taken as it is
   */
  public Changes plan(List<String> names, boolean fromRendered) {
    List<Cluster> clusters = clusters(names);
    if (fromRendered || !fleet.tree().isDirectory(Fleet.PACKAGES)) {
      if (!fromRendered) {
        warnings.accept("there is no packages/ folder, so rendered/ is taken as it is");
      }
      outputs.renderedPackages().stream()
          .filter(fleet.folders(Fleet.PACKAGES)::contains)
          .forEach(name -> renderers.apply(name).requireAccountedFor());
      clusters.forEach(cluster -> build(cluster, fleet.tree()));
    } else {
      renderAndBuild(clusters, names.isEmpty());
    }
    if (names.isEmpty()) {
      outputs.hydratedClusters().stream()
          .filter(name -> !fleet.folders(Fleet.OVERLAYS).contains(name))
          .forEach(name -> owned.addAll(outputs.ofCluster(name)));
    }
    Changes changes = Changes.between(fleet, owned, wanted);
    new Encryption(fleet).requireKept(changes, wanted);
    return changes;
  }

  private List<Cluster> clusters(List<String> names) {
    List<String> folders = fleet.folders(Fleet.OVERLAYS);
    for (String name : names) {
      if (!folders.contains(name)) {
        throw new WeirException(
            "there is no cluster \"%s\": overlays/%s is missing%s"
                .formatted(name, name, Hints.didYouMean(name, folders)));
      }
    }
    List<String> chosen =
        names.isEmpty() ? folders.stream().filter(this::isCluster).toList() : names;
    if (chosen.isEmpty()) {
      throw new WeirException(
          fleet.root()
              + ": has no overlays/<cluster>/kustomization.yaml; run this in the repository's root, or pass -C");
    }
    return chosen.stream().distinct().map(name -> Cluster.read(fleet, name)).toList();
  }

  /** A folder with no list holds shared bases, unless its manifests show that it had one. */
  private boolean isCluster(String name) {
    if (Cluster.listOf(fleet.tree(), name).isPresent() || !outputs.ofCluster(name).isEmpty()) {
      return true;
    }
    warnings.accept(
        "overlays/%s: has no kustomization.yaml, so it is not taken for a cluster".formatted(name));
    return false;
  }

  private void renderAndBuild(List<Cluster> clusters, boolean everything) {
    RenderedTree tree = new RenderedTree(fleet, renderers, outputs);
    List<String> packages = fleet.folders(Fleet.PACKAGES);
    if (everything) {
      packages.stream()
          .filter(name ->
              fleet.tree().file(Fleet.PACKAGES + "/" + name + "/" + Kpt.KPTFILE).isPresent())
          .forEach(tree::render);
    }
    clusters.forEach(cluster -> build(cluster, tree));
    tree.rendered()
        .forEach((name, files) -> {
          Map<String, Blob> output = files.filesUnder("");
          owned.addAll(outputs.ofPackage(name, output.keySet()));
          wanted.putAll(output);
        });
    if (everything) {
      outputs.renderedPackages().stream()
          .filter(name -> !packages.contains(name))
          .forEach(name -> owned.addAll(outputs.ofPackage(name, Set.of())));
    }
  }

  private void build(Cluster cluster, Tree tree) {
    SortedMap<String, List<Manifest>> files = new TreeMap<>(TreePath.BYTE_ORDER);
    for (Cluster.Overlay overlay : cluster.overlays()) {
      Kustomize.Result result = kustomize.build(tree, overlay.directory());
      result.warnings().forEach(warnings);
      files.put(overlay.manifest(), result.objects());
      String text =
          YamlWriter.MANIFESTS.writeAll(result.objects().stream().map(Manifest::body).toList());
      wanted.put(overlay.manifest(), Blob.of(text.getBytes(UTF_8)));
    }
    List<String> earlier = outputs.ofCluster(cluster.name());
    owned.addAll(earlier);
    for (String path : fleet.existing(Fleet.MANIFESTS + "/" + cluster.name())) {
      if (!earlier.contains(path) && path.matches(".*\\.(yaml|yml|json)")) {
        files.putIfAbsent(path, List.of());
      }
    }
    AddOns.check(files, warnings);
  }
}
