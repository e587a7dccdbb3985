package dev.weir.features.preview;

import dev.weir.api.source.AliasedSource;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.ArtifactGeneratorSpec;
import dev.weir.api.source.Bucket;
import dev.weir.api.source.BucketSpec;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.GitRepositorySpec;
import dev.weir.api.source.OCIRepository;
import dev.weir.clients.git.GitRemote;
import dev.weir.engines.generator.Generator;
import dev.weir.services.pull.BucketFiles;
import dev.weir.services.pull.Inclusion;
import dev.weir.services.pull.Secrets;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.tree.Glob;
import dev.weir.values.tree.IgnoreRules;
import dev.weir.values.tree.Links;
import dev.weir.values.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The files of each source at one revision of the checkout. */
final class Sources {
  /**
   * Stands for the commit, which would otherwise show as a change in each chart that carries it.
   */
  private static final String LOCAL_REVISION = "sha1:" + "0".repeat(40);

  record Content(Tree tree, String revision) {
    static Content local(Tree tree) {
      return new Content(tree, LOCAL_REVISION);
    }

    boolean isLocal() {
      return revision.equals(LOCAL_REVISION);
    }
  }

  private final Snapshot snapshot;
  private final Set<String> checkoutSources;
  private final Downloads downloads;
  private final Limits limits;
  private final Memo<List<Object>, Tree> assembled = new Memo<>();

  Sources(Snapshot snapshot, Set<String> checkoutSources, Downloads downloads, Limits limits) {
    this.snapshot = snapshot;
    this.checkoutSources = checkoutSources;
    this.downloads = downloads;
    this.limits = limits;
  }

  Content open(Attempt attempt, Address source) {
    Content content = open(attempt, source, List.of());
    if (content.isLocal()) {
      attempt.noteFiles(content.tree());
    }
    return content;
  }

  /** The folder that the user has put in the place of a source, by its name or by its URL. */
  Optional<Tree> override(Attempt attempt, Address source) {
    return Optional.ofNullable(snapshot.overrides().get(source.toString()))
        .or(() -> attempt.world().find(source).flatMap(item -> override(urlOf(item))));
  }

  Optional<Tree> override(String url) {
    return Optional.ofNullable(snapshot.overrides().get(url.replaceFirst("/+$", "")));
  }

  private Content open(Attempt attempt, Address source, List<Address> includers) {
    if (includers.contains(source)) {
      throw new WeirException("the sources include each other: " + includers);
    }
    List<Address> chain = Stream.concat(includers.stream(), Stream.of(source)).toList();
    Optional<Tree> local =
        override(attempt, source)
            .or(() -> Optional.of(snapshot.checkout()).filter(_ -> isCheckout(attempt, source)));
    if (local.isPresent()) {
      return new Content(standIn(attempt, local.get(), chain), LOCAL_REVISION);
    }
    if (source.is(ExternalArtifact.KIND)) {
      return generated(attempt, source, chain);
    }
    RenderedObject item = requireKnown(attempt, source);
    if (source.is(OCIRepository.KIND)) {
      return downloads.oci(item.as(OCIRepository.class).spec(), secretsOf(attempt, source));
    }
    if (source.is(Bucket.KIND)) {
      return downloads.bucket(item.as(Bucket.class).spec(), secretsOf(attempt, source));
    }
    if (!source.is(GitRepository.KIND)) {
      throw unsupported(source);
    }
    GitRepositorySpec spec = item.as(GitRepository.class).spec();
    GitRemote.checkUrl(spec.url());
    Content fetched = downloads.git(spec, secretsOf(attempt, source));
    return new Content(artifactOf(attempt, fetched.tree(), spec, chain), fetched.revision());
  }

  /** What the last source of the chain would make of these files, if it held them. */
  private Tree standIn(Attempt attempt, Tree files, List<Address> chain) {
    Address source = chain.getLast();
    RenderedObject item = attempt.world().find(source).orElse(null);
    if (item != null && source.is(GitRepository.KIND)) {
      return artifactOf(attempt, files, item.as(GitRepository.class).spec(), chain);
    }
    if (item != null && source.is(Bucket.KIND)) {
      BucketSpec spec = item.as(Bucket.class).spec();
      return assembled.get(List.of(files, spec), () -> BucketFiles.select(files, spec));
    }
    return filtered(files, item == null ? "" : item.body().at("/spec/ignore").asText(""));
  }

  /**
   * What an ArtifactGenerator makes under this name. Any other ExternalArtifact is a third party's.
   */
  private Content generated(Attempt attempt, Address source, List<Address> chain) {
    List<Address> generators =
        attempt.world().known().entrySet().stream()
            .filter(entry -> mayGenerate(entry.getKey(), entry.getValue(), source))
            .map(Map.Entry::getKey)
            .toList();
    Key key = new Key(source.id().namespace(), source.id().name());
    for (Address address : generators) {
      ArtifactGeneratorSpec spec = attempt.require(address).as(ArtifactGenerator.class).spec();
      Generator generator =
          new Generator(new Key(address.id().namespace(), address.id().name()), spec, limits);
      Function<String, Tree> inputs = inputsOf(attempt, address, spec, chain);
      for (Generator.Output output : generator.outputs(inputs)) {
        if (output.key().equals(key)) {
          List<Tree> trees =
              output.spec().copy().stream()
                  .map(copy -> inputs.apply(Generator.aliasOf(copy.from())))
                  .toList();
          return new Content(
              assembled.get(List.of(output, trees), () -> generator.assemble(output, inputs)),
              LOCAL_REVISION);
        }
      }
    }
    if (!generators.isEmpty()) {
      attempt.require(source);
    }
    throw unsupported(source);
  }

  /** Whether it is a generator whose spec can put an artifact into the namespace of this one. */
  private static boolean mayGenerate(Address address, RenderedObject item, Address artifact) {
    String own = address.id().namespace();
    return address.is(ArtifactGenerator.KIND)
        && address.cluster().equals(artifact.cluster())
        && item.body()
            .at("/spec/artifacts")
            .valueStream()
            .map(output -> output.path("namespace").asText(""))
            .map(namespace -> namespace.isEmpty() ? own : namespace)
            .anyMatch(namespace ->
                Glob.matches(namespace.replaceAll("\\{\\w+}", "*"), artifact.id().namespace()));
  }

  /** The files of a generator's sources, by their aliases. */
  Function<String, Tree> inputsOf(
      Attempt attempt, Address generator, ArtifactGeneratorSpec spec, List<Address> chain) {
    return alias -> {
      AliasedSource input =
          spec.sources().stream()
              .filter(one -> one.alias().equals(alias))
              .findFirst()
              .orElseThrow();
      return open(attempt, generator.source(input.kind(), input.namespace(), input.name()), chain)
          .tree();
    };
  }

  private static UnresolvedException unsupported(Address source) {
    return new UnresolvedException(
        "%s is not fetched; give its files with --source %s=DIR".formatted(source, source));
  }

  /** Nothing is fetched from an address that is only a guess. */
  static RenderedObject requireKnown(Attempt attempt, Address source) {
    RenderedObject item = attempt.require(source);
    if (Configs.holdsPlaceholder(item.body().path("spec"))) {
      throw new UnresolvedException(item.label() + " has an unresolved variable");
    }
    return item;
  }

  /** A Secret that is not known counts as empty, since much can be fetched without one. */
  static Secrets secretsOf(Attempt attempt, Address source) {
    return new Secrets(
        source.id().namespace(),
        name ->
            Configs.secret(attempt, source.resolve("", "Secret", null, name))
                .or(() -> Optional.of(Map.of())));
  }

  /**
   * So is any other source with the same URL and ref, such as a tenant's view of the repository.
   */
  private boolean isCheckout(Attempt attempt, Address source) {
    if (checkoutSources.contains(source.toString())) {
      return true;
    }
    RenderedObject item =
        attempt.world().find(source).filter(_ -> source.is(GitRepository.KIND)).orElse(null);
    return item != null
        && checkoutSources.stream()
            .map(name -> name.split("/", 3))
            .filter(parts -> parts.length == 3)
            .flatMap(
                parts -> attempt.world().find(source.source(parts[0], parts[1], parts[2])).stream())
            .anyMatch(own -> Entry.leadAlike(own, item));
  }

  private static String urlOf(RenderedObject source) {
    return source.body().at("/spec/url").asText();
  }

  private Tree artifactOf(
      Attempt attempt, Tree files, GitRepositorySpec spec, List<Address> chain) {
    List<Tree> included =
        spec.include().stream()
            .map(include ->
                open(
                        attempt,
                        chain
                            .getLast()
                            .source(GitRepository.KIND.kind(), null, include.repository().name()),
                        chain)
                    .tree())
            .toList();
    Tree all =
        assembled.get(
            List.of(files, spec.sparseCheckout(), spec.include(), included),
            () -> {
              Tree tree = Links.sparse(files, spec.sparseCheckout(), limits);
              for (int i = 0; i < included.size(); i++) {
                tree = Inclusion.add(tree, spec.include().get(i), included.get(i), limits);
              }
              return tree;
            });
    return filtered(all, Objects.toString(spec.ignore(), ""));
  }

  Tree checkout() {
    return filtered(snapshot.checkout(), "");
  }

  private Tree filtered(Tree tree, String ignore) {
    return assembled.get(
        List.of(tree, ignore), () -> IgnoreRules.ofSource(tree, ignore).filter(tree));
  }
}
