package dev.weir.services.release;

import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.engines.release.Documents;
import dev.weir.engines.release.ReleaseId;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.ObjectId;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads Helm's records outside a run, for a report. */
public record StoredReleases(KubeClient kube, Limits limits) {
  private static final String SOURCE = "# Source: ";

  public Optional<Release> read(String storageNamespace, String name, int version) {
    String secret = new ReleaseId(name, "", storageNamespace).secretPrefix() + ".v" + version;
    return kube.get(ResourceType.SECRET.ref(storageNamespace, secret))
        .map(found -> Encoding.decode(found, limits));
  }

  /** The path of the template that made one of a release's objects or hooks. */
  public Optional<String> templateOf(Release release, ObjectId id) {
    Stream<Map.Entry<String, String>> documents =
        ReleaseManifest.documentsOf(release.json().path("manifest").asText("")).stream()
            .filter(text -> text.startsWith(SOURCE))
            .map(text ->
                Map.entry(text.lines().findFirst().orElseThrow().substring(SOURCE.length()), text));
    return Stream.concat(
            documents,
            release.hooks().stream().map(hook -> Map.entry(hook.path(), hook.manifest())))
        .filter(document -> document.getValue().contains(id.name()))
        .filter(document ->
            Documents.objectsOf(document.getValue(), document.getKey(), limits).stream()
                .map(object -> object.id().inNamespace(id.namespace()))
                .anyMatch(id::equals))
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
