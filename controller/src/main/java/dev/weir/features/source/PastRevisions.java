package dev.weir.features.source;

import dev.weir.api.meta.GoDuration;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.GitInclude;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.GitRepositorySpec;
import dev.weir.api.source.GitRepositoryStatus;
import dev.weir.api.source.OCIRepository;
import dev.weir.api.source.OCIRepositorySpec;
import dev.weir.clients.git.GitClient;
import dev.weir.clients.git.GitCommit;
import dev.weir.clients.git.GitRemote;
import dev.weir.clients.git.GitSelector;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.oci.OciClient;
import dev.weir.clients.oci.OciManifest;
import dev.weir.clients.oci.Registry;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.pull.GitRemotes;
import dev.weir.services.pull.Inclusion;
import dev.weir.services.pull.OciAccess;
import dev.weir.services.pull.OciArtifact;
import dev.weir.services.pull.Secrets;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.source.PastFiles;
import dev.weir.services.source.SourceId;
import dev.weir.services.verify.Cosign;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.tree.IgnoreRules;
import dev.weir.values.tree.Tree;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Fetches a revision that a Git repository or a registry had earlier, for a {@link Rebuild}. Files
 * are selected by the rules in the source's status, since its spec may have changed meanwhile.
 */
record PastRevisions(
    GitClient git,
    GitRemotes remotes,
    OciClient oci,
    Cosign cosign,
    Artifacts artifacts,
    Limits limits)
    implements PastFiles {

  /** Whether one source may fetch for another, which takes that one's Secrets. */
  static boolean canFetch(SourceId source, ReconcileContext run) {
    return source.key().namespace().equals(run.key().namespace()) && hasPast(source);
  }

  private static boolean hasPast(SourceId source) {
    return source.kind().equals(GitRepository.KIND.kind())
        || source.kind().equals(OCIRepository.KIND.kind());
  }

  @Override
  public Tree filesOf(SourceId source, String revision, ReconcileContext run) {
    if (!hasPast(source)) {
      throw new WeirException("'%s' keeps no earlier revision".formatted(source));
    }
    if (source.kind().equals(GitRepository.KIND.kind())) {
      return verifiedFilesOf(gitRepository(source.key(), run), revision, run, Set.of());
    }
    OCIRepository repository =
        run.observe(OCIRepository.KIND, source.key(), OCIRepository::spec)
            .orElseThrow(() -> new WeirException("'%s' not found".formatted(source)));
    OciArtifact artifact = manifestOf(repository, revision, run);
    Optional.ofNullable(repository.spec().verify())
        .map(wanted -> cosign.policyOf(wanted, new Secrets(run, source.key())))
        .ifPresent(policy -> policy.verify().accept(artifact.registry(), artifact.digest()));
    OciManifest manifest = artifact.manifest();
    return run.memoryBudget()
        .admit(
            "the layer of " + source + " at " + revision, () -> artifact.files(manifest, limits));
  }

  /** The manifest of a revision such as {@code latest@sha256:...}, wherever its tag is now. */
  OciArtifact manifestOf(OCIRepository repository, String revision, ReconcileContext run) {
    OCIRepositorySpec spec = repository.spec();
    Deadline deadline = Deadline.after(GoDuration.parse(spec.timeout()));
    int at = revision.lastIndexOf('@');
    return new OciArtifact(
        oci.open(
            spec.url(),
            OciAccess.of(spec, run.kube(), new Secrets(run, Key.of(repository.metadata()))),
            deadline),
        repository.status().observedLayerSelector(),
        repository.status().observedIgnore(),
        revision.substring(0, Math.max(at, 0)),
        Registry.checkDigest(revision.substring(at + 1)));
  }

  /** The commit of a revision such as {@code main@sha1:...}, wherever its branch is now. */
  GitCommit commitOf(GitRepository repository, String revision, ReconcileContext run) {
    GitRepositorySpec spec = repository.spec();
    String sha = revision.replaceFirst(".*[:/]", "");
    String tag = revision.replaceFirst("@?sha1:\\w+$", "");
    // A tag's signature is in an object of its own, which only the tag's name leads to.
    boolean needsTag = spec.verify() != null && spec.verify().mode().startsWith("Tag");
    GitSelector selector =
        !needsTag || tag.isEmpty()
            ? new GitSelector.Commit(sha, "")
            : tag.startsWith("refs/") ? new GitSelector.Name(tag) : new GitSelector.Tag(tag);
    GitCommit commit = git.fetch(remoteOf(repository, run), selector, deadlineOf(spec));
    if (!commit.sha().equals(sha)) {
      throw new WeirException(
          "the tag '%s', whose signature must be verified, has moved to %s"
              .formatted(tag, commit.sha()));
    }
    return commit;
  }

  /** The files of a commit that the caller has verified, with the recorded includes. */
  Tree filesOf(GitRepository repository, GitCommit commit, ReconcileContext run) {
    return filesOf(repository, commit, run, Set.of());
  }

  private Tree filesOf(
      GitRepository repository, GitCommit commit, ReconcileContext run, Set<String> includers) {
    Set<String> path = new HashSet<>(includers);
    if (!path.add(repository.metadata().name())) {
      throw new WeirException("the includes form a cycle");
    }
    GitRepositoryStatus built = repository.status();
    if (built.observedInclude().size() != built.includedArtifacts().size()) {
      throw new WeirException("the status does not say which revisions were included");
    }
    GitRemote remote = remoteOf(repository, run);
    Tree tree =
        git.tree(
            remote,
            commit,
            built.observedSparseCheckout(),
            built.observedRecurseSubmodules(),
            deadlineOf(repository.spec()));
    for (int i = 0; i < built.observedInclude().size(); i++) {
      GitInclude include = built.observedInclude().get(i);
      Tree other =
          included(
              Key.of(repository.metadata()), include, built.includedArtifacts().get(i), run, path);
      tree = Inclusion.add(tree, include, other, limits);
    }
    return IgnoreRules.ofSource(tree, built.observedIgnore()).filter(tree);
  }

  private Tree included(
      Key includer,
      GitInclude include,
      Artifact recorded,
      ReconcileContext run,
      Set<String> includers) {
    GitRepository other = gitRepository(includer.resolve(null, include.repository().name()), run);
    Artifact current = other.status().artifact();
    return current != null && current.digest().equals(recorded.digest())
        ? artifacts.open(current)
        : verifiedFilesOf(other, recorded.revision(), run, includers);
  }

  private Tree verifiedFilesOf(
      GitRepository repository, String revision, ReconcileContext run, Set<String> includers) {
    GitCommit commit = commitOf(repository, revision, run);
    GitSignatures.checkForAnother(
        repository.spec(), commit, new Secrets(run, Key.of(repository.metadata())));
    return filesOf(repository, commit, run, includers);
  }

  private GitRemote remoteOf(GitRepository repository, ReconcileContext run) {
    return remotes.of(
        repository.spec(), new Secrets(run, Key.of(repository.metadata())), run.scrubber());
  }

  private static GitRepository gitRepository(Key key, ReconcileContext run) {
    return run.observe(
            GitRepository.KIND, key, found -> Optional.ofNullable(found.status().artifact()))
        .orElseThrow(() -> new WeirException("GitRepository '%s' not found".formatted(key)));
  }

  private static Deadline deadlineOf(GitRepositorySpec spec) {
    return Deadline.after(GoDuration.parse(spec.timeout()));
  }
}
