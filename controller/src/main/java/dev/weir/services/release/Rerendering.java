package dev.weir.services.release;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.release.Documents;
import dev.weir.services.deploy.Differences;
import dev.weir.values.fault.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Where a chart, rendered again, differs from the revision that was stored for it.
 *
 * @param differences each names an object and fields, never a value
 * @param usesLookup whether the chart reads the cluster, which may have changed since
 */
public record Rerendering(List<String> differences, boolean usesLookup) {
  /**
   * A field on which the two new renders disagree is random or follows the clock, and is left out.
   */
  static Rerendering of(
      Release stored, Release fresh, Release again, boolean usesLookup, Limits limits) {
    Map<String, JsonNode> before = objectsOf(stored, limits);
    Map<String, JsonNode> now = objectsOf(fresh, limits);
    Map<String, JsonNode> control = objectsOf(again, limits);
    boolean stableNames = now.keySet().equals(control.keySet());
    List<String> differences = new ArrayList<>();
    before.keySet().stream()
        .filter(name -> stableNames && !now.containsKey(name))
        .forEach(name -> differences.add(name + " is stored, but not rendered"));
    now.forEach((name, object) -> {
      JsonNode old = before.get(name);
      JsonNode twin = control.get(name);
      if (twin != null && old == null) {
        differences.add(name + " is rendered, but not stored");
      } else if (twin != null && old != null) {
        List<String> fields = new ArrayList<>(Differences.between(old, object));
        fields.removeAll(Differences.between(object, twin));
        if (!fields.isEmpty()) {
          differences.add(name + " differs in " + Differences.summaryOf(fields));
        }
      }
    });
    return new Rerendering(differences, usesLookup);
  }

  private static Map<String, JsonNode> objectsOf(Release release, Limits limits) {
    Map<String, JsonNode> objects = new TreeMap<>();
    release.objects(limits).forEach(object -> objects.put(object.id().toString(), object.body()));
    for (StoredHook hook : release.hooks()) {
      Documents.objectsOf(hook.manifest(), hook.path(), limits)
          .forEach(object -> objects.put("hook " + object.id(), object.body()));
    }
    return objects;
  }
}
