package dev.weir.clients.git;

import dev.weir.values.manifest.CommitInfo;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/** A fetched commit. While it is held its repository stays on disk, and later fetches are small. */
public final class GitCommit {
  private final Clone clone;
  private final BareRepository repository;
  private final String ref;
  private final RevCommit commit;
  private final byte @Nullable [] rawTag;

  GitCommit(
      Clone clone,
      BareRepository repository,
      String ref,
      RevCommit commit,
      byte @Nullable [] rawTag) {
    this.clone = clone;
    this.repository = repository;
    this.ref = ref;
    this.commit = commit;
    this.rawTag = rawTag;
  }

  public String sha() {
    return commit.name();
  }

  /** As Flux writes it: {@code main@sha1:...}. */
  public String revision() {
    return (ref.isEmpty() ? "" : ref + "@") + "sha1:" + sha();
  }

  public CommitInfo info() {
    return infoOf(commit);
  }

  static CommitInfo infoOf(RevCommit commit) {
    PersonIdent author = commit.getAuthorIdent();
    return new CommitInfo(commit.getFirstMessageLine(), author == null ? "" : author.getName());
  }

  /** The commit object as Git stores it, with any signature. */
  public byte[] rawCommit() {
    return commit.getRawBuffer().clone();
  }

  /** The annotated tag through which the commit was found, as Git stores it. */
  public Optional<byte[]> rawTag() {
    return Optional.ofNullable(rawTag).map(byte[]::clone);
  }

  int time() {
    return commit.getCommitTime();
  }

  ObjectId tree() {
    return commit.getTree();
  }

  BareRepository repository() {
    return repository;
  }

  @Override
  public String toString() {
    return clone + " at " + revision();
  }
}
