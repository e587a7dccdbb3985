package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.api.source.GitRepository;
import dev.weir.clients.http.Urls;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.Location;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.tree.TreePath;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a walk begins: who applies the cluster's folder, and which sources the checkout stands for.
 */
final class Entry {
  /** Where {@code flux bootstrap} puts everything, and its name for the source. */
  static final String FLUX_SYSTEM = "flux-system";

  private static final String BOOTSTRAP_SOURCE = "GitRepository/flux-system/flux-system";

  private Entry() {}

  /** The folder as a Kustomization with nothing in its spec but the path. */
  static OwnerNode folder(String path) {
    ObjectNode body = KubeJson.object().put("apiVersion", "v1").put("kind", OwnerNode.FOLDER);
    body.putObject("metadata").put("name", path.isEmpty() ? "." : path);
    body.putObject("spec").put("path", path).put("prune", true);
    return root(RenderedObject.given(new Manifest(body, Location.of(path))));
  }

  static OwnerNode root(RenderedObject manifest) {
    return new OwnerNode(
        new Address("", manifest.id()), manifest, Optional.empty(), Output.PENDING);
  }

  /** The Kustomization that applies the folder itself, as after a bootstrap. */
  static Optional<OwnerNode> ownerOf(
      Snapshot snapshot, List<RenderedObject> candidates, Set<String> checkoutSources) {
    return kustomizations(candidates)
        .filter(unit ->
            pathOf(unit).equals(snapshot.entry())
                && checkoutSources.contains(sourceOf(unit).toString()))
        .findFirst();
  }

  /**
   * The sources that the entry names. If it names several, those whose paths the checkout has, or
   * else the first. Of several that are not defined there, all but the main one are taken for
   * typos. A GitRepository that leads elsewhere than the main one only happens to have a like path.
   */
  static Set<String> checkoutSources(Snapshot snapshot, List<RenderedObject> objects) {
    List<Use> uses = objects.stream().map(Entry::root).flatMap(Entry::usesOf).toList();
    List<Use> fitting =
        uses.stream()
            .filter(use -> !use.path().isEmpty() && snapshot.checkout().isDirectory(use.path()))
            .toList();
    List<String> names = fitting.stream().map(Use::source).toList();
    Map<String, RenderedObject> defined = new HashMap<>();
    objects.forEach(item -> defined.putIfAbsent(item.id().toString(), item));
    defined.keySet().retainAll(names);
    String main =
        fitting.stream()
            .max(
                Comparator.<Use, Boolean>comparing(use -> use.path().equals(snapshot.entry()))
                    .thenComparing(use -> use.source().equals(BOOTSTRAP_SOURCE))
                    .thenComparing(use -> defined.containsKey(use.source()))
                    .thenComparingInt(use -> Collections.frequency(names, use.source())))
            .or(() -> uses.stream().filter(use -> !use.forChart()).findFirst())
            .map(Use::source)
            .orElse(BOOTSTRAP_SOURCE);
    RenderedObject own = defined.get(main);
    defined
        .values()
        .removeIf(other -> own != null && isGit(own) && isGit(other) && !leadAlike(own, other));
    return Stream.concat(Stream.of(main), defined.keySet().stream()).collect(Collectors.toSet());
  }

  private static boolean isGit(RenderedObject source) {
    return source.id().kind().equals(GitRepository.KIND.kind());
  }

  /** Whether two sources follow one ref of one repository, be it over SSH or over HTTPS. */
  static boolean leadAlike(RenderedObject one, RenderedObject other) {
    return repositoryOf(one).equals(repositoryOf(other)) && refOf(one).equals(refOf(other));
  }

  /** A branch or a tag in its full form, since {@code ref.name} can name it too. */
  private static String refOf(RenderedObject source) {
    JsonNode ref = source.body().at("/spec/ref");
    if (!isGit(source) || ref.has("commit") || ref.has("semver")) {
      return ref.toString();
    }
    return ref.path("name")
        .asText(
            ref.has("tag")
                ? "refs/tags/" + ref.path("tag").asText()
                : "refs/heads/" + ref.path("branch").asText("master"));
  }

  private static String repositoryOf(RenderedObject source) {
    return Urls.repositoryOf(source.body().at("/spec/url").asText());
  }

  /** The checkout stands for its sources on both sides of a diff, also where that cannot be so. */
  static List<Finding> redirections(
      Hierarchy before, Hierarchy after, Set<String> checkoutSources) {
    return checkoutSources.stream()
        .sorted()
        .flatMap(name ->
            after
                .find(name)
                .filter(now -> before.find(name).filter(was -> !leadAlike(was, now)).isPresent())
                .stream())
        .map(source ->
            new Finding(
                Finding.Severity.UNRESOLVED,
                source.label(),
                "has another URL or ref than before, and the checkout still stands for it; to fetch both, pass --checkout=none"))
        .toList();
  }

  /** A path in a source. */
  private record Use(String source, String path, boolean forChart) {}

  private static Stream<Use> usesOf(OwnerNode unit) {
    Address address = unit.address();
    if (address.is(ArtifactGenerator.KIND)) {
      return unit.spec()
          .path("sources")
          .valueStream()
          .flatMap(input -> {
            String prefix = "@" + input.path("alias").asText() + "/";
            return unit.spec().path("artifacts").findValuesAsText("from").stream()
                .filter(from -> from.startsWith(prefix))
                .map(from ->
                    new Use(
                        address.source(input).toString(),
                        TreePath.confine(
                            from.substring(prefix.length()).replaceFirst("[*?{\\[].*", "")),
                        false));
          });
    }
    JsonNode chart = unit.spec().at("/chart/spec");
    if (unit.isRelease()
        && chart.at("/sourceRef/kind").asText().equals(GitRepository.KIND.kind())) {
      return Stream.of(
          new Use(
              address.source(chart.path("sourceRef")).toString(),
              TreePath.confine(chart.path("chart").asText()),
              true));
    }
    return address.is(Kustomization.KIND) && !sourceOf(unit).is(ExternalArtifact.KIND)
        ? Stream.of(new Use(sourceOf(unit).toString(), pathOf(unit), false))
        : Stream.empty();
  }

  private static Stream<OwnerNode> kustomizations(List<RenderedObject> objects) {
    return objects.stream().map(Entry::root).filter(unit -> unit.address().is(Kustomization.KIND));
  }

  private static String pathOf(OwnerNode unit) {
    return TreePath.confine(unit.spec().path("path").asText(""));
  }

  static Address sourceOf(OwnerNode unit) {
    return unit.address().source(unit.spec().path("sourceRef"));
  }
}
