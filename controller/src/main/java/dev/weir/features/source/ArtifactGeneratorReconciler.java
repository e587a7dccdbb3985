package dev.weir.features.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.GoDuration;
import dev.weir.api.schema.Matches;
import dev.weir.api.source.AliasedSource;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.api.source.ManagedNamespaces;
import dev.weir.api.source.ManagedObject;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.dependency.SourceProgress;
import dev.weir.engines.generator.DesiredNamespace;
import dev.weir.engines.generator.Generator;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.artifact.ArtifactDirectory;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Prune;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.gate.Admission;
import dev.weir.services.gate.Gates;
import dev.weir.services.gate.Passage;
import dev.weir.services.runtime.Dependencies;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.Status;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.services.source.SourceId;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Publishes what an ArtifactGenerator makes of its sources as ExternalArtifacts, and manages their
 * namespaces.
 */
record ArtifactGeneratorReconciler(
    ArtifactStore store,
    SourceArtifacts sources,
    PastRevisions past,
    Clusters clusters,
    Pruner pruner,
    Dependencies dependencies,
    Gates gates,
    Limits limits)
    implements Reconciler<ArtifactGenerator> {
  private static final String GROUP = ArtifactGenerator.KIND.group();
  private static final String ORIGIN = "org.opencontainers.image.revision";
  private static final String BUILD_FAILED = "BuildFailed";
  private static final String INVALID = "ValidationFailed";
  private static final String FAILED = "ReconciliationFailed";
  private static final Duration INTERVAL = Duration.ofHours(1);

  private record Built(Generator.Output output, Tree files, Map<String, JsonNode> exportedInputs) {
    ObjectRef ref() {
      return ExternalArtifacts.refOf(output.key());
    }
  }

  @Override
  public ApiKind<ArtifactGenerator> kind() {
    return ArtifactGenerator.KIND;
  }

  @Override
  public String controllerName() {
    return ExternalArtifacts.MANAGER;
  }

  @Override
  public String finalizer() {
    return GROUP + "/finalizer";
  }

  @Override
  public boolean hasObservedGeneration() {
    return false;
  }

  @Override
  public boolean runsOnLabels() {
    return true;
  }

  @Override
  public Outcome reconcile(ArtifactGenerator object, ReconcileContext run) {
    if ("disabled".equalsIgnoreCase(object.metadata().annotations().get(GROUP + "/reconcile"))) {
      suspended(object, run);
      return new Outcome.Done(Duration.ZERO);
    }
    if (isHeldUp(object, run)) {
      suspended(object, run);
      return new Outcome.Superseded();
    }
    Generator generator = orStall(INVALID, () -> new Generator(run.key(), object.spec(), limits));
    AccountRights rights = new AccountRights(object.spec(), clusters, run);
    if (object.spec().managedNamespaces() != null) {
      rights.requireAccount();
    }
    Map<String, Artifact> inputs = new HashMap<>();
    Map<String, Tree> trees = new HashMap<>();
    for (AliasedSource source : object.spec().sources()) {
      SourceId id = GeneratorRebuild.idOf(source, run);
      Artifact artifact = fetching(() -> sources.observe(run, id));
      inputs.put(source.alias(), artifact);
      trees.put(source.alias(), fetching(() -> sources.open(artifact)));
    }
    if (holdsChange(object, inputs, run)) {
      return new Outcome.Done(intervalOf(object));
    }
    // All is worked out before anything is written, so that a faulty commit changes nothing.
    Function<String, Tree> files = alias -> at(trees, alias);
    List<Generator.Output> outputs = orStall(BUILD_FAILED, () -> generator.outputs(files));
    requireServed(outputs, run);
    List<DesiredNamespace> namespaces =
        orStall(INVALID, () -> generator.namespacesOf(outputs, files));
    GatedGenerator gated = new GatedGenerator(object);
    Passage passage = gates.open(run, gated);
    Admission admission =
        passage.admit(
            gated.candidateOf(
                namespaces,
                outputs.stream().map(Generator.Output::key).toList(),
                Objects.requireNonNull(inputs.get(object.spec().sources().getFirst().alias()))
                    .revision(),
                !isChanged(object, inputs, run) && run.status().isTrue(Status.READY)),
            dependencies.requireReady(run, ArtifactGenerator.KIND, List.of(), _ -> false));
    if (!(admission instanceof Admission.Apply)) {
      new GeneratorRebuild(object, store, sources, past, run).restoreAll();
      admission
          .healed()
          .map(GatedGenerator::namespacesOf)
          .ifPresent(applied ->
              Failure.during(
                  FAILED,
                  () ->
                      new NamespaceWriter(targetOf(run), rights)
                          .write(applied, new GeneratorInventory(object, run))));
      return passage.rest(intervalOf(object));
    }
    Map<Key, Map<String, JsonNode>> exported =
        Failure.during(BUILD_FAILED, () -> generator.inputsOf(outputs, files));
    List<Built> built =
        Failure.during(
            BUILD_FAILED,
            () ->
                outputs.stream()
                    .map(output ->
                        new Built(
                            output,
                            generator.assemble(output, files),
                            exported.getOrDefault(output.key(), Map.of())))
                    .toList());
    converge(object, namespaces, built, inputs, rights, run);
    passage.applied();
    run.status().set("observedSourcesDigest", digestOf(inputs));
    markReady(built.size(), run);
    return new Outcome.Done(intervalOf(object));
  }

  /** What it has published stays on offer meanwhile, also after a restart with an empty disk. */
  private boolean holdsChange(
      ArtifactGenerator object, Map<String, Artifact> inputs, ReconcileContext run) {
    boolean waits = true;
    try {
      waits = dependencies.holdsChange(run, isChanged(object, inputs, run));
      return waits;
    } finally {
      if (waits) {
        new GeneratorRebuild(object, store, sources, past, run).restoreAll();
      }
    }
  }

  /**
   * Its artifacts move on to a commit together or not at all, so all wait for one that is paused.
   */
  private static boolean isHeldUp(ArtifactGenerator object, ReconcileContext run) {
    for (ManagedObject entry : object.status().inventory()) {
      if (!entry.isNamespace()) {
        ObjectId id = InventoryEntry.of(entry).id();
        Key key = new Key(id.namespace(), id.name());
        if (run.pauses().on(id, run.store(ExternalArtifact.KIND).json(key)).isPresent()) {
          run.observe(ExternalArtifact.KIND, key, artifact -> artifact.metadata().annotations());
          run.pauses().holdUp("Generating");
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public void suspended(ArtifactGenerator object, ReconcileContext run) {
    clusters.stopFollowing(run);
    new GeneratorRebuild(object, store, sources, past, run).restoreAll();
    if (Rebuild.hasFailed(run.status())) {
      markReady(
          object.status().inventory().stream().filter(entry -> !entry.isNamespace()).count(), run);
    }
  }

  private static boolean isChanged(
      ArtifactGenerator object, Map<String, Artifact> inputs, ReconcileContext run) {
    return !digestOf(inputs).equals(object.status().observedSourcesDigest())
        || run.status()
            .condition(Status.READY)
            .filter(ready -> ready.observedGeneration() == object.metadata().generation())
            .isEmpty();
  }

  private static void markReady(long artifacts, ReconcileContext run) {
    run.status()
        .ready(
            "Succeeded", "reconciliation succeeded, generated %d artifact(s)".formatted(artifacts));
  }

  private static Duration intervalOf(ArtifactGenerator object) {
    String every = object.metadata().annotations().getOrDefault(GROUP + "/reconcileEvery", "");
    return Optional.of(every)
        .filter(text -> text.matches(Matches.DURATION))
        .map(GoDuration::parse)
        .filter(Duration::isPositive)
        .orElse(INTERVAL);
  }

  private static void requireServed(List<Generator.Output> outputs, ReconcileContext run) {
    String only = run.settings().watchNamespace();
    for (Generator.Output output : outputs) {
      if (!only.isEmpty() && !only.equals(output.key().namespace())) {
        throw Failure.stall(
            INVALID,
            "can't make ExternalArtifact '%s', since this Weir serves only the namespace '%s'"
                .formatted(output.key(), only));
      }
    }
  }

  private void converge(
      ArtifactGenerator object,
      List<DesiredNamespace> namespaces,
      List<Built> built,
      Map<String, Artifact> inputs,
      AccountRights rights,
      ReconcileContext run) {
    Target target = targetOf(run);
    Set<ObjectId> wanted =
        Stream.concat(
                namespaces.stream().map(DesiredNamespace::id),
                built.stream().map(one -> one.ref().id()))
            .collect(Collectors.toSet());
    GeneratorInventory inventory = new GeneratorInventory(object, run);
    ManagedNamespaces managed = object.spec().managedNamespaces();
    if (managed == null || !managed.prune()) {
      inventory.forgetNamespacesBut(wanted);
    }
    List<InventoryEntry> before = inventory.entries();
    pruner.noteMassRemoval(run, before, wanted);
    try {
      Failure.during(
          FAILED,
          () -> {
            // The account may get its rights in a namespace only once that exists.
            new NamespaceWriter(target, rights).write(namespaces, inventory);
            publish(object, built, inputs, rights, inventory, run);
          });
    } finally {
      inventory.save();
    }
    Failure.during(
        Prune.FAILED,
        () -> new GeneratorPrune(target, pruner, rights, store).prune(before, wanted));
    target.dropUnfollowed();
  }

  private static void requireRights(Built artifact, AccountRights rights, ReconcileContext run) {
    if (run.store(ExternalArtifact.KIND).get(artifact.output().key()).isEmpty()) {
      rights.require("create", artifact.ref());
    }
    rights.require("patch", artifact.ref());
    rights.require("patch", artifact.ref(), "status");
  }

  /**
   * If some artifacts moved on to a new commit and others stayed behind, an object that moves
   * between them would be pruned. So none changes unless all that exist can. One that cannot be
   * created stops no other, since another may bring its namespace or the account's rights there.
   */
  private void publish(
      ArtifactGenerator object,
      List<Built> built,
      Map<String, Artifact> inputs,
      AccountRights rights,
      GeneratorInventory inventory,
      ReconcileContext run) {
    ExternalArtifacts published = new ExternalArtifacts(object, run.kube(), run);
    published.keepOnly(built.stream().map(one -> one.output().key()).collect(Collectors.toSet()));
    Map<Key, JsonNode> existing = new HashMap<>();
    for (Built one : built) {
      if (published.find(one.output().key()).isPresent()) {
        requireRights(one, rights, run);
        existing.put(one.output().key(), claim(published, one.output(), inventory));
      }
    }
    List<String> news = new ArrayList<>();
    List<WeirException> refusals = new ArrayList<>();
    for (Built one : built) {
      Key key = one.output().key();
      JsonNode live = existing.get(key);
      if (live == null) {
        try {
          requireRights(one, rights, run);
          live = claim(published, one.output(), inventory);
        } catch (WeirException e) {
          refusals.add(e);
          continue;
        }
      }
      Artifact view = store.putView(directoryOf(key), one.files());
      Artifact artifact =
          named(
              view,
              GeneratorRebuild.originsOf(view, live, object, inputs, run),
              one.output(),
              inputs);
      if (inventory.put(entryOf(key, artifact.digest(), TreePath.name(artifact.path())))) {
        news.add("%s (%s)".formatted(key, artifact.digest()));
      }
      published.announce(live, artifact, one.exportedInputs());
    }
    if (!news.isEmpty()) {
      run.event("Ready", "external artifacts reconciled: " + String.join("\n", news));
    }
    if (!refusals.isEmpty()) {
      throw refusals.getFirst();
    }
  }

  /** A write that failed may have been stored all the same, so its name goes on record. */
  private static JsonNode claim(
      ExternalArtifacts published, Generator.Output output, GeneratorInventory inventory) {
    try {
      return published.claim(output);
    } catch (KubeException e) {
      inventory.putIfAbsent(entryOf(output.key(), "unknown", "unknown"));
      throw e;
    }
  }

  private static ManagedObject entryOf(Key artifact, String digest, String filename) {
    return new ManagedObject(
        ExternalArtifact.KIND.kind(), artifact.name(), artifact.namespace(), digest, filename);
  }

  @Override
  public void cleanUp(ArtifactGenerator object, ReconcileContext run) {
    Passage passage = gates.open(run, new GatedGenerator(object));
    passage.requireDeletable();
    AccountRights rights = new AccountRights(object.spec(), clusters, run);
    Failure.during(
        Prune.FAILED,
        () ->
            new GeneratorPrune(targetOf(run), pruner, rights, store)
                .deleteAll(
                    object, clusters.lacksServiceAccount(run, object.spec().serviceAccountName())));
    passage.forget();
  }

  private Target targetOf(ReconcileContext run) {
    return clusters.targetAsWeir(run, new Owner(OwnerKind.GENERATOR, run.key()));
  }

  static ArtifactDirectory directoryOf(Key artifact) {
    return new ArtifactDirectory(
        ExternalArtifact.KIND.kind(), artifact.namespace(), artifact.name());
  }

  /** The artifact under the revisions that its spec borrows from sources. */
  private static Artifact named(
      Artifact own,
      Map<String, String> origins,
      Generator.Output output,
      Map<String, Artifact> inputs) {
    Map<String, String> metadata = new HashMap<>(origins);
    input(inputs, output.spec().originRevision())
        .ifPresent(origin ->
            metadata.put(ORIGIN, origin.metadata().getOrDefault(ORIGIN, origin.revision())));
    input(inputs, output.spec().originRevision())
        .or(() -> input(inputs, output.spec().revision()))
        .flatMap(origin -> CommitInfo.in(origin.metadata()))
        .ifPresent(commit -> metadata.putAll(commit.asMetadata()));
    return new Artifact(
        own.digest(),
        own.lastUpdateTime(),
        metadata,
        own.path(),
        input(inputs, output.spec().revision()).orElse(own).revision(),
        own.size(),
        own.url());
  }

  private static Optional<Artifact> input(Map<String, Artifact> inputs, @Nullable String alias) {
    return Optional.ofNullable(alias).map(Generator::aliasOf).map(inputs::get);
  }

  private static Tree at(Map<String, Tree> trees, String alias) {
    return Objects.requireNonNull(trees.get(alias));
  }

  private static String digestOf(Map<String, Artifact> inputs) {
    return SourceProgress.digestOf(
        inputs.entrySet().stream()
            .collect(
                Collectors.toMap(Map.Entry::getKey, input -> ApiJson.encode(input.getValue()))));
  }

  private static <T> T fetching(Supplier<T> step) {
    try {
      return step.get();
    } catch (Failure failure) {
      throw failure.isStalled() ? failure : failure.withReason("SourceFetchFailed");
    }
  }

  private static <T> T orStall(String reason, Supplier<T> step) {
    try {
      return step.get();
    } catch (WeirException e) {
      throw Failure.stall(reason, WeirException.messageOf(e));
    }
  }
}
