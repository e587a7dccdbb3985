package dev.weir.services.desired;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.source.Artifact;
import dev.weir.engines.build.Builder;
import dev.weir.engines.build.Built;
import dev.weir.engines.build.PathNotFoundException;
import dev.weir.engines.sops.Keyring;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.tree.RecordingTree;
import dev.weir.values.tree.Tree;
import io.prometheus.client.Counter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the latest build of each Kustomization, and builds again only if something it read has
 * changed.
 *
 * <p>A Kustomization's own run and other owners' prunes share its build. A build is first tried
 * under the Kustomization's lock with downloads refused. One that needs a download is then made
 * outside the lock, and for another owner in the background, so nobody waits for a stranger's
 * server.
 */
public final class Builds {
  /** What another owner's run learns of a Kustomization. */
  public sealed interface Look {
    record Built(Rendered objects) implements Look {}

    /** It names the files that the build had read when it failed. */
    record Broken(List<String> files) implements Look {}

    /** A build that needs remote resources is under way. */
    record Downloading(String inputs) implements Look {}
  }

  /** A build or its failure, with all that went into it. */
  private record Attempt(
      String inputs,
      RecordingTree.Reads reads,
      boolean usedRemote,
      Scrubber secrets,
      Optional<Build> build,
      Optional<WeirException> failure) {}

  /** One Kustomization's place. Its fields are guarded by its lock. */
  private static final class Slot {
    private @Nullable Attempt latest;
    private @Nullable Look look;
    private String checkedArtifact = "";
    private String warnedOf = "";
    private long remoteChanges;
    private boolean downloading;
  }

  private final Builder builder;
  private final Builder offline;
  private final Optional<Key> defaultKeys;
  private final Counter builds;
  private final Map<Key, Slot> slots = new ConcurrentHashMap<>();

  /** For the specs that a parent has yet to apply. */
  private final Cache<List<Object>, Slot> declared =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofMinutes(1)).softValues().build();

  /** Rises when a remote resource has changed, which may be half of a move. */
  private final AtomicLong remoteChanges = new AtomicLong();

  /** The default keys are the Secret of {@code --sops-age-secret}. */
  public Builds(Builder builder, Optional<Key> defaultKeys, Controllers controllers) {
    this.builder = builder;
    this.offline = new Builder(builder.parses(), NoDownloads.INSTANCE, builder.strict());
    this.defaultKeys = defaultKeys;
    this.builds =
        Counter.build(
                "weir_builds_total",
                "Kustomization builds that were run, or skipped since nothing they read had changed.")
            .labelNames("result")
            .register(controllers.metrics().registry());
    controllers
        .store(Kustomization.KIND)
        .onChange((key, now) -> {
          if (now.isEmpty()) {
            slots.remove(key);
          }
        });
  }

  /** Rises whenever a build's remote resources have changed. */
  public long remoteChanges() {
    return remoteChanges.get();
  }

  /** The build for a run, which ends if it fails. */
  public Build forRun(
      Kustomization kustomization, ReconcileContext run, Artifact artifact, Tree tree) {
    BuildInputs inputs =
        Failure.during(
            "BuildFailed",
            () -> BuildInputs.read(kustomization, ConfigReader.of(run), defaultKeys));
    Job job =
        new Job(
            slots.computeIfAbsent(run.key(), _ -> new Slot()),
            kustomization,
            inputs,
            artifact,
            tree);
    // Remote resources are no part of what a build records, and may be why it failed.
    Attempt attempt =
        job.withoutDownloads(last -> last.build().isPresent() && !last.usedRemote())
            .orElseGet(job::withDownloads);
    run.scrubber().include(attempt.secrets());
    Build build =
        attempt
            .build()
            .orElseThrow(() -> {
              WeirException failure = attempt.failure().orElseThrow();
              return Failure.retry(
                  failure instanceof PathNotFoundException ? "ArtifactFailed" : "BuildFailed",
                  WeirException.messageOf(failure));
            });
    warnOnce(job.slot, build, run);
    return build;
  }

  /**
   * What a Kustomization would build now. It fails if the variables or keys cannot be read.
   *
   * @param exists false for a spec that a parent has yet to apply
   */
  public Look peek(
      Kustomization kustomization,
      ConfigReader reader,
      Artifact artifact,
      Tree tree,
      boolean exists) {
    Key key = Key.of(kustomization.metadata());
    Slot slot =
        exists
            ? slots.computeIfAbsent(key, _ -> new Slot())
            : declared.get(List.of(key, kustomization.spec()), _ -> new Slot());
    Job job =
        new Job(
            slot,
            kustomization,
            BuildInputs.read(kustomization, reader, defaultKeys),
            artifact,
            tree);
    synchronized (slot) {
      Attempt attempt =
          job.withoutDownloads(
                  last -> !last.usedRemote() || slot.remoteChanges == remoteChanges.get())
              .orElse(null);
      if (attempt == null) {
        job.downloadInBackground();
        return new Look.Downloading(job.digest + artifact.digest() + remoteChanges.get());
      }
      if (slot.look == null) {
        slot.look =
            attempt
                .build()
                .<Look>map(build -> new Look.Built(Rendered.of(build.objects())))
                .orElseGet(() -> new Look.Broken(attempt.reads().files()));
      }
      return slot.look;
    }
  }

  /** One Kustomization at one artifact, with its variables and keys. */
  private final class Job {
    private final Slot slot;
    private final Kustomization kustomization;
    private final BuildInputs inputs;
    private final Artifact artifact;
    private final Tree tree;
    private final String digest;

    Job(Slot slot, Kustomization kustomization, BuildInputs inputs, Artifact artifact, Tree tree) {
      this.slot = slot;
      this.kustomization = kustomization;
      this.inputs = inputs;
      this.artifact = artifact;
      this.tree = tree;
      this.digest = inputs.digestWith(kustomization);
    }

    /** Empty if the build needs a download. */
    Optional<Attempt> withoutDownloads(Predicate<Attempt> reusable) {
      synchronized (slot) {
        Attempt last = slot.latest;
        if (last != null
            && last.inputs().equals(digest)
            && reusable.test(last)
            && (slot.checkedArtifact.equals(artifact.digest()) || last.reads().unchangedIn(tree))) {
          builds.labels("skipped").inc();
          slot.checkedArtifact = artifact.digest();
          return Optional.of(last);
        }
        try {
          return Optional.of(store(build(offline)));
        } catch (NoDownloads.NeededException _) {
          return Optional.empty();
        }
      }
    }

    Attempt withDownloads() {
      return store(build(builder));
    }

    void downloadInBackground() {
      if (!slot.downloading) {
        slot.downloading = true;
        Thread.startVirtualThread(() -> {
          try {
            withDownloads();
          } finally {
            synchronized (slot) {
              slot.downloading = false;
            }
          }
        });
      }
    }

    private Attempt store(Attempt attempt) {
      builds.labels("run").inc();
      synchronized (slot) {
        Attempt before = slot.latest;
        if (before != null
            && (before.usedRemote() || attempt.usedRemote())
            && !before.build().map(Build::digest).equals(attempt.build().map(Build::digest))) {
          remoteChanges.incrementAndGet();
        }
        slot.remoteChanges = remoteChanges.get();
        slot.latest = attempt;
        slot.look = null;
        slot.checkedArtifact = artifact.digest();
      }
      return attempt;
    }

    private Attempt build(Builder using) {
      RecordingTree recording = new RecordingTree(tree);
      Scrubber secrets = new Scrubber();
      boolean remote = !using.equals(offline);
      try {
        Built built =
            using.build(
                recording, kustomization, inputs.variables(), Keyring.of(inputs.keys()), secrets);
        List<DesiredObject> objects =
            built.objects().stream()
                .map(manifest ->
                    DesiredObject.ofKustomization(manifest, kustomization.spec().commonMetadata()))
                .toList();
        Build build = new Build(objects, built.digest(), built.warnings(), built.skippedFiles());
        return new Attempt(
            digest, recording.reads(), remote, secrets, Optional.of(build), Optional.empty());
      } catch (WeirException e) {
        return new Attempt(
            digest, recording.reads(), remote, secrets, Optional.empty(), Optional.of(e));
      }
    }
  }

  private static void warnOnce(Slot slot, Build build, ReconcileContext run) {
    List<String> warnings = new ArrayList<>(build.warnings());
    if (build.objects().isEmpty() && !build.skippedFiles().isEmpty()) {
      warnings.add(
          "the build is empty: only .yaml and .yml files are read, so these were skipped: "
              + String.join(", ", build.skippedFiles()));
    }
    String text = String.join("\n", warnings);
    if (!text.isEmpty() && !text.equals(slot.warnedOf)) {
      run.warning("BuildWarning", text);
    }
    slot.warnedOf = text;
  }
}
