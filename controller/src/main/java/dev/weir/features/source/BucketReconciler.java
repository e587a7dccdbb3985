package dev.weir.features.source;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.Bucket;
import dev.weir.api.source.BucketSpec;
import dev.weir.clients.http.Http;
import dev.weir.clients.s3.S3Bucket;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.pull.BucketFiles;
import dev.weir.services.pull.Secrets;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns the objects of an S3-compatible bucket into an artifact. */
final class BucketReconciler extends SourceReconciler<Bucket> {
  private static final String FAILED = "BucketOperationFailed";

  /** The objects of the last revision, so that the next one downloads only what changed. */
  private static final class Stored {
    String revision = "";
    List<S3Bucket.Entry> entries = List.of();
  }

  private final Artifacts artifacts;
  private final Http http;

  BucketReconciler(ArtifactStore store, Artifacts artifacts, Http http) {
    super(store);
    this.artifacts = artifacts;
    this.http = http;
  }

  @Override
  public ApiKind<Bucket> kind() {
    return Bucket.KIND;
  }

  @Override
  void refuseUnsupported(Bucket bucket, SourceRun run) {
    Optional<String> problem = BucketFiles.unsupported(bucket.spec());
    if (problem.isPresent()) {
      throw run.failed(Stage.FETCH, Failure.stall("InvalidProviderConfiguration", problem.get()));
    }
  }

  @Override
  Outcome produce(Bucket bucket, SourceRun run) {
    BucketSpec spec = bucket.spec();
    BucketFiles files =
        run.during(Stage.FETCH, FAILED, () -> BucketFiles.list(http, spec, new Secrets(run.run())));
    String revision = files.revision();
    Stored stored = run.run().memory(Stored.class, Stored::new);
    if (!run.has(revision)) {
      run.outdatedBy("NewRevision", revision);
      download(files, atHand(stored, run), run);
    }
    stored.revision = revision;
    stored.entries = files.entries();
    run.run().status().set("observedIgnore", spec.ignore());
    run.link("latest.tar.gz");
    return run.done(
        new SourceRun.Success(
            "Succeeded",
            "stored artifact: revision '%s'".formatted(revision),
            "stored artifact with %d fetched files from '%s' bucket"
                .formatted(stored.entries.size(), spec.bucketName())),
        spec.interval());
  }

  @Override
  void rebuild(Bucket bucket, Artifact recorded, SourceRun run) {
    BucketFiles files =
        BucketFiles.list(
            http, bucket.spec(), bucket.status().observedIgnore(), new Secrets(run.run()));
    if (!files.revision().equals(recorded.revision())) {
      throw new WeirException("the objects in the bucket have changed since");
    }
    download(files, Map.of(), run);
  }

  private static void download(BucketFiles files, Map<S3Bucket.Entry, Blob> atHand, SourceRun run) {
    String revision = files.revision();
    Tree tree =
        run.during(
            Stage.FETCH,
            FAILED,
            () -> {
              run.run()
                  .memoryBudget()
                  .hold(
                      "the download of Bucket/" + run.run().key(),
                      files.entries().stream().mapToLong(S3Bucket.Entry::size).sum());
              return files.download(atHand);
            });
    String file = revision.replace("sha256:", "") + ".tar.gz";
    run.store((store, directory) -> store.putTarball(directory, file, revision, Map.of(), tree));
  }

  /** After a status that could not be written, the artifact in service is of another revision. */
  private Map<S3Bucket.Entry, Blob> atHand(Stored stored, SourceRun run) {
    Map<S3Bucket.Entry, Blob> blobs = new HashMap<>();
    if (run.has(stored.revision)) {
      Tree tree = artifacts.open(run.current().orElseThrow());
      stored.entries.forEach(
          entry -> tree.file(BucketFiles.pathOf(entry)).ifPresent(blob -> blobs.put(entry, blob)));
    }
    return blobs;
  }
}
