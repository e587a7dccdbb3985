package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.engines.build.Builder;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.engines.origin.Origins;
import dev.weir.services.query.Explanation.Definition;
import dev.weir.services.release.StoredReleases;
import dev.weir.values.fault.Headline;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tree;
import dev.weir.values.yaml.ParseCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Finds where an applied object is written down. For a Kustomization's object it builds the source.
 * For a release's object it reads Helm's record, and goes on to where the HelmRelease is defined.
 * The owner and its source are read anew each time, with the caller's rights; only what is made of
 * them is kept.
 */
record Definitions(KubeClient kube, LiveFacts facts, SourceAccess sources, Consumer<String> notes) {
  private static final int DEEPEST = 10;
  private static final long BYTES_PER_TEMPLATE = 400;

  /** The object's own, and those of the releases and instances that it comes from. */
  List<Definition> of(JsonNode object) {
    List<Definition> found = new ArrayList<>();
    JsonNode defined = object;
    while (found.size() < DEEPEST) {
      ObjectId id = ObjectId.of(defined);
      FluxObject owner = facts.ownerOf(defined).orElse(null);
      if (owner == null) {
        break;
      }
      if (owner.is("Kustomization")) {
        sourceOf(owner).ifPresent(source -> found.add(inSource(id, owner, source)));
        break;
      }
      found.add(
          new Definition(
              id, placesIn(owner).apply(id), owner.id(), owner.revision(), Optional.empty()));
      defined = owner.json();
    }
    return found;
  }

  /** The file and line, or the template, of each object of an owner; empty if it is not known. */
  Function<ObjectId, String> placesIn(FluxObject owner) {
    if (owner.is("Kustomization")) {
      Optional<Origins> origins = originsOf(owner);
      return id -> origins.flatMap(built -> built.find(id)).map(Location::toString).orElse("");
    }
    Map<ObjectId, StoredReleases.Template> templates = templatesOf(owner);
    return id ->
        Optional.ofNullable(templates.getOrDefault(id, templates.get(id.inNamespace(""))))
            .map(StoredReleases.Template::path)
            .orElse("");
  }

  /** The objects and hooks of a release, as its templates name them, each with its template. */
  Map<ObjectId, StoredReleases.Template> templatesOf(FluxObject owner) {
    JsonNode latest = owner.json().at("/status/history/0");
    if (!owner.is("HelmRelease") || owner.isRemote() || latest.isMissingNode()) {
      return Map.of();
    }
    StoredReleases releases = new StoredReleases(kube, Limits.DEFAULT);
    String namespace = owner.status("storageNamespace");
    try {
      return sources
          .recent()
          .get(
              kube.identity(),
              List.of("templates", namespace, latest),
              () ->
                  releases
                      .read(namespace, latest.path("name").asText(), latest.path("version").asInt())
                      .map(releases::templatesOf)
                      .orElse(Map.of()),
              templates -> BYTES_PER_TEMPLATE * templates.size());
    } catch (WeirException e) {
      // The record is a Secret, so what fails to parse in it is not quoted.
      String cause =
          KubeException.behind(e)
              .map(refusal ->
                  refusal.isForbidden()
                      ? "you may not read Helm's record, which is a Secret"
                      : WeirException.messageOf(refusal))
              .orElse("Helm's record cannot be decoded");
      notes.accept("The templates of %s are not known: %s.".formatted(owner.id(), cause));
      return Map.of();
    }
  }

  /** The build of a Kustomization's source as it is now. A note says why there is none. */
  Optional<Origins> originsOf(FluxObject kustomization) {
    try {
      return sourceOf(kustomization)
          .map(source ->
              sources
                  .recent()
                  .get(
                      kube.identity(),
                      List.of(
                          "origins",
                          kustomization.id(),
                          kustomization.json().path("spec"),
                          source.artifact().path("digest")),
                      () -> sources.read(source, files -> build(files, kustomization)),
                      Origins::heapSize));
    } catch (WeirException e) {
      notes.accept(
          "The files of %s are not known. %s".formatted(kustomization.id(), e.getMessage()));
      return Optional.empty();
    }
  }

  /** Its source, if the caller may read it and it has an artifact. */
  Optional<FluxObject> sourceOf(FluxObject owner) {
    return owner.sources().stream()
        .flatMap(source -> facts.find(source).stream())
        .filter(source -> source.artifact().isObject())
        .findFirst();
  }

  private Definition inSource(ObjectId id, FluxObject kustomization, FluxObject source) {
    Optional<Origins> origins = originsOf(kustomization);
    Optional<Location> place = origins.flatMap(built -> built.find(id));
    if (origins.isPresent() && place.isEmpty()) {
      notes.accept("No file of %s defines %s now.".formatted(kustomization.id(), id));
    }
    String revision = Revisions.offeredBy(source);
    return new Definition(
        id,
        place.map(Location::toString).orElse(""),
        source.id(),
        revision,
        Revisions.commitOf(source).or(() -> Revisions.commitIn(sources.checkout(), revision)));
  }

  /** A parent may have put a secret into the spec, so no failure that may quote that is told. */
  private static Origins build(Tree files, FluxObject kustomization) {
    try {
      return buildAsItIs(files, kustomization);
    } catch (WeirException e) {
      if (BuildDiff.EDITS.stream().noneMatch(kustomization.json().path("spec")::has)) {
        throw e;
      }
      ObjectNode plain = kustomization.json().deepCopy();
      plain.withObjectProperty("spec").remove(BuildDiff.EDITS);
      buildAsItIs(files, FluxObject.of(plain));
    }
    throw new WeirException("It does not build here: its patches or images do not apply");
  }

  private static Origins buildAsItIs(Tree files, FluxObject kustomization) {
    try {
      return Origins.of(
          new Builder(ParseCache.none(Limits.DEFAULT), Remotes.REFUSED, false),
          files,
          ApiJson.decode(kustomization.json(), Kustomization.class));
    } catch (WeirException | IllegalArgumentException e) {
      throw new WeirException(
          "It does not build here: " + Headline.of(WeirException.messageOf(e)), e);
    }
  }
}
