package dev.weir.services.desired;

import dev.weir.engines.kustomize.GitBase;
import dev.weir.engines.kustomize.Remotes;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.Tree;

/** Ends a build at its first remote resource, with an exception that the engine does not catch. */
enum NoDownloads implements Remotes {
  INSTANCE;

  static final class NeededException extends RuntimeException {}

  @Override
  public Blob file(String url) {
    throw new NeededException();
  }

  @Override
  public Tree repository(GitBase base) {
    throw new NeededException();
  }
}
