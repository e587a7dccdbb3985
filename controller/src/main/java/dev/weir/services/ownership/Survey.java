package dev.weir.services.ownership;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.stack.Stack;
import dev.weir.engines.plan.DataKinds;
import dev.weir.engines.plan.DesiredState;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.runtime.Status;
import dev.weir.services.source.GeneratedSources;
import dev.weir.services.source.SourceId;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One look at what the other owners of a cluster want, for one owner's prune.
 *
 * <p>An object moves when one change drops it from an owner and adds it to another. So only the
 * owners that the same change can reach are built: those whose source has the same repository as
 * this owner's or one of its ancestors', and those whose spec or values such a repository declares.
 * They are built from their sources and not learnt from their runs, so the order of the runs does
 * not matter, and nothing need survive a restart. Every other owner wants what its inventory lists.
 *
 * <p>Kustomizations come first, since they declare the specs and values of the other kinds.
 */
final class Survey {
  private static final int MOST_DECLARED = 10_000;

  /**
   * An owner to look at, and the existing one that it stands or falls with: itself or an ancestor.
   */
  private record Visit(Subject subject, Subject root) {
    int rank() {
      return subject.object() instanceof Kustomization ? 0 : subject.owner().isRelease() ? 1 : 2;
    }

    boolean exists() {
      return !subject.object().metadata().uid().isEmpty() && subject.owner().equals(root.owner());
    }
  }

  private final Owners owners;
  private final Target target;
  private final Map<ObjectId, DesiredObject> declared = new HashMap<>();
  private final SourceGraph sources;
  private final Outlooks outlooks;
  private final Optional<Subject> self;
  private final List<Subject> ancestors;
  private final Reach reach;
  private final Queue<Visit> due = new PriorityQueue<>(Comparator.comparingInt(Visit::rank));
  private final Set<List<Object>> seen = new HashSet<>();
  private final List<Visit> built = new ArrayList<>();
  private final List<Visit> stragglers = new ArrayList<>();
  private final List<OwnershipIndex.Entry> entries = new ArrayList<>();
  private final Map<Owner, Subject> roots = new HashMap<>();

  /** The owners at one moment. One that appears later is met as its parent declares it. */
  private final Map<Owner, Subject> existing = new HashMap<>();

  private final Set<Owner> settling = new HashSet<>();

  Survey(Owners owners, Target target) {
    this.owners = owners;
    this.target = target;
    Owner owner = target.owner();
    this.self = owner.isGenerator() ? Optional.empty() : owners.subjectOf(target.run());
    self.ifPresent(subject -> GeneratedSources.awaitSiblings(target.run(), subject.source()));
    this.ancestors = owners.ancestorsOf(Owner.namedBy(target.run().metadata()));
    this.sources = owners.newSourceGraph(declared);
    this.outlooks = owners.newOutlooks(sources, declared);
    this.reach =
        new Reach(
            sources,
            owner.isGenerator()
                ? Optional.of(new SourceId(owner.kind().kind(), owner.key()))
                : self.map(Subject::source),
            ancestors);
  }

  /**
   * Looks at every owner.
   *
   * @param applied what the pruning owner has just applied, of which the cache may not know
   * @param unwanted what it has dropped
   */
  OwnershipIndex take(List<DesiredObject> applied, List<ObjectId> unwanted) {

    for (Subject subject : owners.all()) {
      if (!subject.isDeleted()) {
        existing.put(subject.owner(), subject);
      } else if (!subject.owner().equals(target.owner())
          && subject.cluster().equals(target.cluster())) {
        roots.put(subject.owner(), subject);
        entries.add(
            new OwnershipIndex.Entry(
                subject.owner(),
                Subject.keepsAll(subject.object())
                    ? new DesiredState.Applied()
                    : DesiredState.NOTHING,
                owners.idsOf(subject.inventory())));
      }
    }
    existing.values().forEach(subject -> due.add(new Visit(subject, subject)));
    self.filter(_ -> target.isLocal()).ifPresent(subject -> declare(applied, subject));
    drain();
    awaitOtherShards();
    awaitVariables();
    entries.addAll(owners.generatorsBeside(target));
    stateOfOwnGenerator(unwanted)
        .ifPresent(state -> entries.add(new OwnershipIndex.Entry(target.owner(), state, Set.of())));
    OwnershipIndex index = new OwnershipIndex(entries);
    Set<Owner> dropped = index.droppedOwners(unwanted);
    dropped.remove(target.owner());
    settling.removeAll(dropped);
    // A generator deletes no Namespace that it is handed, so one that is going must not inherit.
    return index
        .withoutDoubtsOf(dropped)
        .without(entry -> entry.owner().isGenerator() && dropped.contains(entry.owner()));
  }

  /** Whether some wait has only just begun, and so will most likely end in a moment. */
  boolean isSettling() {
    return !settling.isEmpty();
  }

  /** The existing owner whose change can end another's claim. */
  Optional<Subject> rootOf(Owner owner) {
    return Optional.ofNullable(roots.get(owner));
  }

  private void drain() {
    for (Visit visit = due.poll(); visit != null; visit = due.poll()) {
      Subject subject = visit.subject();
      boolean isSelf = subject.owner().equals(target.owner());
      // Only a Kustomization waits for its own next spec, and only a local owner declares others.
      if ((isSelf
              && (!(subject.object() instanceof Kustomization)
                  || visit.root().isPinned()
                  || (visit.root().suspended() && !visit.exists())))
          || !(subject.cluster().isEmpty() || subject.cluster().equals(target.cluster()))) {
        continue;
      }
      if (!isReached(visit)) {
        add(visit, new Outlook.AsInventory());
      } else if (subject.object() instanceof Kustomization kustomization
          && visit.exists()
          && isOtherShards(subject)) {
        askOtherShard(visit, kustomization);
      } else {
        look(visit);
      }
    }
  }

  private boolean isReached(Visit visit) {
    Subject subject = visit.subject();
    return !visit.exists()
        || reach.feeds(subject)
        || (subject.object() instanceof Stack stack
            && declared.keySet().stream()
                .anyMatch(
                    id -> (id.kind() + "." + id.group()).equals(stack.status().instanceKind())))
        || ((!subject.settled() || subject.owner().isRelease())
            && owners.ancestorsOf(Owner.namedBy(subject.object().metadata())).stream()
                .anyMatch(reach::feeds));
  }

  private void look(Visit visit) {
    Subject subject = visit.subject();
    addLag(visit);
    switch (subject.object()) {
      case Kustomization kustomization -> {
        built.add(visit);
        add(visit, outlooks.of(subject, kustomization, visit.exists()));
      }
      case HelmRelease release -> add(visit, outlooks.of(subject, release, !visit.exists()));
      case Stack stack ->
          outlooks.of(subject, stack, List.copyOf(declared.values())).stream()
              .filter(child -> !child.owner().equals(target.owner()))
              .forEach(child ->
                  add(
                      visit,
                      child.owner(),
                      child.outlook(),
                      owners.idsOf(child.inventory()),
                      child.keepsAll()));
      default -> throw new IllegalStateException();
    }
  }

  /**
   * An owner whose source may be behind has two entries: one for now, and one for what may come.
   */
  private void addLag(Visit visit) {
    if (!visit.subject().owner().equals(target.owner()) && !target.run().isDryRun()) {
      reach.lagOf(visit.subject()).ifPresent(lag -> add(visit, lag));
    }
  }

  private boolean isOtherShards(Subject subject) {
    return !target.run().settings().shard().matches(subject.object().metadata().labels())
        && ancestors.stream().noneMatch(ancestor -> ancestor.owner().equals(subject.owner()));
  }

  /** Its own shard builds it, and its status then tells the result. */
  private void askOtherShard(Visit visit, Kustomization kustomization) {
    Subject subject = visit.subject();
    addLag(visit);
    String revision = sources.live(subject.source()).at("/status/artifact/revision").asText();
    if (subject.settled() && revision.equals(kustomization.status().lastAppliedRevision())) {
      add(visit, new Outlook.AsInventory());
    } else {
      stragglers.add(visit);
    }
  }

  /** Waits for as long as other shards make progress, and then builds only what they have left. */
  private void awaitOtherShards() {
    List<Object> occasion = List.of(stragglers.size(), reach.revisions());
    Outlook.Waiting waiting =
        new Outlook.Waiting(
            "has yet to run in its shard", occasion, Outlook.Scope.EVERYWHERE, Optional.empty());
    for (Visit visit : List.copyOf(stragglers)) {
      if (!visit.subject().suspended()
          && !target.run().isDryRun()
          && owners.patience().isFresh(visit.subject().owner(), waiting)) {
        add(visit, waiting);
      } else {
        look(visit);
      }
    }
    drain();
  }

  /** Only now is it known which variables parents are about to change. */
  private void awaitVariables() {
    for (Visit visit : built) {
      if (visit.subject().object() instanceof Kustomization kustomization
          && !visit.subject().owner().equals(target.owner())) {
        outlooks.lagOfVariables(kustomization).ifPresent(lag -> add(visit, lag));
      }
    }
  }

  private void add(Visit visit, Outlook outlook) {
    Subject subject = visit.subject();
    Subject live = existing.getOrDefault(subject.owner(), subject);
    // A release that nobody has changed is no party to a move, however long its download takes.
    boolean isBystander =
        outlook instanceof Outlook.Waiting
            && subject.owner().isRelease()
            && (subject.suspended()
                || (visit.exists()
                    && subject.settled()
                    && !reach.feeds(subject)
                    && !sources.isChanging(subject.source())));
    add(
        visit,
        subject.owner(),
        isBystander ? new Outlook.AsInventory() : outlook,
        owners.idsOf(live.inventory()),
        Subject.keepsAll(live.object()));
  }

  private void add(
      Visit visit, Owner owner, Outlook outlook, Set<ObjectId> inventory, boolean keepsAll) {
    Subject subject = visit.subject();
    Subject root = visit.root();
    if (outlook instanceof Outlook.Known known && subject.cluster().isEmpty()) {
      declare(known.objects().declarations(), root);
    }
    if (!subject.cluster().equals(target.cluster())) {
      return;
    }
    Optional<DesiredState> state =
        switch (outlook) {
          case Outlook.AsInventory _ -> Optional.empty();
          case Outlook.Known known ->
              Optional.of(
                  keepsAll && !owner.equals(target.owner())
                      ? known.objects().state().and(inventory)
                      : known.objects().state());
          case Outlook.Broken broken -> Optional.of(new DesiredState.Failed(broken.mayWant()));
          // A dry run does not wait, and shows a prune rather than hide one.
          case Outlook.Waiting _ when target.run().isDryRun() -> Optional.empty();
          case Outlook.Waiting waiting -> stateOf(subject, owner, waiting, inventory);
        };
    if (owner.equals(target.owner())) {
      state = stateOfSelf(subject, state);
    } else if (state.isEmpty()) {
      state = Optional.of(new DesiredState.Applied());
    }
    boolean trusted =
        !target.isLocal()
            || root.owner().key().namespace().equals(target.owner().key().namespace());
    roots.put(owner, root);
    state.ifPresent(desired ->
        entries.add(
            new OwnershipIndex.Entry(
                owner,
                desired,
                inventory,
                subject.release(),
                id -> trusted || owners.mayWrite(root, id))));
  }

  private Optional<DesiredState> stateOf(
      Subject subject, Owner owner, Outlook.Waiting given, Set<ObjectId> inventory) {
    // Just after a restart, a deleted owner may have been renamed in a source that is not back yet.
    boolean isOwnSource =
        given.why().equals(Outlooks.NO_ARTIFACT)
            && reach.isOwnSource(subject.source())
            && !sources.live(subject.source()).isMissingNode();
    Outlook.Waiting waiting =
        isOwnSource
            ? new Outlook.Waiting(
                given.why(), given.occasion(), Outlook.Scope.INDEFINITE, Optional.empty())
            : given;
    if (owners.patience().isFresh(owner, waiting)) {
      settling.add(owner);
    }
    Set<String> namespaces =
        inventory.stream().map(ObjectId::namespace).collect(Collectors.toCollection(HashSet::new));
    namespaces.add(subject.namespace());
    return owners.patience().stateOf(owner, waiting, namespaces);
  }

  /**
   * A Kustomization deletes nothing if its prune is about to be turned off, or if a parent is about
   * to re-create it and it cannot tell what it will want then.
   */
  private Optional<DesiredState> stateOfSelf(Subject next, Optional<DesiredState> state) {
    boolean keepsAll =
        target.run().metadata().deletionTimestamp() == null
            ? next.object() instanceof Kustomization kustomization && !kustomization.spec().prune()
            : state.filter(DesiredState.Known.class::isInstance).isEmpty()
                || target.run().status().condition(Status.PRUNE_HELD).isPresent();
    return keepsAll ? Optional.of(new DesiredState.Failed(_ -> true)) : state;
  }

  /** The same for the Namespaces of a generator, by the manifest that a parent has for it. */
  private Optional<DesiredState> stateOfOwnGenerator(List<ObjectId> unwanted) {
    DesiredObject next = target.owner().isGenerator() ? declared.get(target.owner().id()) : null;
    if (next == null) {
      return Optional.empty();
    }
    if (target.run().metadata().deletionTimestamp() != null) {
      return Optional.of(
          DesiredState.Known.of(unwanted.stream().filter(DataKinds::isNamespace).toList()));
    }
    return next.body().at("/spec/managedNamespaces/prune").asBoolean()
        ? Optional.empty()
        : Optional.of(new DesiredState.Failed(DataKinds::isNamespace));
  }

  /**
   * Takes note of what an owner applies. Specs that the cluster has already need no second look.
   */
  private void declare(List<DesiredObject> objects, Subject root) {
    for (DesiredObject object : objects) {
      if (!root.suspended()) {
        declared.putIfAbsent(object.id(), object);
      }
      owners
          .decode(object)
          .filter(child ->
              Optional.ofNullable(existing.get(child.owner()))
                  .filter(live -> live.spec().equals(child.spec()))
                  .isEmpty())
          // Children that rename themselves for ever end at the bound.
          .filter(child ->
              seen.size() < MOST_DECLARED
                  && seen.add(List.of(child.owner(), child.spec(), root.owner())))
          .ifPresent(child -> due.add(new Visit(child, root)));
    }
  }
}
