package dev.weir.services.artifact;

import dev.weir.api.source.Artifact;
import dev.weir.clients.http.Content;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.services.memory.MemoryBudget;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Opens the artifact that a source's status names, whoever produced it. Nothing is handed out
 * before its digest is checked. Every method throws {@link ArtifactUnavailableException} while the
 * artifact is not there.
 */
public final class Artifacts {
  private static final Duration DOWNLOAD_TIMEOUT = Duration.ofMinutes(2);
  private static final int BYTES_PER_ENTRY = 300;

  /** Gives what is at a URL. */
  public interface Download {
    InputStream open(String url);
  }

  /** The way to other processes' artifacts. */
  public interface Route {
    Route DIRECT = (url, direct) -> direct.open(url);

    InputStream open(String url, Download direct);
  }

  /** Weighing walks the whole tree, and every run that opens it needs the weight. */
  private record Unpacked(Tree tree, long weight) {}

  private final ArtifactStore store;
  private final Route route;
  private final Http http;
  private final MemoryBudget memory;

  private final SharedCache<String, Unpacked> unpacked;

  public Artifacts(
      ArtifactStore store, Http http, long cacheBytes, Route route, MemoryBudget memory) {
    this.memory = memory;

    this.route = route;
    this.store = store;
    this.http = http;
    this.unpacked = new SharedCache<>(cacheBytes, Unpacked::weight, Duration.ofDays(1));
  }

  /** The files of a tarball; with no unpacking if this process still has the tree behind it. */
  public Tree open(Artifact artifact) {
    return store.treeOf(artifact).orElseGet(() -> unpack(artifact));
  }

  public <T> T read(Artifact artifact, Digests.Reader<T> reader) {
    Optional<Path> file = store.fileOf(artifact);
    Optional<View> view = store.viewOf(artifact);
    if (file.isEmpty() && view.isEmpty() && store.isOwn(artifact)) {
      store.reportLost(artifact);
      throw new ArtifactUnavailableException(artifact.path() + " is yet to be rebuilt", null);
    }
    try {
      if (view.isPresent()) {
        return reader.read(new ByteArrayInputStream(Tarballs.write(view.get().tree())));
      }
      if (file.isPresent()) {
        try (InputStream in = Files.newInputStream(file.get())) {
          return Digests.verified(artifact.digest(), in, artifact.path(), reader);
        }
      }
      try (InputStream in = route.open(artifact.url(), url -> download(http, url))) {
        return Digests.verified(artifact.digest(), in, artifact.path(), reader);
      }
    } catch (IOException e) {
      throw new ArtifactUnavailableException(artifact.path() + ": " + e, e);
    }
  }

  private Tree unpack(Artifact artifact) {
    // Knowing a digest must not be enough to get another tenant's download.
    String key = store.holds(artifact) ? artifact.digest() : artifact.digest() + artifact.url();
    Digests.Reader<Unpacked> untar =
        in -> weighed(Tarballs.read(in, http.limits(), artifact.path()));
    return memory
        .admitShared(
            subjectOf(artifact),
            () -> {
              MemoryMeter meter = MemoryMeter.current();
              return unpacked.get(key, () -> meter.measure(() -> read(artifact, untar)));
            },
            Unpacked::weight)
        .tree();
  }

  /** The name under which a run holds the memory of a tree that was unpacked for it. */
  public static String subjectOf(Artifact artifact) {
    return "unpacking " + artifact.path();
  }

  /** Opens an artifact's URL. The caller checks the digest. */
  public static InputStream download(Http http, String url) {
    Response response;
    try {
      Content content = url.matches("[^?]*\\.t?gz(\\?.*)?") ? Content.GZIPPED : Content.VERBATIM;
      response = http.send(Request.get(url).expecting(content), Deadline.after(DOWNLOAD_TIMEOUT));
    } catch (WeirException e) {
      throw new ArtifactUnavailableException(WeirException.messageOf(e), e);
    }
    if (response.status() == 404) {
      response.close();
      throw new ArtifactUnavailableException(response.describe(), null);
    }
    try {
      return response.requireSuccess().body(Limit.FETCH_BYTES);
    } catch (WeirException e) {
      response.close();
      throw e;
    }
  }

  private static Unpacked weighed(Tree tree) {
    return new Unpacked(
        tree,
        tree.filesUnder("").values().stream()
            .mapToLong(blob -> blob.size() + BYTES_PER_ENTRY)
            .sum());
  }
}
