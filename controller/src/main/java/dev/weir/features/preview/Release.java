package dev.weir.features.preview;

import com.fasterxml.jackson.core.JsonPointer;
import dev.weir.api.helm.ValuesReference;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.engines.chart.UnreadValues;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.release.UnreadValueWarnings;
import dev.weir.values.fault.Location;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What went into the render of a HelmRelease.
 *
 * @param decoys the same values with other Secrets, if those could be merged
 * @param configs the ConfigMaps and Secrets of {@code valuesFrom} that were found, by kind and name
 * @param chart empty if it could not be had
 * @param followsSource whether any change of the chart's files leads to an upgrade
 * @param request renders the chart again, with no cluster; empty if it did not render
 */
public record Release(
    ReleaseId id,
    RenderedObject manifest,
    ReleaseValues values,
    Optional<ReleaseValues> decoys,
    Map<String, RenderedObject> configs,
    Optional<Chart> chart,
    boolean followsSource,
    Optional<RenderRequest> request) {

  Release with(Charts.Found found) {
    return new Release(
        id,
        manifest,
        values,
        decoys,
        configs,
        Optional.of(found.chart()),
        found.followsSource(),
        request);
  }

  Release with(RenderRequest rendered) {
    return new Release(
        id, manifest, values, decoys, configs, chart, followsSource, Optional.of(rendered));
  }

  /** The HelmRelease, ConfigMap or Secret that a layer is written in. */
  public RenderedObject holderOf(ReleaseValues.Layer layer) {
    ValuesReference reference = layer.reference();
    return reference == null
        ? manifest
        : Objects.requireNonNull(configs.get(reference.kind() + "/" + reference.name()));
  }

  /** The file and line at which a layer sets a path, or the template that has rendered it. */
  public Location placeOf(ReleaseValues.Layer layer, JsonPointer path) {
    RenderedObject holder = holderOf(layer);
    // The lines of a template's output are none of the template's.
    if (holder.origin().line() == 0 && holder.origin().file().contains("/templates/")) {
      return holder.origin();
    }
    return layer.placeIn(holder.body(), holder.origin(), path);
  }

  /**
   * Whether a key of a path is made of a Secret's value, as the rest of a password after a comma
   * is.
   */
  public boolean hasSecretKey(JsonPointer path) {
    return !values.merged().at(path).isMissingNode()
        && decoys.map(other -> other.merged().at(path).isMissingNode()).orElse(false);
  }

  List<String> warningsOf(List<UnreadValues.Key> unread) {
    return new UnreadValueWarnings(
            () -> path -> decoys.isEmpty() || hasSecretKey(path),
            (layer, path) -> placeOf(layer, path).toString())
        .of(unread, chart.orElseThrow(), values);
  }
}
