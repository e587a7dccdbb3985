package dev.weir.services.query;

import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/**
 * The values of a HelmRelease, each with where it comes from.
 *
 * @param values in the order of their paths
 * @param notes what could not be seen, and why values are masked
 */
public record TracedValues(List<Value> values, List<String> notes) {

  /**
   * A scalar, or an empty map or list.
   *
   * @param path such as {@code image.tag}; it ends in {@code ***} where a key may be a secret
   * @param settings the one in force, and then those that it overrides
   */
  public record Value(String path, List<Setting> settings) {}

  /**
   * What one source gives for a path.
   *
   * @param json the value; empty if it is masked
   * @param from the HelmRelease, ConfigMap or Secret; empty for the chart's default
   * @param key the entry of that ConfigMap or Secret
   * @param targetPath where that entry is put, if it is one value
   * @param place a file and line, or a template; empty if it is not known
   */
  public record Setting(
      Optional<String> json,
      Optional<ObjectId> from,
      String key,
      String targetPath,
      String place) {}
}
