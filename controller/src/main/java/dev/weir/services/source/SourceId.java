package dev.weir.services.source;

import dev.weir.api.helm.ChartReference;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.SourceReference;
import dev.weir.api.meta.Resource;
import dev.weir.api.source.HelmChart;
import dev.weir.values.manifest.Key;
import java.util.Objects;

/** A source of any kind. */
public record SourceId(String kind, Key key) {
  /** The source of a Kustomization or a Stack. */
  public static SourceId of(Resource owner, SourceReference reference) {
    return new SourceId(
        reference.kind(),
        Key.of(owner.metadata()).resolve(reference.namespace(), reference.name()));
  }

  /** The source whose artifact is a release's chart. For {@code spec.chart} it is a HelmChart. */
  public static SourceId chartOf(HelmRelease release) {
    Key own = Key.of(release.metadata());
    ChartReference reference = release.spec().chartRef();
    if (reference != null) {
      return new SourceId(reference.kind(), own.resolve(reference.namespace(), reference.name()));
    }
    String namespace =
        Objects.requireNonNull(release.spec().chart()).spec().sourceRef().namespace();
    return new SourceId(
        HelmChart.KIND.kind(), own.resolve(namespace, own.namespace() + "-" + own.name()));
  }

  @Override
  public String toString() {
    return kind + "/" + key;
  }
}
