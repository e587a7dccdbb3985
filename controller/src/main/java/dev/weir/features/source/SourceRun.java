package dev.weir.features.source;

import dev.weir.api.meta.Condition;
import dev.weir.api.meta.GoDuration;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.OCIVerification;
import dev.weir.services.artifact.ArtifactDirectory;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.artifact.ArtifactUnavailableException;
import dev.weir.services.runtime.Event;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Log;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.TreePath;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a source: its artifact, conditions and events. A failure at any stage leaves the last
 * artifact in the status and in service.
 */
final class SourceRun {
  private static final String IN_STORAGE = "ArtifactInStorage";
  private static final String OUTDATED = "ArtifactOutdated";

  /** The fields that the statuses of all sources share. */
  record SharedStatus(@Nullable Artifact artifact, long observedGeneration) {}

  /**
   * How a kind words its success.
   *
   * @param news the message of the event for a new artifact
   */
  record Success(String reason, String message, String news) {
    static Success of(String message) {
      return new Success("Succeeded", message, message);
    }
  }

  /** Frees the directory of a source that goes with no clean-up, such as to another shard. */
  private record Shelved(ArtifactStore store, ArtifactDirectory directory, Log log)
      implements ReconcileContext.Releasable {
    @Override
    public void release() {
      try {
        store.remove(directory);
      } catch (WeirException e) {
        log.error("cannot remove its artifacts", WeirException.messageOf(e));
      }
    }
  }

  private final ReconcileContext run;
  private final Status status;
  private final ArtifactStore store;
  private final SharedStatus before;
  private final boolean wasFailing;
  private Optional<Artifact> artifact;

  SourceRun(ReconcileContext run, ArtifactStore store) {
    this.run = run;
    this.status = run.status();
    this.store = store;
    this.before = status.as(SharedStatus.class);
    this.wasFailing =
        status.condition(Status.READY).filter(ready -> ready.status().equals("False")).isPresent();
    this.artifact =
        Optional.ofNullable(before.artifact()).filter(store::holds).map(store::readdressed);
  }

  static SourceRun begin(ReconcileContext run, ArtifactStore store) {
    SourceRun source = new SourceRun(run, store);
    source.checkStorage();
    return source;
  }

  /**
   * For a source that must not move on: serves the artifact in its status, also from a new address,
   * and has it rebuilt if it is lost. The conditions change only to tell of a rebuild that fails.
   */
  void keepRecorded(Consumer<Artifact> rebuild) {
    Artifact recorded = before.artifact();
    if (recorded == null) {
      return;
    }
    claimDirectory();
    status.set("artifact", store.readdressed(recorded));
    boolean failedBefore = Rebuild.hasFailed(status);
    if (artifact.isEmpty()) {
      // Consumers are not to wait for an answer from the last leader's address meanwhile.
      run.publish();
      try {
        rebuild.accept(recorded);
      } catch (WeirException e) {
        status.remove(IN_STORAGE);
        throw e;
      }
      run.note(
          "ArtifactRebuilt",
          "rebuilt the lost artifact of revision '%s'".formatted(recorded.revision()));
    }
    if (status.get("url").isTextual()) {
      link(TreePath.name(status.get("url").asText()));
    }
    if (failedBefore) {
      clearStages();
      String message = "stored artifact for revision '%s'".formatted(recorded.revision());
      status.markTrue(IN_STORAGE, "Succeeded", message);
      status.ready("Succeeded", message);
    }
  }

  static ArtifactDirectory directoryOf(ReconcileContext run) {
    return new ArtifactDirectory(run.kind().kind(), run.key().namespace(), run.key().name());
  }

  private void claimDirectory() {
    store.whenLost(directoryOf(run), run.waker()::wake);
    run.memory(Shelved.class, () -> new Shelved(store, directoryOf(run), run.log()));
  }

  private void checkStorage() {
    claimDirectory();
    status.set("artifact", artifact.orElse(null));
    if (artifact.isPresent()) {
      try {
        store.collect(artifact.get());
      } catch (WeirException e) {
        run.warning("GarbageCollectionFailed", WeirException.messageOf(e));
      }
    } else if (before.artifact() != null || !wasFailing) {
      status.remove(IN_STORAGE);
      status.set("url", null);
      status.progressing(
          "building artifact" + (before.artifact() == null ? "" : ": disappeared from storage"));
      if (before.artifact() == null) {
        run.showProgress();
      } else {
        run.publish();
      }
    }
    clearStages();
  }

  private void clearStages() {
    for (Stage stage : Stage.values()) {
      status.remove(stage.condition());
    }
  }

  ReconcileContext run() {
    return run;
  }

  /** The artifact in service, if it is in storage and intact. */
  Optional<Artifact> current() {
    return artifact;
  }

  /** The condition that was set when the artifact in service was last found to be right. */
  Optional<Condition> inStorage() {
    return status.condition(IN_STORAGE);
  }

  boolean has(String revision) {
    return artifact.filter(held -> held.revision().equals(revision)).isPresent();
  }

  /** Runs a step. If it fails, the stage's condition says why, and the run is tried again. */
  <T> T during(Stage stage, String reason, Supplier<T> step) {
    try {
      return Failure.during(reason, step);
    } catch (Failure failure) {
      throw failed(
          stage,
          failure.getCause() instanceof ArtifactUnavailableException
              ? Failure.waiting(reason, WeirException.messageOf(failure))
              : failure);
    }
  }

  /** Runs a step that only a change to the object can mend. */
  <T> T orStall(Stage stage, String reason, Supplier<T> step) {
    try {
      return step.get();
    } catch (WeirException e) {
      throw failed(stage, Failure.stall(reason, WeirException.messageOf(e)));
    }
  }

  /** Of nested stages, the innermost takes the blame. */
  Failure failed(Stage stage, Failure failure) {
    if (Stream.of(Stage.values()).noneMatch(other -> status.isTrue(other.condition()))) {
      status.markTrue(stage.condition(), failure.reason(), WeirException.messageOf(failure));
    }
    return failure;
  }

  /** Fails closed: a source that asks for a check that Weir cannot make gets no new artifact. */
  void refuseVerification(@Nullable OCIVerification verify) {
    if (verify == null) {
      verification().notWanted();
    } else if (!verify.provider().equals("cosign")) {
      throw verification()
          .refuse(
              "spec.verify.provider '%s' is not supported: sign with cosign"
                  .formatted(verify.provider()));
    }
  }

  Verification verification() {
    return new Verification(run);
  }

  void refuseProvider(@Nullable String provider) {
    if (provider != null && !provider.isEmpty() && !provider.equals("generic")) {
      throw failed(
          Stage.FETCH,
          Failure.stall(
              "InvalidProviderConfiguration",
              "spec.provider '%s' is not supported: use 'generic' with a secretRef"
                  .formatted(provider)));
    }
  }

  /** Says that the artifact in service is behind, in case the new one cannot be built. */
  void outdatedBy(String reason, String revision) {
    if (artifact.isPresent() && !has(revision)) {
      status.markTrue(OUTDATED, reason, "new upstream revision '%s'".formatted(revision));
    }
  }

  /** Stores a new artifact and puts it in service. */
  void store(BiFunction<ArtifactStore, ArtifactDirectory, Artifact> write) {
    Artifact written =
        during(Stage.STORE, "ArchiveOperationFailed", () -> write.apply(store, directoryOf(run)));
    artifact = Optional.of(written);
    status.set("artifact", written);
  }

  /** Sets {@code status.url} to a name that always leads to the latest artifact. */
  void link(String alias) {
    status.set(
        "url",
        during(
            Stage.STORE, "SymlinkUpdateFailed", () -> store.link(artifact.orElseThrow(), alias)));
  }

  Outcome done(Success success, String interval) {
    Artifact now = artifact.orElseThrow();
    status.remove(OUTDATED);
    status.markTrue(IN_STORAGE, success.reason(), success.message());
    status.ready(success.reason(), success.message());
    run.annotateEvents("revision", now.revision());
    run.annotateEvents("digest", now.digest());
    Artifact old = before.artifact();
    if (old == null
        || !old.digest().equals(now.digest())
        || !old.revision().equals(now.revision())) {
      run.event(
          success.reason().equals("Succeeded") ? "NewArtifact" : success.reason(), success.news());
    } else if (wasFailing) {
      run.event(success.reason(), success.news());
    } else if (run.isRequested()) {
      String message = "artifact up-to-date with remote revision: '%s'".formatted(now.revision());
      run.event(Event.Severity.TRACE, "ArtifactUpToDate", message, Map.of());
    }
    return new Outcome.Done(GoDuration.parse(interval));
  }
}
