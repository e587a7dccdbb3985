package dev.weir.features.hydrate;

import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The checkout as it will be once its packages are rendered. A package is rendered when it is first
 * looked at, since only a build can tell which ones an overlay uses.
 */
final class RenderedTree implements Tree {
  private final Fleet fleet;
  private final Function<String, PackageRenderer> renderers;
  private final Outputs outputs;
  private final List<String> packages;
  private final SortedMap<String, Tree> rendered = new TreeMap<>();

  RenderedTree(Fleet fleet, Function<String, PackageRenderer> renderers, Outputs outputs) {
    this.fleet = fleet;
    this.renderers = renderers;
    this.outputs = outputs;
    this.packages = fleet.folders(Fleet.PACKAGES);
  }

  /** Renders a package, if there is one of that name and it has not been rendered yet. */
  void render(String name) {
    if (!packages.contains(name) || rendered.containsKey(name)) {
      return;
    }
    Map<String, Blob> output = new HashMap<>();
    renderers
        .apply(name)
        .render()
        .forEach((path, blob) -> output.put(Fleet.RENDERED + "/" + name + "/" + path, blob));
    rendered.put(name, new MemoryTree(output));
  }

  /** The packages so far, each with its files by their paths in the checkout. */
  SortedMap<String, Tree> rendered() {
    return rendered;
  }

  @Override
  public Optional<Blob> file(String path) {
    return holderOf(path).file(path);
  }

  @Override
  public Optional<List<Entry>> list(String path) {
    if (path.equals(Fleet.RENDERED)) {
      return Optional.of(packages.stream().map(name -> new Entry(name, true)).toList());
    }
    return holderOf(path).list(path);
  }

  private Tree holderOf(String path) {
    String[] parts = path.split("/", 3);
    if (parts.length < 2 || !parts[0].equals(Fleet.RENDERED)) {
      return fleet.tree();
    }
    String name = parts[1];
    render(name);
    if (!rendered.containsKey(name) && outputs.isRendered(name)) {
      throw new WeirException(
          "rendered/%s is in use, but packages/%s is gone".formatted(name, name));
    }
    return rendered.getOrDefault(name, fleet.tree());
  }
}
