package dev.weir.features.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.source.AliasedSource;
import dev.weir.api.source.Artifact;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.api.source.GeneratedArtifact;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.engines.generator.Generator;
import dev.weir.services.artifact.ArtifactDirectory;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.services.source.SourceId;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Digests;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Publishes what an ArtifactGenerator makes of its sources as ExternalArtifacts. */
record ArtifactGeneratorReconciler(
    ArtifactStore store,
    SourceArtifacts sources,
    PastRevisions past,
    KubeClient kube,
    Limits limits)
    implements Reconciler<ArtifactGenerator> {
  private static final String GROUP = ArtifactGenerator.KIND.group();
  private static final String ORIGIN = "org.opencontainers.image.revision";
  private static final String BUILD_FAILED = "BuildFailed";
  private static final Duration INTERVAL = Duration.ofHours(1);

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
  public Outcome reconcile(ArtifactGenerator object, ReconcileContext run) {
    if ("disabled".equalsIgnoreCase(object.metadata().annotations().get(GROUP + "/reconcile"))) {
      new GeneratorRebuild(object, store, sources, past, run).restoreAll();
      if (Rebuild.hasFailed(run.status())) {
        markReady(object.status().inventory().size(), run);
      }
      return new Outcome.Done(Duration.ZERO);
    }
    Generator generator = orStall("ValidationFailed", () -> new Generator(object.spec(), limits));
    Map<String, Artifact> inputs = new HashMap<>();
    Map<String, Tree> trees = new HashMap<>();
    for (AliasedSource source : object.spec().sources()) {
      SourceId id = GeneratorRebuild.idOf(source, run);
      Artifact artifact = fetching(() -> sources.observe(run, id));
      inputs.put(source.alias(), artifact);
      trees.put(source.alias(), fetching(() -> sources.open(artifact)));
    }
    // All are assembled before any is published, so that a faulty commit changes none.
    Map<Generator.Output, Tree> assembled = new LinkedHashMap<>();
    for (Generator.Output output :
        orStall(BUILD_FAILED, () -> generator.outputs(a -> at(trees, a)))) {
      assembled.put(
          output,
          Failure.during(BUILD_FAILED, () -> generator.assemble(output, a -> at(trees, a))));
    }
    Failure.during("ReconciliationFailed", () -> publish(object, assembled, inputs, run));
    run.status().set("observedSourcesDigest", digestOf(inputs));
    markReady(assembled.size(), run);
    return new Outcome.Done(INTERVAL);
  }

  private static void markReady(int artifacts, ReconcileContext run) {
    run.status()
        .ready(
            "Succeeded", "reconciliation succeeded, generated %d artifact(s)".formatted(artifacts));
  }

  private void publish(
      ArtifactGenerator object,
      Map<Generator.Output, Tree> assembled,
      Map<String, Artifact> inputs,
      ReconcileContext run) {
    ExternalArtifacts published = new ExternalArtifacts(object, kube, run);
    Map<String, GeneratedArtifact> inventory = new LinkedHashMap<>();
    object.status().inventory().forEach(entry -> inventory.put(entry.name(), entry));
    List<String> orphans = new ArrayList<>(inventory.keySet());
    List<String> news = new ArrayList<>();
    try {
      assembled.forEach((output, tree) -> {
        JsonNode live = claim(published, output, inventory, run);
        Artifact view = store.putView(directoryOf(run, output.name()), tree);
        Artifact artifact =
            named(
                view, GeneratorRebuild.originsOf(view, live, object, inputs, run), output, inputs);
        GeneratedArtifact entry =
            new GeneratedArtifact(
                output.name(),
                run.key().namespace(),
                artifact.digest(),
                TreePath.name(artifact.path()));
        if (!entry.equals(inventory.put(output.name(), entry))) {
          news.add("%s/%s (%s)".formatted(entry.namespace(), entry.name(), entry.digest()));
        }
        orphans.remove(output.name());
        published.announce(live, artifact);
      });
      for (String orphan : orphans) {
        remove(published, orphan, run);
        inventory.remove(orphan);
      }
    } finally {
      run.status().set("inventory", List.copyOf(inventory.values()));
    }
    if (!news.isEmpty()) {
      run.event("Ready", "external artifacts reconciled: " + String.join("\n", news));
    }
  }

  /** A write that failed may have been stored all the same, so its name goes on record. */
  private static JsonNode claim(
      ExternalArtifacts published,
      Generator.Output output,
      Map<String, GeneratedArtifact> inventory,
      ReconcileContext run) {
    try {
      return published.claim(output);
    } catch (KubeException e) {
      inventory.computeIfAbsent(
          output.name(),
          name -> new GeneratedArtifact(name, run.key().namespace(), "unknown", "unknown"));
      throw e;
    }
  }

  @Override
  public void cleanUp(ArtifactGenerator object, ReconcileContext run) {
    ExternalArtifacts published = new ExternalArtifacts(object, kube, run);
    object.status().inventory().forEach(entry -> remove(published, entry.name(), run));
  }

  private void remove(ExternalArtifacts published, String name, ReconcileContext run) {
    published.delete(name, () -> store.remove(directoryOf(run, name)));
  }

  static ArtifactDirectory directoryOf(ReconcileContext run, String name) {
    return new ArtifactDirectory(ExternalArtifact.KIND.kind(), run.key().namespace(), name);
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
    return "sha256:"
        + Digests.sha256(
            inputs.entrySet().stream()
                .map(input ->
                    "%s=[digest=%s,revision=%s,url=%s]"
                        .formatted(
                            input.getKey(),
                            input.getValue().digest(),
                            input.getValue().revision(),
                            input.getValue().url()))
                .sorted()
                .collect(Collectors.joining("|")));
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
