package dev.weir.services.artifact;

import dev.weir.api.source.Artifact;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.PiecedTarball;
import dev.weir.values.tree.Tree;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes each source's tarball, and copies from its last one what has not changed. */
final class LastTarballs {
  private record Last(Path file, PiecedTarball layout) {}

  private final Path root;
  private final Map<ArtifactDirectory, Last> byDirectory = new ConcurrentHashMap<>();

  LastTarballs(Path root) {
    this.root = root;
  }

  /**
   * @param put stores the bytes below the root
   */
  Artifact write(
      ArtifactDirectory directory, Tree tree, Function<ArtifactStore.Content, Artifact> put) {
    Last last = byDirectory.remove(directory);
    Next next = new Next(tree, last);
    Artifact artifact;
    try {
      artifact = put.apply(next);
    } catch (WeirException e) {
      if (last == null) {
        throw e;
      }
      // The last tarball may be lost or damaged. It is forgotten now, and any other fault recurs.
      return write(directory, tree, put);
    }
    if (next.layout.hasPieces()) {
      byDirectory.put(directory, new Last(root.resolve(artifact.path()), next.layout));
    }
    return artifact;
  }

  void forget(ArtifactDirectory directory) {
    byDirectory.remove(directory);
  }

  private static final class Next implements ArtifactStore.Content {
    private final Tree tree;
    private final @Nullable Last last;
    private PiecedTarball layout = PiecedTarball.NONE;

    Next(Tree tree, @Nullable Last last) {
      this.tree = tree;
      this.last = last;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
      layout =
          last == null
              ? PiecedTarball.write(tree, out)
              : last.layout().writeNext(tree, out, last.file());
    }
  }
}
