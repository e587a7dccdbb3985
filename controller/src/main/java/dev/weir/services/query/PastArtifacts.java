package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.kustomize.HistoryEntry;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.source.AliasedSource;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.ArtifactGeneratorSpec;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.OutputArtifact;
import dev.weir.engines.generator.Generator;
import dev.weir.engines.plan.GeneratorRule;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.FirstRun;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The earlier files of a Kustomization's generated ExternalArtifact, for one diff. Nothing stores
 * them, so the generator runs again on the revision of its source that the history names.
 *
 * <p>The result counts only if it is known to be what was applied. As a rule the artifact's
 * revision is its digest, which proves that. But an artifact may borrow its source's revision, and
 * Flux's digests cannot be made here, since its tarballs have other bytes. Then all files must come
 * from that one revision, and the generator must be as it was.
 */
final class PastArtifacts {
  /** The source whose revision is on record. */
  private record Origin(String alias, String revision, boolean hasDigest) {}

  private final PastSources past;
  private final FluxObject owner;
  private final FluxObject artifact;
  private final FluxObject generator;
  private final ArtifactGeneratorSpec spec;
  private final Map<String, Tree> present = new HashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();

  private PastArtifacts(PastSources past, FluxObject owner, FluxObject artifact) {
    this.past = past;
    this.owner = owner;
    this.artifact = artifact;
    this.generator = past.source(artifact.sources().getFirst());
    this.spec = ApiJson.decode(generator.json(), ArtifactGenerator.class).spec();
  }

  /** Nothing unless the owner's source names a generator as its maker. */
  static Optional<PastArtifacts> of(PastSources past, FluxObject owner, FluxObject source) {
    return source.is("ExternalArtifact") && !source.sources().isEmpty()
        ? Optional.of(new PastArtifacts(past, owner, source))
        : Optional.empty();
  }

  /** What could not be checked in the reads so far. */
  List<String> notes() {
    return List.copyOf(notes);
  }

  /** Makes something of the files that the artifact had at a revision. */
  <T> T read(String revision, Function<Tree, T> use) {
    Optional<HistoryEntry> entry = entryOf(revision);
    if (revision.equals(artifact.revision())) {
      try {
        return past.read(artifact, revision, use);
      } catch (WeirException e) {
        // Flux's NetworkPolicy often keeps the console from its artifacts.
        if (entry.isEmpty()) {
          throw e;
        }
      }
    }
    return generate(
        revision,
        entry.orElseThrow(() ->
            unknown(
                revision,
                "the history of %s does not tell what it was made from".formatted(owner.id()),
                "Choose a revision that it has applied")),
        use);
  }

  private Optional<HistoryEntry> entryOf(String revision) {
    return owner
        .json()
        .at("/status/history")
        .valueStream()
        .map(entry -> ApiJson.decode(entry, HistoryEntry.class))
        .filter(entry ->
            revision.equals(entry.metadata().get("revision"))
                || revision.equals(Changes.versionOf(entry)))
        .findFirst();
  }

  private <T> T generate(String revision, HistoryEntry entry, Function<Tree, T> use) {
    String maker = artifact.json().at("/metadata/labels").path(GeneratorRule.UID_LABEL).asText();
    if (!maker.equals(generator.json().at("/metadata/uid").asText())) {
      throw unknown(revision, generator.id() + " has not made it", "See the generator's status");
    }
    Generator engine = new Generator(keyOf(generator), spec, Limits.DEFAULT);
    // With a pathPattern, only the present files tell which template gives this artifact.
    Origin origin = originOf(revision, entry, outputOf(engine, this::presentOf, revision).spec());
    FluxObject source = sourceOf(origin.alias());
    if (source.is("OCIRepository") && !origin.revision().contains("sha256:")) {
      throw unknown(
          revision,
          "the history names a commit, and not the digest that %s had".formatted(source.id()),
          "Compare the commits in Git");
    }
    return past.read(
        source,
        origin.revision(),
        files -> {
          Function<String, Tree> trees =
              alias -> alias.equals(origin.alias()) ? files : presentOf(alias);
          Generator.Output output = outputOf(engine, trees, revision);
          Tree made = engine.assemble(output, trees);
          ArtifactStore.Content tarball = out -> Tarballs.write(made, out);
          if (!origin.hasDigest() || !revision.endsWith("@" + tarball.digest())) {
            requireUnchanged(revision, entry, origin, source, output.spec());
          }
          return use.apply(made);
        });
  }

  private Generator.Output outputOf(
      Generator engine, Function<String, Tree> trees, String revision) {
    return engine.outputs(trees).stream()
        .filter(output -> output.key().equals(keyOf(artifact)))
        .findFirst()
        .orElseThrow(() ->
            unknown(
                revision, generator.id() + " no longer makes it", "Compare the commits in Git"));
  }

  private Origin originOf(String revision, HistoryEntry entry, OutputArtifact output) {
    Optional<String> lender = aliasIn(output.revision());
    if (lender.isPresent()) {
      return new Origin(lender.get(), revision, false);
    }
    return aliasIn(output.originRevision())
        .flatMap(alias ->
            Optional.ofNullable(entry.metadata().get("originRevision"))
                .map(commit -> new Origin(alias, commit, true)))
        .orElseThrow(() ->
            unknown(
                revision,
                "nothing records the commit that it was made from",
                "With originRevision on the artifact in %s, later revisions can be compared"
                    .formatted(generator.id())));
  }

  /** For files that no digest has confirmed. */
  private void requireUnchanged(
      String revision, HistoryEntry entry, Origin origin, FluxObject source, OutputArtifact made) {
    String remedy = "Choose a later revision, or compare the commits in Git";
    if (origin.hasDigest() && FirstRun.isRecordedIn(entry)) {
      throw unknown(
          revision,
          "%s now makes other files of %s, so it or one of its sources has changed since"
              .formatted(generator.id(), Revisions.shorten(origin.revision())),
          remedy);
    }
    if (!source.json().at("/spec/include").isEmpty()
        || made.copy().stream()
            .anyMatch(copy -> !Generator.aliasOf(copy.from()).equals(origin.alias()))) {
      throw unknown(
          revision,
          "it has files of several sources, and the history has the revision of only one",
          "Compare the commits in Git");
    }
    if (!isUnchangedSince(FirstRun.of(entry).time())) {
      throw unknown(revision, generator.id() + " has been edited since", remedy);
    }
    notes.add(
        "Earlier files are made again by %s, which has not been edited since. No digest confirms them, and today's ignore rules of the source apply."
            .formatted(generator.id()));
  }

  /** Times are in whole seconds, so an edit within the same second may have come later. */
  private boolean isUnchangedSince(Instant applied) {
    JsonNode metadata = generator.json().path("metadata");
    return metadata.path("generation").asLong() == 1
        ? FluxObject.timeOf(metadata.path("creationTimestamp"))
            .filter(created -> !created.isAfter(applied))
            .isPresent()
        : generator.editedAt().filter(applied::isAfter).isPresent();
  }

  private Tree presentOf(String alias) {
    return present.computeIfAbsent(
        alias,
        _ -> {
          FluxObject source = sourceOf(alias);
          return past.read(source, source.revision(), files -> files);
        });
  }

  private FluxObject sourceOf(String alias) {
    AliasedSource named =
        spec.sources().stream()
            .filter(each -> each.alias().equals(alias))
            .findFirst()
            .orElseThrow();
    Key key = keyOf(generator).resolve(named.namespace(), named.name());
    return past.source(
        new ObjectId(GitRepository.KIND.group(), named.kind(), key.namespace(), key.name()));
  }

  private static Optional<String> aliasIn(@Nullable String reference) {
    return Optional.ofNullable(reference).filter(text -> !text.isEmpty()).map(Generator::aliasOf);
  }

  private static Key keyOf(FluxObject object) {
    return new Key(object.id().namespace(), object.id().name());
  }

  private WeirException unknown(String revision, String why, String remedy) {
    return new WeirException(
        "%s of %s cannot be made again: %s. %s."
            .formatted(Revisions.shorten(revision), artifact.id(), why, remedy));
  }
}
