package dev.weir.features.kustomization;

import dev.weir.values.manifest.Key;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.source.Artifact;
import dev.weir.clients.kube.KubeException;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Store;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.services.source.SourceId;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.RecordingTree;
import dev.weir.values.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What all Kustomizations want, worked out from their sources instead of learnt from their runs. So
 * an object that moves is safe in whichever order they run, and nothing need survive a restart.
 */
final class Wishes {
  private static final int MOST_FORESEEN = 10_000;

  /** A wish, and the existing Kustomization that it stands or falls with: itself or an ancestor. */
  record Rooted(Wish wish, Key root) {}

  /** All wishes at one moment, indexed by ids without their namespaces. */
  record Survey(
      long changes,
      Map<SourceId, Optional<Artifact>> artifacts,
      List<Rooted> all,
      List<Rooted> unbuilt,
      Map<ObjectId, List<Rooted>> byName) {}

  private final Controllers controllers;
  private final Store<Kustomization> store;
  private final SourceArtifacts sources;
  private final Builds builds;
  private final Map<Key, String> generations = new ConcurrentHashMap<>();
  private final AtomicLong specChanges = new AtomicLong();
  private @Nullable Survey latest;

  Wishes(Controllers controllers, SourceArtifacts sources, Builds builds) {
    this.controllers = controllers;
    this.store = controllers.store(Kustomization.KIND);
    this.sources = sources;
    this.builds = builds;
    store.onChange(this::noteChange);
  }

  /** A deletion only takes wishes away, which readers see by looking at the root. */
  private void noteChange(Key key, Optional<Kustomization> now) {
    ObjectMeta metadata =
        now.map(Kustomization::metadata)
            .filter(found -> found.deletionTimestamp() == null)
            .orElse(null);
    if (metadata == null) {
      generations.remove(key);
      return;
    }
    String generation = metadata.uid() + "/" + metadata.generation();
    if (!generation.equals(generations.put(key, generation))) {
      specChanges.incrementAndGet();
    }
  }

  /** Whether a Kustomization exists and is not being deleted. */
  boolean isAlive(Key key) {
    return generations.containsKey(key);
  }

  /** The wish of one existing Kustomization. */
  Wish of(Kustomization kustomization, BuildInputs.Reader reader) {
    return wish(kustomization, true, reader, sources.peek(Specs.sourceOf(kustomization)));
  }

  /** The wishes of all Kustomizations, and of those that they are about to create or change. */
  synchronized Survey survey() {
    long changes = specChanges.get() + builds.inputChanges();
    Survey survey = latest;
    if (survey == null || survey.changes() != changes || !isCurrent(survey)) {
      survey = take(changes);
      latest = survey;
    }
    return survey;
  }

  private boolean isCurrent(Survey survey) {
    // Another shard's artifact can come back with no change of its status.
    return survey.unbuilt().stream()
            .map(Rooted::wish)
            .noneMatch(wish ->
                wish.lacksArtifact()
                    && sources.peek(Specs.sourceOf(wish.kustomization())).isPresent())
        && survey.artifacts().entrySet().stream()
            .allMatch(entry -> sources.peek(entry.getKey()).equals(entry.getValue()));
  }

  private Survey take(long changes) {
    BuildInputs.Reader reader = new ConfigSnapshot(controllers.kube());
    Map<SourceId, Optional<Artifact>> artifacts = new HashMap<>();
    Function<Kustomization, Optional<Artifact>> artifactOf =
        kustomization -> artifacts.computeIfAbsent(Specs.sourceOf(kustomization), sources::peek);
    List<Kustomization> existing =
        store.all().stream()
            .filter(kustomization -> kustomization.metadata().deletionTimestamp() == null)
            .toList();
    Map<List<Object>, Wish> known = new HashMap<>();
    List<Rooted> all = new ArrayList<>();
    for (Kustomization kustomization : existing) {
      Wish wish = wish(kustomization, true, reader, artifactOf.apply(kustomization));
      known.put(identityOf(kustomization), wish);
      all.add(new Rooted(wish, Key.of(kustomization.metadata())));
    }
    Set<List<Object>> seen = new HashSet<>();
    // The list grows while it is walked. Children that rename themselves for ever end at the bound.
    for (int i = 0; i < all.size() && known.size() < existing.size() + MOST_FORESEEN; i++) {
      Rooted parent = all.get(i);
      for (Kustomization child : parent.wish().children()) {
        if (SourceArtifacts.isKnown(child.spec().sourceRef().kind())
            && seen.add(List.of(identityOf(child), parent.root()))) {
          all.add(
              new Rooted(
                  known.computeIfAbsent(
                      identityOf(child), _ -> wish(child, false, reader, artifactOf.apply(child))),
                  parent.root()));
        }
      }
    }
    Map<ObjectId, List<Rooted>> byName = new HashMap<>();
    for (Rooted rooted : all) {
      rooted.wish().digests().keySet().stream()
          .map(id -> id.inNamespace(""))
          .distinct()
          .forEach(name -> byName.computeIfAbsent(name, _ -> new ArrayList<>(1)).add(rooted));
    }
    List<Rooted> unbuilt =
        all.stream()
            .filter(rooted -> rooted.wish().lacksArtifact() || rooted.wish().mentions().isPresent())
            .toList();
    return new Survey(changes, artifacts, all, unbuilt, byName);
  }

  private static List<Object> identityOf(Kustomization kustomization) {
    return List.of(Key.of(kustomization.metadata()), kustomization.spec());
  }

  private Wish wish(
      Kustomization kustomization,
      boolean exists,
      BuildInputs.Reader reader,
      Optional<Artifact> artifact) {
    if (!controllers
        .settings()
        .mayRefer(
            kustomization.metadata().namespace(),
            Specs.sourceOf(kustomization).key().namespace())) {
      return Wish.ofInventory(kustomization, Optional.empty(), false);
    }
    Tree tree;
    try {
      tree = sources.open(artifact.orElseThrow(() -> new WeirException("no artifact")));
    } catch (WeirException _) {
      return Wish.ofInventory(kustomization, Optional.empty(), true);
    }
    RecordingTree.Reads reads = new RecordingTree(tree).reads();
    try {
      Builds.Attempt attempt =
          builds.peek(kustomization, reader, artifact.orElseThrow(), tree, exists);
      if (attempt.build().isPresent()) {
        return Wish.of(kustomization, attempt.build().get());
      }
      reads = attempt.reads();
    } catch (KubeException e) {
      throw e;
    } catch (RuntimeException | StackOverflowError _) {
      // Its own run reports what is wrong with it, which must not stop everyone's prune.
    }
    return Wish.ofInventory(
        kustomization, Optional.of(new Mentions(kustomization, tree, reads)), false);
  }
}
