package dev.weir.services.desired;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.source.Artifact;
import dev.weir.engines.build.Builder;
import dev.weir.engines.build.Built;
import dev.weir.engines.build.PathNotFoundException;
import dev.weir.engines.diff.SecretPointers;
import dev.weir.engines.sops.Keyring;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.cluster.SecretUse;
import dev.weir.services.memory.Kept;
import dev.weir.services.memory.MemoryBudget;
import dev.weir.services.memory.OutOfRoomException;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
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
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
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

  /** One Kustomization's place. Its fields are guarded by its lock. */
  private static final class Slot {
    private final Kept<Attempt> latest = new Kept<>();

    /** What must be known of the latest attempt even after it has been dropped to make room. */
    private @Nullable Summary summary;

    private String checkedArtifact = "";
    private String warnedOf = "";
    private long remoteChanges;
    private boolean downloading;
  }

  /** An empty digest stands for a failure. */
  private record Summary(boolean usedRemote, Optional<String> digest) {}

  private final MemoryBudget memory;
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
    this.memory = controllers.memory();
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
            Optional.ofNullable(slots.remove(key)).ifPresent(slot -> slot.latest.clear());
          }
        });
  }

  MemoryBudget memory() {
    return memory;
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
            artifact.digest(),
            tree);
    // Remote resources are no part of what a build records, and may be why it failed.
    Attempt attempt =
        Failure.during(
            "BuildFailed",
            () ->
                job.withoutDownloads(
                        last ->
                            (last.build().isPresent() || last.isTooLarge()) && !last.usedRemote(),
                        Attempt::heapSize)
                    .orElseGet(job::withDownloads));
    memory.hold(Artifacts.subjectOf(artifact), 0);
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

  /** A build of other files than the source has now. It is not kept. */
  public Build once(Kustomization kustomization, ReconcileContext run, Tree tree) {
    BuildInputs inputs = BuildInputs.read(kustomization, ConfigReader.of(run), defaultKeys);
    Attempt attempt = new Job(new Slot(), kustomization, inputs, "", tree).withDownloads();
    run.scrubber().include(attempt.secrets());
    return attempt.build().orElseThrow(() -> attempt.failure().orElseThrow());
  }

  /**
   * For each object of a run's build, the {@link SecretPointers} of what stems from a Secret. It
   * may build twice more. Call it once the run has its target, which learns what parents gave it.
   */
  public Map<ObjectId, List<String>> secretFields(
      Kustomization kustomization, ReconcileContext run, Tree tree, Build build) {
    BuildInputs inputs =
        Failure.during(
            "BuildFailed",
            () -> BuildInputs.read(kustomization, ConfigReader.of(run), defaultKeys));
    DecoyBuild decoys = new DecoyBuild(builder, tree, kustomization, inputs, run.scrubber());
    Predicate<String> isGiven = SecretUse.textsGivenByParent(run);
    return memory.admit(
        "the build of Kustomization/" + run.key(),
        () -> decoys.secretFieldsOf(build.objects(), isGiven),
        _ -> 0);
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
            artifact.digest(),
            tree);
    Optional<Attempt> attempt =
        job.withoutDownloads(
            last -> !last.usedRemote() || slot.remoteChanges == remoteChanges.get(),
            Attempt::heapSizeOfLook);
    if (attempt.isEmpty()) {
      job.downloadInBackground();
      return new Look.Downloading(job.digest + artifact.digest() + remoteChanges.get());
    }
    return attempt.get().look();
  }

  /** One Kustomization at the artifact of one digest, with its variables and keys. */
  private final class Job {
    private final Slot slot;
    private final Kustomization kustomization;
    private final BuildInputs inputs;
    private final String artifact;
    private final Tree tree;
    private final String digest;
    private RecordingTree recording;

    Job(Slot slot, Kustomization kustomization, BuildInputs inputs, String artifact, Tree tree) {
      this.slot = slot;
      this.kustomization = kustomization;
      this.inputs = inputs;
      this.artifact = artifact;
      this.tree = tree;
      this.recording = new RecordingTree(tree);
      this.digest = inputs.digestWith(kustomization);
    }

    /** Empty if the build needs a download. Takes how much of the result the asking run holds. */
    Optional<Attempt> withoutDownloads(Predicate<Attempt> reusable, ToLongFunction<Attempt> held) {
      try {
        return Optional.of(
            admitted(
                false,
                held,
                () -> {
                  synchronized (slot) {
                    return reused(reusable).orElseGet(() -> store(build(offline)));
                  }
                }));
      } catch (NoDownloads.NeededException _) {
        return Optional.empty();
      }
    }

    private Optional<Attempt> reused(Predicate<Attempt> reusable) {
      Optional<Attempt> found =
          slot.latest
              .get()
              .filter(last ->
                  last.inputs().equals(digest)
                      && reusable.test(last)
                      && (slot.checkedArtifact.equals(artifact) || last.reads().unchangedIn(tree)));
      if (found.isPresent()) {
        builds.labels("skipped").inc();
        slot.checkedArtifact = artifact;
      }
      return found;
    }

    Attempt withDownloads() {
      return admitted(true, Attempt::heapSize, () -> store(build(builder)));
    }

    /** A build that can never fit is a failure like any other, and is not tried again as it is. */
    private Attempt admitted(boolean remote, ToLongFunction<Attempt> held, Supplier<Attempt> work) {
      try {
        return memory.admit(
            "the build of Kustomization/" + Key.of(kustomization.metadata()), work, held);
      } catch (OutOfRoomException e) {
        if (!e.isLasting()) {
          throw e;
        }
        return store(Attempt.failed(digest, recording.reads(), remote, new Scrubber(), e));
      }
    }

    void downloadInBackground() {
      synchronized (slot) {
        if (slot.downloading) {
          return;
        }
        slot.downloading = true;
      }
      Thread.startVirtualThread(() -> {
        try {
          withDownloads();
        } catch (OutOfRoomException _) {
          // The prune that asked finds no build, and asks again.
        } finally {
          synchronized (slot) {
            slot.downloading = false;
          }
        }
      });
    }

    private Attempt store(Attempt attempt) {
      builds.labels("run").inc();
      Summary now = new Summary(attempt.usedRemote(), attempt.build().map(Build::digest));
      synchronized (slot) {
        Summary before = slot.summary;
        if (before != null
            && (before.usedRemote() || now.usedRemote())
            && !before.digest().equals(now.digest())) {
          remoteChanges.incrementAndGet();
        }
        slot.remoteChanges = remoteChanges.get();
        slot.summary = now;
        slot.latest.set(attempt, attempt.heapSize());
        slot.checkedArtifact = artifact;
      }
      return attempt;
    }

    private Attempt build(Builder using) {
      recording = new RecordingTree(tree);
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
        return Attempt.built(digest, recording.reads(), remote, secrets, build);
      } catch (WeirException e) {
        return Attempt.failed(digest, recording.reads(), remote, secrets, e);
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
