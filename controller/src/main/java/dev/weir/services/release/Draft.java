package dev.weir.services.release;

import dev.weir.clients.kube.ObjectRef;
import dev.weir.values.manifest.Manifest;
import java.util.List;

/** A revision that is ready to be stored and applied. */
public final class Draft {
  final Release release;
  final List<Manifest> objects;
  final List<String> warnings;
  private final List<ObjectRef> crds;

  Draft(Release release, List<Manifest> objects, List<ObjectRef> crds, List<String> warnings) {
    this.warnings = warnings;
    this.release = release;
    this.objects = objects;
    this.crds = crds;
  }

  /** The objects of the chart's {@code crds/}, which are in the cluster by now unless skipped. */
  public List<ObjectRef> crds() {
    return crds;
  }
}
