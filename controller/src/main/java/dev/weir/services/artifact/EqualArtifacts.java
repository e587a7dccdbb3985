package dev.weir.services.artifact;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.source.Artifact;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.TreePath;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Lets a source copy the file that another has just made, in place of making the same again. A key
 * must hold all that the file depends on, and the credentials with which it was fetched.
 */
public final class EqualArtifacts {
  private final ArtifactStore store;
  private final Cache<Object, Artifact> latest =
      Caffeine.newBuilder().maximumSize(1024).expireAfterWrite(Duration.ofHours(1)).build();

  public EqualArtifacts(ArtifactStore store) {
    this.store = store;
  }

  public void offer(Object key, Artifact artifact) {
    latest.put(key, artifact);
  }

  /** Empty if nothing was offered under the key, or its file is lost or damaged. */
  public Optional<Artifact> copy(Object key, ArtifactDirectory directory, String revision) {
    return Optional.ofNullable(latest.getIfPresent(key))
        .flatMap(other ->
            store.locate(other.path()).flatMap(file -> copy(other, file, directory, revision)));
  }

  private Optional<Artifact> copy(
      Artifact other, Path file, ArtifactDirectory directory, String revision) {
    ArtifactStore.Content content =
        out -> {
          try (InputStream in = Files.newInputStream(file)) {
            Digests.verified(other.digest(), in, other.path(), bytes -> bytes.transferTo(out));
          }
        };
    try {
      return Optional.of(
          store.put(directory, TreePath.name(other.path()), revision, other.metadata(), content));
    } catch (WeirException _) {
      return Optional.empty();
    }
  }
}
