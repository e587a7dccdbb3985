package dev.weir.engines.release;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartRenderer;
import dev.weir.engines.chart.HelmValues;
import dev.weir.engines.chart.RemoteSchemas;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The chart of a release that renders the values of another release. */
public record ParentChart(Chart chart, RenderRequest request, Limits limits) {
  /** An object by its place in the output, since its name may be made of values. */
  private record Position(String file, int index, int of, String kind) {}

  /**
   * For each value of a layer, the values of this release that it comes from.
   *
   * @param holder the HelmRelease, ConfigMap or Secret of the layer, which this chart renders
   */
  public Map<JsonPointer, List<ValueTrace.Leaf>> trace(ObjectId holder, ReleaseValues.Layer layer) {
    ObjectNode inputs = HelmValues.merge(chart.defaults(request.values()), request.values());
    Position position = find(holder, inputs).orElse(null);
    if (position == null) {
      return Map.of();
    }
    JsonNode output = renderer(chart, position, layer).apply(inputs);
    // Most templates need no other, and one renders much faster than all.
    UnaryOperator<JsonNode> alone = renderer(chart.withOnly(position.file()), position, layer);
    Map<JsonPointer, List<ValueTrace.Leaf>> sources =
        new HashMap<>(
            ValueTrace.of(
                inputs,
                output,
                alone.apply(inputs).equals(output) ? alone : renderer(chart, position, layer)));
    // A post-renderer or a lookup has set those that differ.
    JsonNode given = ReleaseValues.withFloats(layer.values());
    JsonNode rendered = ReleaseValues.withFloats(output);
    sources.keySet().removeIf(path -> !given.at(path).equals(rendered.at(path)));
    return Map.copyOf(sources);
  }

  private Optional<Position> find(ObjectId wanted, ObjectNode values) {
    Position found = null;
    try {
      for (Map.Entry<String, String> file : render(chart, values).entrySet()) {
        List<Manifest> objects = Documents.objectsOf(file.getValue(), file.getKey(), limits);
        for (int i = 0; i < objects.size(); i++) {
          ObjectId id = objects.get(i).id();
          if (id.equals(wanted) || (found == null && id.equals(wanted.inNamespace("")))) {
            found = new Position(file.getKey(), i, objects.size(), id.kind());
          }
        }
      }
    } catch (WeirException _) {
      return Optional.empty();
    }
    return Optional.ofNullable(found);
  }

  private UnaryOperator<JsonNode> renderer(
      Chart templates, Position position, ReleaseValues.Layer layer) {
    return values -> {
      try {
        String text = render(templates, (ObjectNode) values).getOrDefault(position.file(), "");
        List<Manifest> objects = Documents.objectsOf(text, position.file(), limits);
        return objects.size() == position.of()
                && objects.get(position.index()).id().kind().equals(position.kind())
            ? layer.in(objects.get(position.index()).body(), limits)
            : MissingNode.getInstance();
      } catch (WeirException _) {
        return MissingNode.getInstance();
      }
    };
  }

  private Map<String, String> render(Chart templates, ObjectNode values) {
    return new ChartRenderer(limits, RemoteSchemas.FORBIDDEN)
        .render(
            templates,
            new RenderRequest(
                request.release(), values, request.capabilities(), request.surroundings(), true))
        .files();
  }
}
