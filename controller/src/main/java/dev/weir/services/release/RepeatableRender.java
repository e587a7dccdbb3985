package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.engines.diff.Decoys;
import dev.weir.engines.release.DecoyValues;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.release.RenderedRelease;
import dev.weir.engines.template.Surroundings;
import dev.weir.services.cluster.SecretUse;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Renders an order so that the same inputs give the same objects: with a clock that stands still,
 * predictable random values and a fixed revision number. A second render has other ones, and decoys
 * for the secrets. What differs between the two is masked.
 */
record RepeatableRender(ChartRender render, ReleaseValues given, Limits limits) {
  ReleaseContent of(ReleaseInfo info, List<Manifest> crds) {
    Drafts.Order order = render.order();
    Scrubber scrubber = render.target().run().scrubber();
    RenderedRelease real = render.as(info, secrets -> surroundings(false, secrets));
    return ReleaseContent.ofRender(crds, manifestsOf(real, order.values()), twinOf(info), scrubber);
  }

  /** Empty if it fails, after which every value counts as secret. */
  private List<Manifest> twinOf(ReleaseInfo info) {
    Predicate<String> isGiven = SecretUse.textsGivenByParent(render.target().run());
    ObjectNode manifest = ApiJson.encode(render.order().object());
    Decoys.removeWhere(
        manifest.withObjectProperty("spec"), List.of("postRenderers", "commonMetadata"), isGiven);
    ObjectNode values = Decoys.ofValues(render.order().values(), given, isGiven);
    try {
      return manifestsOf(
          render
              .renderer()
              .render(
                  ApiJson.decode(manifest, HelmRelease.class),
                  render.order().chart(),
                  new RenderRequest(
                      new ReleaseInfo(
                          info.name(), info.namespace(), info.revision() + 1, info.upgrade()),
                      values,
                      render.capabilities(),
                      surroundings(true, secret -> DecoyValues.ofLookup(secret, new Scrubber())),
                      true),
                  render.released()),
          values);
    } catch (WeirException _) {
      return List.of();
    }
  }

  private List<Manifest> manifestsOf(RenderedRelease rendered, ObjectNode values) {
    Release release = Release.of(ReleaseId.of(render.order().object()), rendered, values);
    return ReleaseContent.manifestsOf(release, render.target(), limits);
  }

  private Surroundings surroundings(boolean isTwin, UnaryOperator<JsonNode> secrets) {
    return Surroundings.forComparing(isTwin)
        .lookingUp(
            new LiveSurroundings(render.target(), render.random(), Duration.ZERO, secrets)::lookup);
  }
}
