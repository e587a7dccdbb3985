package dev.weir.features.preview;

import dev.weir.values.tree.Tree;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What went into the render of an owner beside its own spec, also if the render failed. A diff
 * learns from it whether a change reaches what could not be rendered.
 *
 * @param objects the sources, ConfigMaps and Secrets that it looked up and found
 * @param files of its source, if they are local
 * @param omitted what was left out to get past its faults
 */
public record Trace(
    Map<Address, RenderedObject> objects, Optional<Tree> files, Set<Omission> omitted) {
  static final Trace NONE = new Trace(Map.of(), Optional.empty(), Set.of());

  /** A part of a build that fails. */
  public sealed interface Omission {
    /** The variables that are not set, for which placeholders stand in. */
    record Variables() implements Omission {}

    /** A file of manifests, which is taken for empty. */
    record File(String path) implements Omission {}

    /** A line of a kustomization file that names a resource which does not exist. */
    record Resource(String file, String name) implements Omission {}
  }
}
