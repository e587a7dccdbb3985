package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.git.LocalRepository;
import dev.weir.services.artifact.Artifacts;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.IgnoreRules;
import dev.weir.values.tree.Links;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * How a query gets at the files of sources.
 *
 * @param checkout the caller's own clone, which may have the commits
 * @param download opens the URL of an artifact
 */
public record SourceAccess(
    Optional<LocalRepository> checkout, Artifacts.Download download, RecentReads recent) {
  /** A NetworkPolicy drops the packets, and nobody wants to wait for that to time out. */
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  /** Makes something of a source's present files, from the checkout or the cluster's artifact. */
  <T> T read(FluxObject source, Function<Tree, T> use) {
    return read(source, source.revision(), () -> fromCluster(source), use);
  }

  /**
   * Makes something of a revision's files, from the checkout if that has the commit. A partial
   * clone has the commit and may lack its files, so {@code elsewhere} gets a try after a failure
   * too.
   */
  <T> T read(FluxObject source, String revision, Supplier<Tree> elsewhere, Function<Tree, T> use) {
    Optional<WeirException> local = Optional.empty();
    try {
      Optional<T> made = fromCheckout(source, revision).map(use);
      if (made.isPresent()) {
        return made.get();
      }
    } catch (WeirException e) {
      local = Optional.of(e);
    }
    Tree files;
    try {
      files = elsewhere.get();
    } catch (WeirException e) {
      throw local.orElse(e);
    }
    return use.apply(files);
  }

  /** Only where the artifact is the commit's files and no more. */
  Optional<Tree> fromCheckout(FluxObject source, String revision) {
    JsonNode spec = source.json().path("spec");
    if (!source.is("GitRepository")
        || !spec.path("include").isEmpty()
        || spec.path("recurseSubmodules").asBoolean()) {
      return Optional.empty();
    }
    List<String> folders = spec.path("sparseCheckout").valueStream().map(JsonNode::asText).toList();
    return Revisions.shaOf(revision)
        .flatMap(
            sha -> checkout.filter(git -> git.find(sha).isPresent()).map(git -> git.treeOf(sha)))
        .map(tree -> Links.sparse(tree, folders, Limits.DEFAULT))
        .map(tree -> IgnoreRules.ofSource(tree, spec.path("ignore").textValue()).filter(tree));
  }

  Tree fromCluster(FluxObject source) {
    FutureTask<InputStream> opening =
        new FutureTask<>(() -> download.open(source.artifact().path("url").asText()));
    Thread.startVirtualThread(opening);
    String failure;
    try (InputStream in = opening.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
      String name = source.id().toString();
      return Digests.verified(
          source.artifact().path("digest").asText(),
          in,
          name,
          archive -> Tarballs.read(archive, Limits.DEFAULT, name));
    } catch (TimeoutException | InterruptedException _) {
      failure = "it did not come in " + PATIENCE.toSeconds() + " s";
    } catch (ExecutionException e) {
      failure = WeirException.messageOf(e.getCause() == null ? e : e.getCause());
    } catch (IOException | WeirException e) {
      failure = WeirException.messageOf(e);
    }
    throw new WeirException(
        "The artifact of %s cannot be read: %s%s"
            .formatted(
                source.id(),
                failure,
                source.is("GitRepository")
                    ? ". `weir why` and `weir ui` do without it in a clone that has the commit"
                    : ""));
  }
}
