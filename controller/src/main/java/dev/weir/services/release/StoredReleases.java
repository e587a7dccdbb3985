package dev.weir.services.release;

import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.engines.release.Documents;
import dev.weir.engines.release.ReleaseId;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Reads Helm's records outside a run, for a report. */
public record StoredReleases(KubeClient kube, Limits limits) {
  private static final String SOURCE = "# Source: ";

  public Optional<Release> read(String storageNamespace, String name, int version) {
    String secret = new ReleaseId(name, "", storageNamespace).secretPrefix() + ".v" + version;
    return kube.get(ResourceType.SECRET.ref(storageNamespace, secret))
        .map(found -> Encoding.decode(found, limits));
  }

  /** The template that has made an object or a hook. */
  public record Template(String path, boolean isHook) {}

  /** By each object and hook of a release, whose namespace is empty if its template has none. */
  public Map<ObjectId, Template> templatesOf(Release release) {
    Map<ObjectId, Template> templates = new HashMap<>();
    BiConsumer<String, Template> add =
        (text, template) ->
            Documents.objectsOf(text, template.path(), limits)
                .forEach(object -> templates.putIfAbsent(object.id(), template));
    for (String text : ReleaseManifest.documentsOf(release.json().path("manifest").asText(""))) {
      String first = text.lines().findFirst().orElse("");
      add.accept(
          text,
          new Template(first.startsWith(SOURCE) ? first.substring(SOURCE.length()) : "", false));
    }
    release.hooks().forEach(hook -> add.accept(hook.manifest(), new Template(hook.path(), true)));
    return Map.copyOf(templates);
  }
}
