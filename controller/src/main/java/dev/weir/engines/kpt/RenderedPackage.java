package dev.weir.engines.kpt;

import dev.weir.values.tree.Blob;
import java.util.List;
import java.util.SortedMap;

/** A package after its pipeline. */
public final class RenderedPackage {
  private final PackageFiles files;
  private final List<Item> items;

  RenderedPackage(PackageFiles files, List<Item> items) {
    this.files = files;
    this.items = items;
  }

  /** The resources in the order of the pipeline, which does not depend on their names. */
  public List<Item> items() {
    return items;
  }

  public RenderedPackage with(List<Item> edited) {
    return new RenderedPackage(files, edited);
  }

  /** With a {@code kustomization.yaml}, and without function configs and hidden folders. */
  public SortedMap<String, Blob> files() {
    return files.write(items);
  }
}
