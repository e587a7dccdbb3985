package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.engines.release.GeneratedValues;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.ReleaseRenderer;
import dev.weir.engines.release.ReleasedObjects;
import dev.weir.engines.release.RenderedRelease;
import dev.weir.engines.template.Effect;
import dev.weir.engines.template.Surroundings;
import dev.weir.services.cluster.Target;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Renders one order against a live cluster, as often as need be. */
record ChartRender(
    ReleaseRenderer renderer,
    Target target,
    Drafts.Order order,
    Capabilities capabilities,
    ReleasedObjects released,
    SecureRandom random) {

  /** Takes how far the templates' clock is ahead. */
  RenderedRelease as(ReleaseInfo info, Duration ahead) {
    return renderer.render(
        order.object(),
        order.chart(),
        new RenderRequest(
            info,
            order.values(),
            capabilities,
            new Live(target, random, ahead),
            order.options().has(ActionOptions.Flag.NO_SCHEMA_VALIDATION)),
        released);
  }

  /** As an install with a later revision, which keeps what the earlier attempts generated. */
  RenderedRelease asResumedInstall(int version) {
    ReleaseId id = ReleaseId.of(order.object());
    ReleaseInfo info = new ReleaseInfo(id.name(), id.namespace(), version, false);
    RenderedRelease install = as(info, Duration.ZERO);
    if (!install.effects().contains(Effect.RANDOM)) {
      return install;
    }
    return GeneratedValues.keep(
        install,
        as(info, Duration.ZERO).objects(),
        upgradeOf(new ReleaseInfo(id.name(), id.namespace(), version, true)),
        released);
  }

  private List<Manifest> upgradeOf(ReleaseInfo info) {
    try {
      return as(info, Duration.ZERO).objects();
    } catch (WeirException _) {
      // Some charts refuse an upgrade that is not given the passwords which the install drew.
      return List.of();
    }
  }

  /** {@code lookup} sees what the release's own identity may see. */
  private record Live(Target target, SecureRandom source, Duration ahead) implements Surroundings {
    @Override
    public Instant now() {
      return Instant.now().plus(ahead);
    }

    @Override
    public RandomGenerator random(String file) {
      return source;
    }

    @Override
    public Optional<JsonNode> lookup(
        String apiVersion, String kind, String namespace, String name) {
      ResourceType type = target.kube().discovery().find(apiVersion, kind).orElse(null);
      if (type == null || (type.namespaced() && namespace.isEmpty() && !name.isEmpty())) {
        return Optional.empty();
      }
      if (!name.isEmpty()) {
        return target.kube().get(type.ref(namespace, name)).map(this::hidden);
      }
      ObjectNode list = KubeJson.object().put("apiVersion", apiVersion).put("kind", kind + "List");
      ArrayNode items = list.putArray("items");
      String version =
          target.kube().list(Query.all(type, namespace), item -> items.add(hidden(item)));
      list.putObject("metadata").put("resourceVersion", version);
      return Optional.of(list);
    }

    private JsonNode hidden(ObjectNode object) {
      target.run().scrubber().hideValuesOf(object);
      return object;
    }
  }
}
