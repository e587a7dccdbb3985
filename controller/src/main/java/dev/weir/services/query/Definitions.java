package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.git.LocalRepository;
import dev.weir.engines.build.Builder;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.engines.origin.Origins;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.query.Explanation.Definition;
import dev.weir.services.release.StoredReleases;
import dev.weir.values.fault.Headline;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.IgnoreRules;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import dev.weir.values.yaml.ParseCache;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Finds where an applied object is written down. For a Kustomization's object it builds the source,
 * from the caller's checkout if that has the commit, and otherwise from the cluster's artifact. For
 * a release's object it reads Helm's record, and goes on to where the HelmRelease is defined.
 */
record Definitions(
    LiveFacts facts,
    StoredReleases releases,
    Optional<LocalRepository> checkout,
    Artifacts.Download download,
    Consumer<String> notes) {
  /** A NetworkPolicy drops the packets, and nobody wants to wait for that to time out. */
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  private static final int DEEPEST = 10;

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
        inSource(id, owner).ifPresent(found::add);
        break;
      }
      found.add(
          new Definition(
              id, templateOf(id, owner), owner.id(), owner.revision(), Optional.empty()));
      defined = owner.json();
    }
    return found;
  }

  private String templateOf(ObjectId id, FluxObject owner) {
    JsonNode latest = owner.json().at("/status/history/0");
    if (!owner.is("HelmRelease") || latest.isMissingNode()) {
      return "";
    }
    try {
      return releases
          .read(
              owner.status("storageNamespace"),
              latest.path("name").asText(),
              latest.path("version").asInt())
          .flatMap(release -> releases.templateOf(release, id))
          .orElse("");
    } catch (WeirException e) {
      notes.accept("The template of %s is not known: %s".formatted(id, e.getMessage()));
      return "";
    }
  }

  private Optional<Definition> inSource(ObjectId id, FluxObject kustomization) {
    return kustomization.sources().stream()
        .flatMap(source -> facts.find(source).stream())
        .filter(source -> source.artifact().isObject())
        .findFirst()
        .map(source -> {
          String revision = Revisions.offeredBy(source);
          return new Definition(
              id,
              placeOf(id, kustomization, source),
              source.id(),
              revision,
              Revisions.commitOf(source).or(() -> Revisions.commitIn(checkout, revision)));
        });
  }

  /** A partial clone has the commit and may lack its files, so the artifact gets a try too. */
  private String placeOf(ObjectId id, FluxObject kustomization, FluxObject source) {
    String failure = "";
    List<Supplier<Optional<Tree>>> copies =
        List.of(() -> fromCheckout(source), () -> fromCluster(source));
    for (Supplier<Optional<Tree>> copy : copies) {
      try {
        Optional<Tree> files = copy.get();
        if (files.isPresent()) {
          return placeIn(files.get(), id, kustomization);
        }
      } catch (WeirException | IllegalArgumentException e) {
        failure = Headline.of(WeirException.messageOf(e));
      }
    }
    if (!failure.isEmpty()) {
      notes.accept(
          "The file of %s is not known, since %s does not build here: %s"
              .formatted(id, kustomization.id(), failure));
    }
    return "";
  }

  private String placeIn(Tree files, ObjectId id, FluxObject kustomization) {
    Builder builder = new Builder(ParseCache.none(Limits.DEFAULT), Remotes.REFUSED, false);
    Optional<Location> place =
        Origins.of(builder, files, ApiJson.decode(kustomization.json(), Kustomization.class))
            .find(id);
    if (place.isEmpty()) {
      notes.accept("No file of %s defines %s now.".formatted(kustomization.id(), id));
    }
    return place.map(Location::toString).orElse("");
  }

  /** Only where the artifact is the commit's files and no more. */
  private Optional<Tree> fromCheckout(FluxObject source) {
    JsonNode spec = source.json().path("spec");
    if (!source.is("GitRepository")
        || !spec.path("include").isEmpty()
        || spec.path("recurseSubmodules").asBoolean()) {
      return Optional.empty();
    }
    return Revisions.shaOf(source.revision())
        .flatMap(
            sha -> checkout.filter(git -> git.find(sha).isPresent()).map(git -> git.treeOf(sha)))
        .map(tree -> IgnoreRules.ofSource(tree, spec.path("ignore").textValue()).filter(tree));
  }

  private Optional<Tree> fromCluster(FluxObject source) {
    FutureTask<InputStream> opening =
        new FutureTask<>(() -> download.open(source.artifact().path("url").asText()));
    Thread.startVirtualThread(opening);
    String failure;
    try (InputStream in = opening.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
      String name = source.id().toString();
      return Optional.of(
          Digests.verified(
              source.artifact().path("digest").asText(),
              in,
              name,
              archive -> Tarballs.read(archive, Limits.DEFAULT, name)));
    } catch (TimeoutException | InterruptedException _) {
      failure = "it did not come in " + PATIENCE.toSeconds() + " s";
    } catch (ExecutionException e) {
      failure = WeirException.messageOf(e.getCause() == null ? e : e.getCause());
    } catch (IOException | WeirException e) {
      failure = WeirException.messageOf(e);
    }
    notes.accept(
        "To see the file and line, run this in a clone that has the commit. The artifact of %s cannot be read: %s"
            .formatted(source.id(), failure));
    return Optional.empty();
  }
}
