package dev.weir.services.pull;

import dev.weir.clients.helmrepo.HelmIndex;
import dev.weir.clients.helmrepo.HelmRemote;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Response;
import dev.weir.services.artifact.SharedCache;
import dev.weir.values.fault.Limit;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Parsed indexes, so that the charts of one repository share one parse. */
public final class HelmIndexes {
  private static final long CACHE_BYTES = 64L << 20;
  private static final long LARGE_BYTES = 1L << 20;

  /** Large indexes take turns, which bounds the memory of their parses. Small ones never wait. */
  private final Semaphore largeParses = new Semaphore(2, true);

  private final Http http;
  private final SharedCache<String, HelmIndex> byDigest = cache(Duration.ofDays(1));
  private final SharedCache<HelmRemote, HelmIndex> byRemote = cache(Duration.ofMinutes(1));

  public HelmIndexes(Http http) {
    this.http = http;
  }

  /** The index of a HelmRepository's artifact. */
  public HelmIndex withDigest(String digest, long size, Supplier<HelmIndex> parse) {
    return byDigest.get(digest, size < LARGE_BYTES ? parse : () -> inTurn(parse));
  }

  private HelmIndex inTurn(Supplier<HelmIndex> parse) {
    largeParses.acquireUninterruptibly();
    try {
      return parse.get();
    } finally {
      largeParses.release();
    }
  }

  public HelmIndex read(InputStream in) {
    return HelmIndex.read(in, http.limits());
  }

  /** The index of a repository that no object keeps, at most a minute old. */
  public HelmIndex download(HelmRemote remote, Deadline deadline) {
    return byRemote.get(
        remote,
        () -> {
          try (Response response = remote.index(http, "", deadline)) {
            return read(response.body(Limit.HELM_INDEX_BYTES));
          }
        });
  }

  private static <K> SharedCache<K, HelmIndex> cache(Duration lifetime) {
    return new SharedCache<>(CACHE_BYTES, HelmIndex::bytes, lifetime);
  }
}
