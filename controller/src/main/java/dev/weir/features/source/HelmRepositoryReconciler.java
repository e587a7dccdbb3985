package dev.weir.features.source;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.HelmRepository;
import dev.weir.api.source.HelmRepositorySpec;
import dev.weir.clients.helmrepo.HelmIndex;
import dev.weir.clients.helmrepo.HelmRemote;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Response;
import dev.weir.clients.http.Urls;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.pull.HelmAccess;
import dev.weir.services.pull.HelmIndexes;
import dev.weir.services.pull.Secrets;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Keeps the index of a Helm repository as an artifact. One of type {@code oci} has none. */
final class HelmRepositoryReconciler extends SourceReconciler<HelmRepository> {
  /** The ETag of the index in storage, so that an unchanged one is not downloaded again. */
  private static final class Validator {
    private String etag = "";
    private long generation;
  }

  private final ArtifactStore store;
  private final Http http;
  private final HelmIndexes indexes;

  HelmRepositoryReconciler(ArtifactStore store, Http http, HelmIndexes indexes) {
    super(store);
    this.store = store;
    this.http = http;
    this.indexes = indexes;
  }

  @Override
  public ApiKind<HelmRepository> kind() {
    return HelmRepository.KIND;
  }

  @Override
  public boolean isStatic(HelmRepository repository) {
    return HelmAccess.isOci(repository.spec());
  }

  @Override
  void refuseUnsupported(HelmRepository repository, SourceRun run) {
    refuseProvider(repository.spec(), run);
  }

  /** One of type {@code oci} has no runs, so its charts ask too. */
  static void refuseProvider(HelmRepositorySpec spec, SourceRun run) {
    if (HelmAccess.isOci(spec) && spec.secretRef() == null) {
      run.refuseProvider(spec.provider());
    }
  }

  @Override
  Outcome produce(HelmRepository repository, SourceRun run) {
    HelmRepositorySpec spec = repository.spec();
    if (!Urls.isHttp(spec.url())) {
      String message =
          "'%s' is not an http or https URL; an oci:// one needs spec.type 'oci'"
              .formatted(Urls.display(spec.url()));
      throw run.failed(Stage.FETCH, Failure.stall("URLInvalid", message));
    }
    HelmAccess access = new HelmAccess(spec, new Secrets(run.run()));
    HelmRemote remote = run.during(Stage.FETCH, Secrets.FAILED, access::remote);
    String revision =
        run.during(
            Stage.FETCH, "Failed", () -> refresh(remote, Deadline.after(access.timeout()), run));
    run.link("index.yaml");
    return run.done(
        SourceRun.Success.of("stored artifact: revision '%s'".formatted(revision)),
        Objects.toString(spec.interval(), "1m"));
  }

  @Override
  void rebuild(HelmRepository repository, Artifact recorded, SourceRun run) {
    HelmAccess access = new HelmAccess(repository.spec(), new Secrets(run.run()));
    try (Response response = access.remote().index(http, "", Deadline.after(access.timeout()))) {
      download(response, recorded.revision()::equals, run);
    }
  }

  private String refresh(HelmRemote remote, Deadline deadline, SourceRun run) {
    Validator known = run.run().memory(Validator.class, Validator::new);
    long generation = run.run().metadata().generation();
    boolean trusted =
        run.current().isPresent() && known.generation == generation && !run.run().isRequested();
    try (Response response = remote.index(http, trusted ? known.etag : "", deadline)) {
      if (response.status() != 304) {
        download(response, _ -> true, run);
        known.etag = response.header("ETag").orElse("");
        known.generation = generation;
      }
    }
    return run.current().orElseThrow().revision();
  }

  /** Goes by way of the disk, so that an index is parsed only if it has changed. */
  private void download(Response response, Predicate<String> isWanted, SourceRun run) {
    try {
      Path file = store.scratch(SourceRun.directoryOf(run.run()));
      try {
        MessageDigest hash = Digests.newSha256();
        Files.copy(
            new DigestInputStream(response.body(Limit.HELM_INDEX_BYTES), hash),
            file,
            StandardCopyOption.REPLACE_EXISTING);
        String revision = "sha256:" + HexFormat.of().formatHex(hash.digest());
        if (!isWanted.test(revision)) {
          throw new WeirException("the repository has changed its index since");
        }
        if (!run.has(revision)) {
          store(file, revision, run);
        }
      } finally {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw new WeirException("cannot write the index under --storage-path: " + e, e);
    }
  }

  private void store(Path file, String revision, SourceRun run) {
    run.outdatedBy("NewRevision", revision);
    run.during(
        Stage.FETCH,
        "IndexationFailed",
        () -> indexes.withDigest(revision, file.toFile().length(), () -> parse(file)));
    String name = revision.replace("sha256:", "index-") + ".yaml";
    run.store((store, directory) ->
        store.put(directory, name, revision, Map.of(), out -> Files.copy(file, out)));
  }

  private HelmIndex parse(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return indexes.read(in);
    } catch (IOException e) {
      throw new WeirException("cannot read the index under --storage-path: " + e, e);
    }
  }
}
