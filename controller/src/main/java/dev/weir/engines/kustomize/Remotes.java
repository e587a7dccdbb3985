package dev.weir.engines.kustomize;

import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.Tree;

/** Fetches what a kustomization names by URL. A failure is a {@link WeirException}. */
public interface Remotes {
  /** For {@code --no-remote-bases}. */
  Remotes REFUSED =
      refusing("remote resources are turned off (--no-remote-bases); copy it into the repository");

  static Remotes refusing(String why) {
    return new Remotes() {
      @Override
      public Blob file(String url) {
        throw new WeirException(why);
      }

      @Override
      public Tree repository(GitBase base) {
        throw new WeirException(why);
      }
    };
  }

  /** The body at an HTTP or HTTPS URL. */
  Blob file(String url);

  /** The whole repository of a base, at its ref. */
  Tree repository(GitBase base);
}
