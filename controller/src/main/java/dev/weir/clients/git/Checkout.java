package dev.weir.clients.git;

import dev.weir.clients.http.Deadline;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.Links;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.BlobBasedConfig;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.treewalk.TreeWalk;

/** Gathers the index of a commit and its submodules, with its symbolic links followed. */
final class Checkout {
  /** Links that lead through links out of a sparse checkout take a further walk each. */
  private static final int MOST_WALKS = 10;

  private final GitClient client;
  private final Limits limits;
  private final List<String> directories;
  private final boolean submodules;
  private final Deadline deadline;
  private final Map<String, Blob> files = new HashMap<>();

  private final SparsePaths sparse;
  private long entries;
  private long bytes;

  Checkout(
      GitClient client,
      Limits limits,
      List<String> directories,
      boolean submodules,
      Deadline deadline) {
    this.client = client;
    this.limits = limits;
    this.directories = directories.stream().map(TreePath::confine).toList();
    this.sparse = new SparsePaths(this.directories, limits);
    this.submodules = submodules;
    this.deadline = deadline;
  }

  Tree of(GitRemote remote, GitCommit commit) {
    int walks = 0;
    do {
      entries = 0;
      bytes = 0;
      files.clear();
      sparse.startWalk();
      add(remote, commit, "", 0);
    } while (++walks < MOST_WALKS && sparse.wantTargetsOf(files));
    files.replaceAll(sparse::brokenIfLeftOut);
    Tree tree = Links.follow(files, limits);
    for (String directory : directories) {
      if (files.keySet().stream().noneMatch(path -> TreePath.isWithin(path, directory))
          && !tree.isDirectory(directory)
          && tree.file(directory).isEmpty()) {
        BrokenLink.refuseOnTheWayTo(tree, directory);
        throw new WeirException(
            "%s: the sparse checkout directory \"%s\" does not exist".formatted(commit, directory));
      }
    }
    return Links.sparse(tree, directories, limits);
  }

  private void add(GitRemote remote, GitCommit commit, String prefix, int depth) {
    limits.check(Limit.SUBMODULE_DEPTH, depth, prefix);
    Map<String, ObjectId> links = new TreeMap<>();
    Map<String, String> urls;
    try (TreeWalk walk = new TreeWalk(commit.repository().git())) {
      walk.addTree(commit.tree());
      while (walk.next()) {
        visit(walk, commit, prefix, links);
      }
      urls = links.isEmpty() ? Map.of() : submoduleUrls(commit);
    } catch (IOException e) {
      commit.repository().markDamaged();
      throw new WeirException(commit + ": " + WeirException.messageOf(e), e);
    }
    links.forEach((path, id) -> {
      // Like git, pass over a link that .gitmodules does not name.
      String url = urls.get(path);
      if (url != null && sparse.isWanted(TreePath.join(prefix, path))) {
        addSubmodule(remote, url, id, TreePath.join(prefix, path), depth + 1);
      }
    });
  }

  private void visit(TreeWalk walk, GitCommit commit, String prefix, Map<String, ObjectId> links)
      throws IOException {
    String path = TreePath.join(prefix, walk.getPathString());
    if (sparse.isAskedFor(TreePath.parent(path))) {
      limits.check(Limit.ENTRIES, ++entries, commit);
    } else if (!sparse.stepInto(TreePath.parent(path))) {
      return;
    }
    if (path.length() > TreePath.LONGEST || !path.equals(TreePath.confine(path))) {
      throw new WeirException(commit + ": the commit holds a path that no file system allows");
    }
    if (!sparse.isWanted(path)) {
      return;
    }
    int mode = walk.getRawMode(0);
    ObjectId id = walk.getObjectId(0);
    long size = 0;
    if (GitModes.isFileOrLink(mode)) {
      BareRepository.SizedBlob sized = commit.repository().blob(id, walk.getObjectReader());
      id = sized;
      size = sized.size;
    }
    if (sparse.isAskedFor(path)) {
      bytes += size;
      limits.check(Limit.UNPACKED_BYTES, bytes, commit);
    } else if (!sparse.charge(path, size)) {
      return;
    }
    if (walk.isSubtree()) {
      walk.enterSubtree();
    } else if (FileMode.GITLINK.equals(mode) && submodules) {
      links.put(walk.getPathString(), id);
    } else if (GitModes.isFileOrLink(mode)) {
      Blob blob = new GitBlob(commit.repository(), id, size, (mode & 0111) != 0, path, limits);
      files.put(path, GitModes.fileOrLink(mode, blob));
    }
  }

  private void addSubmodule(GitRemote parent, String url, ObjectId id, String path, int depth) {
    try {
      GitRemote remote = parent.sibling(absolute(parent.url(), url));
      add(
          remote,
          client.fetch(remote, new GitSelector.Commit(id.name(), ""), deadline),
          path,
          depth);
    } catch (WeirException e) {
      throw e.withContext("in submodule " + path);
    }
  }

  private Map<String, String> submoduleUrls(GitCommit commit) throws IOException {
    Map<String, String> urls = new HashMap<>();
    BareRepository repository = commit.repository();
    try (TreeWalk file = TreeWalk.forPath(repository.git(), ".gitmodules", commit.tree())) {
      if (file == null) {
        return urls;
      }
      ObjectId id = file.getObjectId(0);
      limits.check(Limit.FILE_BYTES, repository.git().open(id).getSize(), ".gitmodules");
      Config config = new BlobBasedConfig(null, repository.git(), id);
      for (String name : config.getSubsections("submodule")) {
        String path = config.getString("submodule", name, "path");
        String url = config.getString("submodule", name, "url");
        if (path != null && url != null) {
          urls.put(TreePath.confine(path), url);
        }
      }
      return urls;
    } catch (ConfigInvalidException e) {
      throw new WeirException(commit + ": .gitmodules: " + WeirException.messageOf(e), e);
    }
  }

  /** Resolves a relative URL, and spells out the {@code git@host:path} form. */
  private static String absolute(String parent, String url) {
    if (url.startsWith("./") || url.startsWith("../")) {
      int pathStart = (parent + "/").indexOf('/', parent.indexOf("://") + 3);
      return parent.substring(0, pathStart)
          + "/"
          + TreePath.confine(parent.substring(pathStart) + "/" + url);
    }
    return url.replaceFirst("^([\\w.+@-]+@[\\w.-]+):", "ssh://$1/");
  }
}
