package dev.weir.features.preview;

import dev.weir.api.source.BucketSpec;
import dev.weir.api.source.GitRepositorySpec;
import dev.weir.api.source.OCIRepositorySpec;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Urls;
import dev.weir.engines.kustomize.GitBase;
import dev.weir.features.preview.DownloadCache.Download;
import dev.weir.services.pull.ChartException;
import dev.weir.services.pull.ChartRepository;
import dev.weir.services.pull.HelmAccess;
import dev.weir.services.pull.Secrets;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.semver.Version;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that a preview takes from the network. Each thing is fetched once, so that both sides of a
 * diff see the same, and is kept on disk. What cannot be fetched is an {@link UnresolvedException}.
 */
public final class Downloads implements AutoCloseable {
  static final String FAILED = "cannot fetch ";
  static final String NOT_CACHED = " is not in the cache, and --offline forbids fetching it";

  private static final int AT_ONCE = 8;

  private final Supplier<Http> http;
  private final String mirrors;
  private final boolean offline;
  private final DownloadCache cache;
  private final Limits limits;
  private final Memo<String, Download> downloads = new Memo<>();
  private final Memo<Download, Tree> trees = new Memo<>();
  private final Semaphore turns = new Semaphore(AT_ONCE);
  private @Nullable Network network;

  /**
   * Starts no client yet.
   *
   * @param mirrors tells apart, in the cache, what came through different mirrors
   * @param offline whether to use the cache alone
   */
  public Downloads(
      Supplier<Http> http, String mirrors, boolean offline, Path cacheFolder, Limits limits) {
    this.http = http;
    this.mirrors = mirrors;
    this.offline = offline;
    this.cache = new DownloadCache(cacheFolder);
    this.limits = limits;
  }

  Sources.Content git(GitRepositorySpec spec, Secrets secrets) {
    boolean pinned = spec.ref() != null && spec.ref().commit() != null;
    List<Object> key =
        Arrays.asList("git", spec.ref(), spec.sparseCheckout(), spec.recurseSubmodules());
    return unpacked(
        spec.url(), get(spec.url(), key, pinned, cached -> network().git(spec, secrets, cached)));
  }

  Sources.Content oci(OCIRepositorySpec spec, Secrets secrets) {
    boolean pinned = spec.ref() != null && spec.ref().digest() != null;
    List<Object> key = Arrays.asList("oci", spec.ref(), spec.layerSelector(), spec.ignore());
    return unpacked(
        spec.url(), get(spec.url(), key, pinned, cached -> network().oci(spec, secrets, cached)));
  }

  Sources.Content bucket(BucketSpec spec, Secrets secrets) {
    String subject = "bucket %s of %s".formatted(spec.bucketName(), spec.endpoint());
    List<Object> key = Arrays.asList("bucket", spec.prefix(), spec.ignore());
    return unpacked(
        subject, get(subject, key, false, cached -> network().bucket(spec, secrets, cached)));
  }

  /** An exact version is taken for unchanging, as the controller takes it. */
  ChartRepository repository(HelmAccess access) {
    return (chart, range) -> {
      String subject = "chart %s %s of %s".formatted(chart, range, access.spec().url());
      Download download =
          get(
              subject,
              List.of("chart"),
              Version.ofTag(range).isPresent(),
              cached -> {
                ChartRepository.Published published = find(access, chart, range);
                return cached
                    .filter(last -> last.revision().equals(published.version()))
                    .orElseGet(() -> new Download(published.version(), published.archive().get()));
              });
      return new ChartRepository.Published(
          TreePath.name(chart), download.revision(), download::bytes);
    };
  }

  /** An index that lacks the chart is an answer, and the controller would get the same. */
  private ChartRepository.Published find(HelmAccess access, String chart, String range) {
    ChartRepository repository = network().repository(access);
    return HelmAccess.isOci(access.spec())
        ? repository.find(chart, range)
        : ChartException.Reason.REFERENCE.during(() -> repository.find(chart, range));
  }

  Blob file(String url) {
    return Blob.of(
        get(
                url,
                List.of("file"),
                false,
                _ -> new Download("", network().resources().file(url).bytes()))
            .bytes());
  }

  Blob schema(String url) {
    return Blob.of(
        get(
                url,
                List.of("schema"),
                false,
                _ -> new Download("", network().schemas().fetch(url).bytes()))
            .bytes());
  }

  Tree base(GitBase base) {
    List<Object> key = List.of("base", base.ref(), base.submodules());
    return unpacked(
            base.repository(),
            get(
                base.repository(),
                key,
                false,
                _ -> new Download("", Tarballs.write(network().resources().repository(base)))))
        .tree();
  }

  private Sources.Content unpacked(String url, Download download) {
    return new Sources.Content(
        trees.get(download, () -> Tarballs.read(download.bytes(), limits, Urls.display(url))),
        download.revision());
  }

  private Download get(
      String subject,
      List<Object> details,
      boolean pinned,
      Function<Optional<Download>, Download> fetch) {
    String key = subject + details + mirrors;
    return downloads.get(
        key,
        () -> {
          Optional<Download> cached = cache.read(key);
          if (offline || (pinned && cached.isPresent())) {
            return cached.orElseThrow(() -> new UnresolvedException(subject + NOT_CACHED));
          }
          Download fresh = fetch(subject, () -> fetch.apply(cached));
          if (cached.filter(fresh::equals).isEmpty()) {
            cache.write(key, fresh);
          }
          return fresh;
        });
  }

  private Download fetch(String subject, Supplier<Download> work) {
    turns.acquireUninterruptibly();
    try {
      return work.get();
    } catch (ChartException answer) {
      throw answer;
    } catch (WeirException | IllegalArgumentException e) {
      throw new UnresolvedException(FAILED + subject + ": " + WeirException.messageOf(e));
    } finally {
      turns.release();
    }
  }

  private synchronized Network network() {
    if (network == null) {
      network = new Network(http.get());
    }
    return network;
  }

  @Override
  public synchronized void close() {
    if (network != null) {
      network.close();
    }
  }
}
