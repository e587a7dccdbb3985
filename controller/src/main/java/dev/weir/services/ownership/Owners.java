package dev.weir.services.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.Inventory;
import dev.weir.api.meta.KubeConfigReference;
import dev.weir.api.meta.Resource;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.source.ManagedObject;
import dev.weir.api.stack.Stack;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.gate.GateMark;
import dev.weir.engines.plan.DesiredState;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.desired.Renderers;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.DependantAccess;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.services.source.SourceArtifacts;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a run what other owners want. It holds no lock and no index of its own: each answer is put
 * together owner by owner from the caches of the objects and of their builds.
 */
public final class Owners implements DependantAccess {

  private static final Duration POLL = Duration.ofMillis(50);

  /** What a prune learnt, and how it hears when that no longer holds. */
  public static final class Surveyed {
    private final Survey survey;
    private final OwnershipIndex index;
    private final Target target;

    private Surveyed(Survey survey, OwnershipIndex index, Target target) {
      this.survey = survey;
      this.index = index;
      this.target = target;
    }

    public OwnershipIndex index() {
      return index;
    }

    /** The owners whose objects are about to be known. */
    public List<Owner> pending() {
      return index.entries().stream()
          .filter(entry -> entry.desired() instanceof DesiredState.Pending)
          .map(OwnershipIndex.Entry::owner)
          .toList();
    }

    /**
     * Asks for a run when an owner changes that surely claims one of these objects, or fails to
     * build.
     */
    public void wakeOnClaims(Collection<ObjectId> objects) {
      OwnershipIndex lasting =
          index.without(entry -> entry.desired() instanceof DesiredState.Pending);
      wakeOn(
          objects.stream()
              .flatMap(id -> lasting.claimsOn(id).stream())
              .map(OwnershipIndex.Claim::owner));
    }

    /** Asks for a run when an owner changes that has yet to prune something. */
    public void wakeOnPrunes() {
      wakeOn(
          index.entries().stream()
              .filter(entry ->
                  entry.desired() instanceof DesiredState.Known known
                      && !known.digests().keySet().containsAll(entry.inventory()))
              .map(OwnershipIndex.Entry::owner)
              .filter(owner -> !owner.equals(target.owner())));
    }

    /** One that has changed since the survey asks for a run at once. */
    private void wakeOn(Stream<Owner> others) {
      ReconcileContext run = target.run();
      others
          .distinct()
          .forEach(owner -> {
            observe(run, owner);
            survey
                .rootOf(owner)
                .filter(root ->
                    !observe(run, root.owner())
                        .equals(Optional.of(root.object().metadata().resourceVersion())))
                .ifPresent(_ -> run.waker().wake());
          });
    }
  }

  private final Controllers controllers;
  private final SourceArtifacts artifacts;
  private final Renderers renderers;
  private final Clusters clusters;
  private final Patience patience = new Patience(InstantSource.system());
  private final AtomicInteger waiting = new AtomicInteger();
  private final OutlookCache outlooks = new OutlookCache();
  private final SourceGraph.Shared sources = new SourceGraph.Shared();
  private final Cache<Inventory, Set<ObjectId>> inventories =
      Caffeine.newBuilder().weakKeys().softValues().build();
  private final Cache<DesiredObject, Optional<Subject>> decoded =
      Caffeine.newBuilder().weakKeys().softValues().build();

  public Owners(
      Controllers controllers, SourceArtifacts artifacts, Renderers renderers, Clusters clusters) {
    this.controllers = controllers;
    this.artifacts = artifacts;
    this.renderers = renderers;
    this.clusters = clusters;
  }

  /**
   * What all owners want, for a prune. While that is about to be known it waits some seconds,
   * holding no worker, so call it on the run's own thread.
   *
   * @param applied what the run has just applied
   * @param unwanted the live objects that are at stake
   */
  public Surveyed survey(
      Target target, List<DesiredObject> applied, List<? extends JsonNode> unwanted) {
    Instant deadline = Instant.now().plus(Patience.GRACE);
    for (Duration pause = POLL; ; pause = pause.plus(POLL)) {
      Survey survey = new Survey(this, target);
      List<OwnershipIndex.Entry> entries =
          new ArrayList<>(
              survey.take(applied, unwanted.stream().map(ObjectId::of).toList()).entries());
      if (!survey.isSettling() || Instant.now().isAfter(deadline)) {
        addAdopters(target, unwanted, entries);
        return new Surveyed(survey, new OwnershipIndex(entries), target);
      }
      // Each look costs as much as there are owners, so the more prunes wait, the less often they
      // look.
      Duration longest = Duration.between(Instant.now(), deadline).plusMillis(1);
      try {
        target
            .run()
            .pause(
                Collections.min(List.of(pause.multipliedBy(waiting.incrementAndGet()), longest)));
      } finally {
        waiting.decrementAndGet();
      }
    }
  }

  /**
   * If no other owner has adopted an object we delete it, so we ask the API server for those that
   * its labels name, and not the cache, which may lag.
   */
  private void addAdopters(
      Target target, List<? extends JsonNode> unwanted, List<OwnershipIndex.Entry> entries) {
    OwnershipIndex surveyed = new OwnershipIndex(entries);
    unwanted.stream()
        .flatMap(live ->
            target.owner().othersNamedBy(live).stream()
                .filter(holder ->
                    surveyed.entries().stream()
                        .noneMatch(entry ->
                            entry.owner().equals(holder)
                                && entry.inventory().contains(ObjectId.of(live)))))
        .distinct()
        .flatMap(holder -> read(holder).stream())
        .filter(holder -> !holder.isDeleted())
        .forEach(holder ->
            entries.add(
                new OwnershipIndex.Entry(
                    holder.owner(),
                    new DesiredState.Applied(),
                    idsOf(holder.inventory()),
                    holder.release(),
                    _ -> true)));
  }

  /** What the owners want whose labels an object has. A run follows when one of them changes. */
  public OwnershipIndex holders(Target target, List<Owner> holders, ObjectId id) {
    return holders.isEmpty()
        ? OwnershipIndex.EMPTY
        : new Holders(this, target).indexOf(holders, id, target.cluster());
  }

  /** Those of these objects that another owner lists which is behind gates. It sends no request. */
  public Map<ObjectId, Owner> gatedOwnersOf(Target target, Set<ObjectId> ids) {
    return new GatedOwners(this, controllers).listing(target, ids);
  }

  @Override
  public Reader readerOf(
      ReconcileContext run,
      Key principal,
      @Nullable String serviceAccountName,
      @Nullable KubeConfigReference kubeConfig) {
    return clusters.readerOf(run, principal, serviceAccountName, kubeConfig);
  }

  @Override
  public Optional<Boolean> wouldApply(ObjectId owner, ObjectId object) {
    Outlooks now = newOutlooks(newSourceGraph(Map.of()), Map.of());
    return Owner.of(owner)
        .flatMap(this::find)
        .map(subject ->
            subject.object() instanceof HelmRelease release
                ? now.of(subject, release, true)
                : now.of(subject, (Kustomization) subject.object(), true))
        .flatMap(outlook ->
            outlook instanceof Outlook.Known known
                ? Optional.of(known.objects().state().digests().containsKey(object))
                : Optional.empty());
  }

  /** Asks for a run when what an owner wants or has may have changed, and gives its version now. */
  static Optional<String> observe(ReconcileContext run, Owner owner) {
    return Subject.kindOf(owner.id())
        .<Resource>flatMap(kind -> run.observe(kind, owner.key(), Owners::aspectOf))
        .map(object -> object.metadata().resourceVersion());
  }

  private static List<@Nullable Object> aspectOf(Resource owner) {
    ObjectNode json = ApiJson.encode((Record) owner);
    // A variable can change what it wants, with no new revision.
    return Arrays.asList(
        owner.metadata().generation(),
        json.at("/status/lastAttemptedRevision"),
        json.at("/status/history/0/digest"),
        json.at("/status/inventory"),
        json.at("/status/conditions")
            .valueStream()
            .filter(condition ->
                Set.of(Status.PRUNE_HELD, GateMark.TYPE).contains(condition.path("type").asText()))
            .toList());
  }

  List<Subject> all() {
    return Subject.KINDS.stream()
        .<Resource>flatMap(kind -> controllers.store(kind).allShared().stream())
        .flatMap(object -> Renderers.attempt(() -> Subject.of(object)).stream())
        .toList();
  }

  /** The other generators that manage Namespaces. Each wants those that its inventory lists. */
  List<OwnershipIndex.Entry> generatorsBeside(Target target) {
    List<OwnershipIndex.Entry> entries = new ArrayList<>();
    for (ArtifactGenerator generator : controllers.store(ArtifactGenerator.KIND).allShared()) {
      Owner owner = new Owner(OwnerKind.GENERATOR, Key.of(generator.metadata()));
      if (target.isLocal()
          && !owner.equals(target.owner())
          && generator.spec().managedNamespaces() != null
          && generator.metadata().deletionTimestamp() == null) {
        entries.add(
            new OwnershipIndex.Entry(
                owner,
                new DesiredState.Applied(),
                generator.status().inventory().stream()
                    .filter(ManagedObject::isNamespace)
                    .map(namespace -> InventoryEntry.of(namespace).id())
                    .collect(Collectors.toSet()),
                Optional.empty(),
                id -> clusters.mayWrite(owner.key(), generator.spec().serviceAccountName(), id)));
      }
    }
    return entries;
  }

  Optional<Subject> find(Owner owner) {
    return Subject.kindOf(owner.id())
        .<Resource>flatMap(kind -> controllers.store(kind).shared(owner.key()))
        .map(Subject::of);
  }

  Optional<Subject> read(Owner owner) {
    return Subject.kindOf(owner.id())
        .<Resource>flatMap(kind -> controllers.store(kind).read(owner.key()))
        .map(Subject::of);
  }

  /** The owner whose run it is; for an instance, its Stack. */
  Optional<Subject> subjectOf(ReconcileContext run) {
    return run.kind().userDefined()
        ? stackOf(run.status().get("stack").textValue())
        : controllers.store(run.kind()).shared(run.key()).map(Subject::of);
  }

  Optional<Subject> stackOf(@Nullable String key) {
    String[] parts = Objects.toString(key, "").split("/", -1);
    return parts.length == 2
        ? controllers.store(Stack.KIND).shared(new Key(parts[0], parts[1])).map(Subject::of)
        : Optional.empty();
  }

  /** These owners, their parents and so on, nearest first. */
  List<Subject> ancestorsOf(List<Owner> parents) {
    Map<Owner, Subject> found = new LinkedHashMap<>();
    for (Queue<Owner> due = new ArrayDeque<>(parents); !due.isEmpty(); ) {
      find(due.remove())
          .filter(parent -> found.putIfAbsent(parent.owner(), parent) == null)
          .ifPresent(parent -> due.addAll(Owner.namedBy(parent.object().metadata())));
    }
    return List.copyOf(found.values());
  }

  /** The owner that a manifest declares, if it is a valid one. */
  Optional<Subject> decode(DesiredObject object) {
    return Subject.kindOf(object.id())
        .flatMap(kind ->
            decoded.get(
                object,
                _ ->
                    Renderers.attempt(
                        () -> Subject.of(ApiJson.decode(object.body(), kind.type())))));
  }

  /** An inventory that cannot be read is its owner's to report, and must not stop every prune. */
  Set<ObjectId> idsOf(@Nullable Inventory inventory) {
    return inventory == null
        ? Set.of()
        : inventories.get(
            inventory,
            _ ->
                Renderers.attempt(() -> Set.copyOf(InventoryEntry.idsOf(inventory)))
                    .orElse(Set.of()));
  }

  boolean mayWrite(Subject owner, ObjectId id) {
    return clusters.mayWrite(owner.owner().key(), owner.serviceAccount(), id);
  }

  Patience patience() {
    return patience;
  }

  SourceGraph newSourceGraph(Map<ObjectId, DesiredObject> declared) {
    return new SourceGraph(controllers, sources, declared);
  }

  /** A ConfigMap or Secret that a parent is about to apply counts in place of the live one. */
  Outlooks newOutlooks(SourceGraph graph, Map<ObjectId, DesiredObject> declared) {
    Map<ObjectRef, Optional<JsonNode>> live = new HashMap<>();
    IdentityHashMap<DesiredObject, JsonNode> coming = new IdentityHashMap<>();
    Function<ObjectRef, Optional<JsonNode>> now =
        ref -> live.computeIfAbsent(ref, controllers::peekConfig);
    return new Outlooks(
        controllers,
        artifacts,
        renderers,
        graph,
        outlooks,
        now,
        ref ->
            Optional.ofNullable(declared.get(ref.id()))
                .map(object -> coming.computeIfAbsent(object, _ -> object.body().path("data")))
                .or(() -> now.apply(ref)));
  }
}
