package dev.weir.features.kustomization;

import dev.weir.values.manifest.Key;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.CommonMetadata;
import dev.weir.api.source.Artifact;
import dev.weir.engines.build.Builder;
import dev.weir.engines.build.Built;
import dev.weir.engines.build.Ownership;
import dev.weir.engines.build.PathNotFoundException;
import dev.weir.engines.sops.Keyring;
import dev.weir.services.apply.DesiredObject;
import dev.weir.services.apply.Normalization;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.tree.RecordingTree;
import dev.weir.values.tree.Tree;
import io.prometheus.client.Counter;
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
 */
public final class Builds {
  /** A build or its failure, with all that went into it. */
  record Attempt(
      String inputs,
      RecordingTree.Reads reads,
      boolean usedRemote,
      Scrubber secrets,
      Optional<Build> build,
      Optional<WeirException> failure) {}

  /**
   * One Kustomization's place. Its lock keeps a run and a look from outside from building twice.
   */
  private static final class Slot {
    private @Nullable Attempt latest;
    private String checkedArtifact = "";
    private String warnedOf = "";
    private long remoteChanges;

    /** A look from outside could not read the variables or keys, and so saw no build. */
    private volatile boolean unread;
  }

  private final Builder builder;
  private final Optional<Key> defaultKeys;
  private final Counter builds;
  private final Map<Key, Slot> slots = new ConcurrentHashMap<>();
  private final AtomicLong inputChanges = new AtomicLong();
  private final AtomicLong remoteChanges = new AtomicLong();

  /** The default keys are the Secret of {@code --sops-age-secret}. */
  public Builds(Builder builder, Optional<Key> defaultKeys, Controllers controllers) {
    this.builder = builder;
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

  /** The build for a run, which ends if it fails. */
  Build forRun(Kustomization kustomization, ReconcileContext run, Artifact artifact, Tree tree) {
    BuildInputs inputs =
        Failure.during(
            "BuildFailed",
            () -> BuildInputs.read(kustomization, BuildInputs.Reader.of(run), defaultKeys));
    Slot slot = slots.computeIfAbsent(run.key(), _ -> new Slot());
    // Remote resources are no part of what a build records, and may be why it failed.
    Attempt attempt =
        current(
            slot,
            kustomization,
            inputs,
            artifact,
            tree,
            last -> last.build().isPresent() && !last.usedRemote());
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
    warnOnce(slot, build, run);
    return build;
  }

  /** What a Kustomization would build now, for another's run to see. */
  Attempt peek(
      Kustomization kustomization,
      BuildInputs.Reader reader,
      Artifact artifact,
      Tree tree,
      boolean exists) {
    Slot slot =
        exists
            ? slots.computeIfAbsent(Key.of(kustomization.metadata()), _ -> new Slot())
            : new Slot();
    BuildInputs inputs;
    try {
      inputs = BuildInputs.read(kustomization, reader, defaultKeys);
    } catch (WeirException e) {
      slot.unread = true;
      throw e;
    }
    // A change in one remote base may be half of a move.
    return current(
        slot,
        kustomization,
        inputs,
        artifact,
        tree,
        last -> !last.usedRemote() || slot.remoteChanges == remoteChanges.get());
  }

  /** Rises when any build's variables, keys, spec or remote resources have changed. */
  long inputChanges() {
    return inputChanges.get();
  }

  private Attempt current(
      Slot slot,
      Kustomization kustomization,
      BuildInputs inputs,
      Artifact artifact,
      Tree tree,
      Predicate<Attempt> reusable) {
    String digest = inputs.digestWith(kustomization);
    synchronized (slot) {
      Attempt attempt = slot.latest;
      if (slot.unread || (attempt != null && !attempt.inputs().equals(digest))) {
        slot.unread = false;
        inputChanges.incrementAndGet();
      }
      if (attempt != null
          && attempt.inputs().equals(digest)
          && reusable.test(attempt)
          && (slot.checkedArtifact.equals(artifact.digest())
              || attempt.reads().unchangedIn(tree))) {
        builds.labels("skipped").inc();
      } else {
        builds.labels("run").inc();
        Attempt before = attempt;
        attempt = build(kustomization, inputs, digest, tree);
        if (before != null
            && (before.usedRemote() || attempt.usedRemote())
            && !before.build().map(Build::digest).equals(attempt.build().map(Build::digest))) {
          remoteChanges.incrementAndGet();
          inputChanges.incrementAndGet();
        }
        slot.remoteChanges = remoteChanges.get();
      }
      slot.latest = attempt;
      slot.checkedArtifact = artifact.digest();
      return attempt;
    }
  }

  private Attempt build(Kustomization kustomization, BuildInputs inputs, String digest, Tree tree) {
    RecordingTree recording = new RecordingTree(tree);
    Scrubber secrets = new Scrubber();
    try {
      Built built =
          builder.build(
              recording, kustomization, inputs.variables(), Keyring.of(inputs.keys()), secrets);
      List<DesiredObject> objects =
          built.objects().stream()
              .map(manifest -> desired(manifest, kustomization.spec().commonMetadata()))
              .toList();
      return new Attempt(
          digest,
          recording.reads(),
          built.usedRemote(),
          secrets,
          Optional.of(new Build(objects, built.digest(), built.warnings(), built.skippedFiles())),
          Optional.empty());
    } catch (WeirException e) {
      return new Attempt(
          digest, recording.reads(), false, secrets, Optional.empty(), Optional.of(e));
    }
  }

  private static DesiredObject desired(Manifest manifest, @Nullable CommonMetadata common) {
    Ownership.addCommonMetadata(manifest.body(), common);
    Normalization.giveJobItsTemplateMetadata(manifest.body());
    return DesiredObject.of(manifest);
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
