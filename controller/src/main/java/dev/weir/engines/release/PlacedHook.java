package dev.weir.engines.release;

import dev.weir.engines.chart.Document;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A hook with its place in the chart, which identifies it when its name differs in each render.
 *
 * @param place its template, kind and events, and its position among the hooks that share those
 */
public record PlacedHook(String place, Document document) {
  /** Takes all hooks of one render, in the order in which Helm stores them. */
  public static List<PlacedHook> allOf(List<Document> hooks) {
    Map<String, Integer> seen = new HashMap<>();
    List<PlacedHook> placed = new ArrayList<>();
    for (Document hook : hooks) {
      String group = String.join(" ", hook.source(), hook.kind(), eventsOf(hook));
      placed.add(new PlacedHook(group + " " + seen.merge(group, 1, Integer::sum), hook));
    }
    return List.copyOf(placed);
  }

  boolean hasNameOf(PlacedHook other) {
    return !document.name().isEmpty()
        && document.name().equals(other.document.name())
        && document.kind().equals(other.document.kind());
  }

  boolean hasEventsOf(PlacedHook other) {
    return eventsOf(document).equals(eventsOf(other.document));
  }

  private static String eventsOf(Document hook) {
    return hook.content().at("/metadata/annotations").path("helm.sh/hook").asText("");
  }
}
