package dev.weir.services.query;

import dev.weir.clients.kube.ResourceType;
import dev.weir.values.manifest.LabelSelector;
import java.util.List;

/**
 * Which objects a report is about. What they wait for is shown wherever it is.
 *
 * @param namespace of an object, or of what it applies; empty for all, like {@code kinds}
 */
public record Filter(String namespace, List<ResourceType> kinds, LabelSelector selector) {
  static final Filter NONE = new Filter("", List.of(), LabelSelector.EVERYTHING);

  /** Whether it lets all of a namespace through. */
  boolean covers(String other) {
    return (namespace.isEmpty() || namespace.equals(other))
        && kinds.isEmpty()
        && selector.toString().isEmpty();
  }

  boolean admits(FluxObject object) {
    return (namespace.isEmpty() || object.concerns(namespace))
        && (kinds.isEmpty()
            || kinds.stream().anyMatch(kind -> object.id().is(kind.group(), kind.kind())))
        && selector.matches(object.json().path("metadata").path("labels"));
  }
}
