package dev.weir.features.preview;

import dev.weir.engines.chart.Chart;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.ReleaseValues;
import java.util.Map;
import java.util.Optional;

/**
 * What went into the render of a HelmRelease.
 *
 * @param decoys the same values with other Secrets, if those could be merged
 * @param configs the ConfigMaps and Secrets of {@code valuesFrom} that were found, by kind and name
 * @param chart empty if it could not be had
 * @param followsSource whether any change of the chart's files leads to an upgrade
 */
public record Release(
    ReleaseId id,
    ReleaseValues values,
    Optional<ReleaseValues> decoys,
    Map<String, RenderedObject> configs,
    Optional<Chart> chart,
    boolean followsSource) {}
