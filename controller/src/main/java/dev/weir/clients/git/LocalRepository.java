package dev.weir.clients.git;

import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.FileBlob;
import dev.weir.values.tree.Links;
import dev.weir.values.tree.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.dircache.DirCacheIterator;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevTree;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.revwalk.filter.RevFilter;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.submodule.SubmoduleWalk;
import org.eclipse.jgit.treewalk.FileTreeIterator;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.WorkingTreeIterator.MetadataDiff;
import org.jspecify.annotations.Nullable;

/**
 * A user's own checkout, which is only ever read. As in a source, its trees have their links
 * followed, and lack submodules.
 */
public final class LocalRepository implements AutoCloseable {
  private final Path root;
  private final Repository git;
  private final Limits limits;

  /** The root is the folder that holds {@code .git}, or else a bare repository. */
  public LocalRepository(Path root, Limits limits) {
    Isolation.install();
    this.root = root;
    this.limits = limits;
    try {
      FileRepositoryBuilder builder = new FileRepositoryBuilder().setMustExist(true);
      boolean bare = !Files.exists(root.resolve(Constants.DOT_GIT));
      this.git =
          (bare ? builder.setGitDir(root.toFile()) : builder.setWorkTree(root.toFile())).build();
    } catch (IOException | IllegalArgumentException e) {
      throw unreadable(e);
    }
  }

  /** The files that {@code git add -A} would commit. */
  public Tree workingTree() {
    Map<String, Blob> files = new HashMap<>();
    try (TreeWalk walk = new TreeWalk(git)) {
      FileTreeIterator disk = new FileTreeIterator(git);
      walk.addTree(disk);
      disk.setDirCacheIterator(walk, walk.addTree(new DirCacheIterator(git.readDirCache())));
      while (walk.next()) {
        FileTreeIterator entry = walk.getTree(0, FileTreeIterator.class);
        DirCacheIterator tracked = walk.getTree(1, DirCacheIterator.class);
        DirCacheEntry staged = tracked == null ? null : tracked.getDirCacheEntry();
        String path = walk.getPathString();
        if (tracked == null && entry.isEntryIgnored()) {
          continue;
        }
        if (walk.isSubtree()) {
          walk.enterSubtree();
        } else if (staged != null && isAsStaged(entry, staged)) {
          // On disk it may have other line endings, or be left out of a sparse checkout.
          files.put(path, stored(staged.getObjectId(), path, staged.getRawMode()));
        } else if (FileMode.SYMLINK.equals(walk.getRawMode(0))) {
          files.put(path, FileBlob.linkAt(root.resolve(path)));
        } else if (GitModes.isFileOrLink(walk.getRawMode(0))) {
          files.put(path, new FileBlob(root.resolve(path), limits));
        }
        limits.check(Limit.ENTRIES, files.size(), root);
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    return Links.follow(files, limits);
  }

  private static boolean isAsStaged(@Nullable FileTreeIterator file, DirCacheEntry staged) {
    return staged.isMerged()
        && GitModes.isFileOrLink(staged.getRawMode())
        && (file == null
            ? staged.isSkipWorkTree()
            : file.compareMetadata(staged) == MetadataDiff.EQUAL);
  }

  /** The files of a revision as git spells it. {@code A...B} is where the two parted. */
  public Tree treeOf(String revision) {
    Map<String, Blob> files = new HashMap<>();
    try (RevWalk commits = new RevWalk(git);
        TreeWalk walk = new TreeWalk(git)) {
      walk.addTree(commitOf(revision, commits).getTree());
      walk.setRecursive(true);
      while (walk.next()) {
        if (GitModes.isFileOrLink(walk.getRawMode(0))) {
          files.put(
              walk.getPathString(),
              stored(walk.getObjectId(0), walk.getPathString(), walk.getRawMode(0)));
          limits.check(Limit.ENTRIES, files.size(), revision);
        }
      }
    } catch (IOException | RevisionSyntaxException e) {
      throw unknown(revision);
    }
    return Links.follow(files, limits);
  }

  /** The commit of each submodule, by its path: in a revision, or else in the working tree. */
  public Map<String, String> submodules(Optional<String> revision) {
    Map<String, String> commits = new HashMap<>();
    try (RevWalk history = new RevWalk(git);
        TreeWalk walk = new TreeWalk(git)) {
      // Most repositories have none, and are spared the walk.
      if (revision.isPresent()) {
        RevTree tree = commitOf(revision.get(), history).getTree();
        if (git.resolve(tree.name() + ":" + Constants.DOT_GIT_MODULES) == null) {
          return commits;
        }
        walk.addTree(tree);
      } else if (Files.exists(root.resolve(Constants.DOT_GIT_MODULES))) {
        walk.addTree(new DirCacheIterator(git.readDirCache()));
      } else {
        return commits;
      }
      walk.setRecursive(true);
      while (walk.next()) {
        if (FileMode.GITLINK.equals(walk.getRawMode(0))) {
          String path = walk.getPathString();
          Optional<ObjectId> checkedOut = revision.isPresent() ? Optional.empty() : headOf(path);
          commits.put(path, checkedOut.orElse(walk.getObjectId(0)).name());
        }
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    return commits;
  }

  /** Nothing for a submodule that is not checked out. */
  private Optional<ObjectId> headOf(String path) throws IOException {
    try (Repository submodule = SubmoduleWalk.getSubmoduleRepository(git, path)) {
      return Optional.ofNullable(submodule == null ? null : submodule.resolve(Constants.HEAD));
    }
  }

  /** The id of the commit that a revision names. */
  public String idOf(String revision) {
    try (RevWalk commits = new RevWalk(git)) {
      return commitOf(revision, commits).name();
    } catch (IOException | RevisionSyntaxException e) {
      throw unknown(revision);
    }
  }

  /** The subject and author of a commit, if the repository has it. */
  public Optional<CommitInfo> find(String sha) {
    try (RevWalk commits = new RevWalk(git)) {
      ObjectId id = git.resolve(sha);
      return id == null ? Optional.empty() : Optional.of(GitCommit.infoOf(commits.parseCommit(id)));
    } catch (IOException | RevisionSyntaxException _) {
      return Optional.empty();
    }
  }

  private RevCommit commitOf(String revision, RevWalk commits) throws IOException {
    List<RevCommit> tips = new ArrayList<>();
    for (String name : revision.split("\\.\\.\\.", 2)) {
      ObjectId id = git.resolve(name.isEmpty() ? Constants.HEAD : name);
      if (id == null) {
        throw unknown(revision);
      }
      tips.add(commits.parseCommit(id));
    }
    if (tips.size() == 1) {
      return tips.getFirst();
    }
    commits.setRevFilter(RevFilter.MERGE_BASE);
    commits.markStart(tips);
    return Optional.ofNullable(commits.next()).orElseThrow(() -> unknown(revision));
  }

  private Blob stored(ObjectId object, String path, int mode) {
    return GitModes.fileOrLink(mode, new Stored(object, path, (mode & 0111) != 0));
  }

  private WeirException unknown(String revision) {
    return new WeirException(
        "%s has no commit \"%s\"; %s"
            .formatted(
                root,
                revision,
                revision.matches(".*[^.]\\.\\.[^.].*")
                    ? "name one commit, not a range"
                    : "in a shallow clone, fetch it first"));
  }

  private WeirException unreadable(Exception cause) {
    return new WeirException(
        root + ": cannot read the Git repository: " + WeirException.messageOf(cause), cause);
  }

  @Override
  public void close() {
    git.close();
  }

  private final class Stored implements Blob {
    private final ObjectId object;
    private final String path;
    private final boolean executable;

    Stored(ObjectId object, String path, boolean executable) {
      this.object = object;
      this.path = path;
      this.executable = executable;
    }

    @Override
    public String id() {
      return object.name();
    }

    @Override
    public long size() {
      try {
        return git.open(object, Constants.OBJ_BLOB).getSize();
      } catch (IOException e) {
        throw unreadable(e);
      }
    }

    @Override
    public boolean executable() {
      return executable;
    }

    @Override
    public byte[] bytes() {
      limits.check(Limit.FILE_BYTES, size(), path);
      try {
        return git.open(object, Constants.OBJ_BLOB).getCachedBytes(Integer.MAX_VALUE);
      } catch (IOException e) {
        throw unreadable(e);
      }
    }
  }
}
