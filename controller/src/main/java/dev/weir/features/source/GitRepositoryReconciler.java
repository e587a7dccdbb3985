package dev.weir.features.source;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.GoDuration;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.GitRepository;
import dev.weir.api.source.GitRepositorySpec;
import dev.weir.api.source.GitRepositoryStatus;
import dev.weir.clients.git.EmptyRepositoryException;
import dev.weir.clients.git.GitClient;
import dev.weir.clients.git.GitCommit;
import dev.weir.clients.git.GitRemote;
import dev.weir.clients.git.GitSelector;
import dev.weir.clients.http.Deadline;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.pull.GitRemotes;
import dev.weir.services.pull.Secrets;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.tree.IgnoreRules;
import dev.weir.values.tree.PiecedTarball;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** Turns the selected commit of a Git repository into an artifact. */
final class GitRepositoryReconciler extends SourceReconciler<GitRepository> {
  private static final String GIT_FAILED = "GitOperationFailed";
  private static final int LONGEST_SUBJECT = 50;

  /** Holding the last commit keeps its clone, so that the next fetch brings only what is new. */
  private record Held(AtomicReference<GitCommit> commit) {}

  private final GitClient git;
  private final GitRemotes remotes;
  private final Artifacts artifacts;
  private final PastRevisions past;
  private final Limits limits;

  GitRepositoryReconciler(
      ArtifactStore store,
      Artifacts artifacts,
      GitClient git,
      GitRemotes remotes,
      PastRevisions past,
      Limits limits) {
    super(store);
    this.git = git;
    this.remotes = remotes;
    this.artifacts = artifacts;
    this.past = past;
    this.limits = limits;
  }

  @Override
  public ApiKind<GitRepository> kind() {
    return GitRepository.KIND;
  }

  @Override
  Outcome produce(GitRepository repository, SourceRun run) {
    GitRepositorySpec spec = repository.spec();
    GitRemote remote =
        run.during(
            Stage.FETCH,
            Secrets.FAILED,
            () -> remotes.of(spec, new Secrets(run.run()), run.run().scrubber()));
    Includes includes =
        run.during(Stage.INCLUDE, "NotFound", () -> Includes.resolve(spec.include(), run.run()));
    Deadline deadline = Deadline.after(GoDuration.parse(spec.timeout()));
    GitCommit commit = run.during(Stage.FETCH, GIT_FAILED, () -> fetch(remote, spec, deadline));
    run.run().memory(Held.class, () -> new Held(new AtomicReference<>())).commit().set(commit);
    GitSignatures.check(spec, commit, run.run());
    if (!run.has(commit.revision()) || !isBuiltAsSpecified(repository, includes)) {
      run.outdatedBy("NewRevision", commit.revision());
      Tree own =
          run.during(
              Stage.FETCH,
              GIT_FAILED,
              () ->
                  git.tree(
                      remote, commit, spec.sparseCheckout(), spec.recurseSubmodules(), deadline));
      Tree all =
          run.during(Stage.STORE, "CopyFailure", () -> includes.addTo(own, artifacts, limits));
      run.store((store, directory) ->
          store.putTree(
              directory,
              commit.sha() + ".tar.gz",
              commit.revision(),
              commit.info().asMetadata(),
              IgnoreRules.ofSource(all, spec.ignore()).filter(all)));
      recordHowBuilt(spec, includes, run.run().status());
    }
    return run.done(successOf(commit), spec.interval());
  }

  @Override
  void rebuild(GitRepository repository, Artifact recorded, SourceRun run) {
    GitCommit commit = past.commitOf(repository, recorded.revision(), run.run());
    GitSignatures.check(repository.spec(), commit, run.run());
    Tree files = past.filesOf(repository, commit, run.run());
    if (!repository.status().observedInclude().isEmpty()) {
      // The included repositories' own rules and includes are known only as they are now.
      // An earlier Weir, which wrote every tarball in one piece, may have recorded the digest.
      Rebuild.requireMatch(
          recorded, out -> PiecedTarball.write(files, out), out -> Tarballs.write(files, out));
    }
    run.store((store, directory) ->
        store.putTree(
            directory, commit.sha() + ".tar.gz", recorded.revision(), recorded.metadata(), files));
  }

  @Override
  void refuseUnsupported(GitRepository repository, SourceRun run) {
    GitRepositorySpec spec = repository.spec();
    run.orStall(Stage.FETCH, "URLInvalid", () -> GitRemote.checkUrl(spec.url()));
    if (!GitRemotes.isGitHubApp(spec)) {
      run.refuseProvider(spec.provider());
    }
  }

  private GitCommit fetch(GitRemote remote, GitRepositorySpec spec, Deadline deadline) {
    try {
      return git.fetch(remote, GitSelector.of(spec.ref()), deadline);
    } catch (EmptyRepositoryException e) {
      throw Failure.retry("EmptyGitRepository", WeirException.messageOf(e));
    }
  }

  private static boolean isBuiltAsSpecified(GitRepository repository, Includes includes) {
    GitRepositorySpec spec = repository.spec();
    GitRepositoryStatus built = repository.status();
    return Objects.equals(spec.ignore(), built.observedIgnore())
        && spec.recurseSubmodules() == built.observedRecurseSubmodules()
        && spec.sparseCheckout().equals(built.observedSparseCheckout())
        && includes.areSameAs(built.observedInclude(), built.includedArtifacts());
  }

  private static void recordHowBuilt(GitRepositorySpec spec, Includes includes, Status status) {
    status.set("observedIgnore", spec.ignore());
    status.set("observedRecurseSubmodules", spec.recurseSubmodules() ? true : null);
    status.set("observedSparseCheckout", spec.sparseCheckout());
    status.set("observedInclude", includes.wanted());
    status.set("includedArtifacts", includes.artifacts());
  }

  private static SourceRun.Success successOf(GitCommit commit) {
    String subject = CommitInfo.cut(commit.info().subject(), LONGEST_SUBJECT);
    return new SourceRun.Success(
        "Succeeded",
        "stored artifact for revision '%s'".formatted(commit.revision()),
        "stored artifact for commit '%s'".formatted(subject));
  }
}
