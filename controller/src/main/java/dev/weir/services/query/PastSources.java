package dev.weir.services.query;

import dev.weir.api.meta.ApiJson;
import dev.weir.api.source.GitInclude;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.GitRepositorySpec;
import dev.weir.api.source.OCIRepository;
import dev.weir.api.source.OCIRepositorySpec;
import dev.weir.clients.git.GitClient;
import dev.weir.clients.git.GitCommit;
import dev.weir.clients.git.GitRemote;
import dev.weir.clients.git.GitSelector;
import dev.weir.clients.github.GitHubTokens;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.oci.OciClient;
import dev.weir.clients.oci.Registry;
import dev.weir.engines.kustomize.GitBase;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.services.pull.GitRemotes;
import dev.weir.services.pull.Inclusion;
import dev.weir.services.pull.OciAccess;
import dev.weir.services.pull.OciArtifact;
import dev.weir.services.pull.Secrets;
import dev.weir.services.remote.RemoteResources;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.IgnoreRules;
import dev.weir.values.tree.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The files of sources at any revision, and remote bases, for one diff. A source's credentials are
 * read with the caller's rights. What is fetched lies in a temporary folder until this is closed,
 * so no other caller can get at it.
 */
final class PastSources implements Remotes, AutoCloseable {
  private static final int DEEPEST_INCLUDE = 5;

  private record Clients(Http http, Path folder, GitClient git, Remotes remotes) {}

  private final KubeClient kube;
  private final Kinds kinds;
  private final SourceAccess near;
  private final Supplier<Http> http;
  private final Deadline deadline;
  private final Thread atExit = new Thread(this::deleteFolder);
  private @Nullable Clients clients;
  private volatile boolean hasReadRemotes;

  PastSources(
      KubeClient kube, Kinds kinds, SourceAccess near, Supplier<Http> http, Deadline deadline) {
    this.kube = kube;
    this.kinds = kinds;
    this.near = near;
    this.http = http;
    this.deadline = deadline;
  }

  FluxObject source(ObjectId id) {
    return FluxObject.of(Subject.of(id).require(kube, kinds));
  }

  /**
   * Makes something of the files, from the caller's clone, the cluster's artifact or the source.
   */
  <T> T read(FluxObject source, String revision, Function<Tree, T> use) {
    return near.read(source, revision, () -> filesOf(source, revision, 0), use);
  }

  private Tree filesOf(FluxObject source, String revision, int depth) {
    boolean hasPast = source.is("GitRepository") || source.is("OCIRepository");
    if (revision.equals(source.revision())) {
      try {
        return near.fromCluster(source);
      } catch (WeirException e) {
        if (!hasPast) {
          throw e;
        }
      }
    }
    if (!hasPast) {
      throw new WeirException(
          "%s keeps only its present revision, so %s is gone; to see a change before it is applied, hold it with a DeployPolicy"
              .formatted(source.id(), Revisions.shorten(revision)));
    }
    Scrubber scrubber = new Scrubber();
    try {
      return source.is("GitRepository")
          ? fromGit(source, revision, scrubber, depth)
          : fromRegistry(source, revision);
    } catch (WeirException e) {
      throw new WeirException(
          "%s cannot be fetched from %s: %s. %s%s."
              .formatted(
                  Revisions.shorten(revision),
                  source.id(),
                  scrubber.scrub(WeirException.messageOf(e)),
                  adviceOn(e),
                  source.is("GitRepository")
                      ? ", or run weir ui in a clone that has the commit"
                      : ""),
          e);
    }
  }

  private static String adviceOn(WeirException failure) {
    if (KubeException.behind(failure).filter(KubeException::isForbidden).isPresent()) {
      return "A fetch takes the source's credentials, so ask for that right";
    }
    return WeirException.messageOf(failure).contains("No space left on device")
        ? "Give the console's temporary folder more room"
        : "Check that the source still has the revision, and that the console can reach it";
  }

  /**
   * Nothing records what an earlier commit included, so includes are at their present revisions.
   */
  private Tree fromGit(FluxObject source, String revision, Scrubber scrubber, int depth) {
    String sha =
        Revisions.shaOf(revision)
            .orElseThrow(() -> new WeirException("it is no whole commit hash"));
    if (depth > DEEPEST_INCLUDE) {
      throw new WeirException("its includes are nested too deeply");
    }
    GitRepositorySpec spec = ApiJson.decode(source.json(), GitRepository.class).spec();
    GitRemote remote =
        new GitRemotes(new GitHubTokens(clients().http(), InstantSource.system()))
            .of(spec, secretsOf(source), scrubber);
    GitClient git = clients().git();
    GitCommit commit = git.fetch(remote, new GitSelector.Commit(sha, ""), deadline);
    Tree tree = git.tree(remote, commit, spec.sparseCheckout(), spec.recurseSubmodules(), deadline);
    for (GitInclude include : spec.include()) {
      ObjectId id = source.id();
      FluxObject other =
          source(new ObjectId(id.group(), id.kind(), id.namespace(), include.repository().name()));
      tree =
          Inclusion.add(tree, include, filesOf(other, other.revision(), depth + 1), Limits.DEFAULT);
    }
    return IgnoreRules.ofSource(tree, spec.ignore()).filter(tree);
  }

  private Tree fromRegistry(FluxObject source, String revision) {
    OCIRepositorySpec spec = ApiJson.decode(source.json(), OCIRepository.class).spec();
    String digest = Registry.checkDigest(revision.substring(revision.lastIndexOf('@') + 1));
    Registry registry =
        new OciClient(clients().http())
            .open(spec.url(), OciAccess.of(spec, kube, secretsOf(source)), deadline);
    OciArtifact artifact =
        new OciArtifact(registry, spec.layerSelector(), spec.ignore(), "", digest);
    return artifact.files(artifact.manifest(), Limits.DEFAULT);
  }

  private Secrets secretsOf(FluxObject source) {
    String namespace = source.id().namespace();
    return new Secrets(
        namespace,
        name ->
            kube.get(ResourceType.SECRET.ref(namespace, name))
                .map(secret -> KubeJson.bytesOf(secret.path("data"))));
  }

  @Override
  public Blob file(String url) {
    return inTime().remotes().file(url);
  }

  @Override
  public Tree repository(GitBase base) {
    return inTime().remotes().repository(base);
  }

  /** Whether a build has had a remote base or file. */
  boolean hasReadRemotes() {
    return hasReadRemotes;
  }

  private Clients inTime() {
    hasReadRemotes = true;
    if (deadline.hasPassed()) {
      throw deadline.exceeded("the diff");
    }
    return clients();
  }

  private synchronized Clients clients() {
    if (clients == null) {
      Http client = http.get();
      try {
        Path folder = Files.createTempDirectory("weir-diff");
        GitClient git = new GitClient(folder, client);
        clients = new Clients(client, folder, git, new RemoteResources(client, git));
        // Ctrl-C must not leave the files of a private repository behind.
        Runtime.getRuntime().addShutdownHook(atExit);
      } catch (IOException e) {
        throw new WeirException("cannot create a temporary folder: " + e, e);
      }
    }
    return clients;
  }

  @Override
  public void close() {
    deleteFolder();
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException _) {
      // The process is ending.
    }
  }

  private synchronized void deleteFolder() {
    if (clients != null) {
      clients.git().close();
      if (!clients.folder().toFile().delete()) {
        clients.folder().toFile().deleteOnExit();
      }
    }
  }
}
