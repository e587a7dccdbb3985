package dev.weir.services.runtime;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.DependencyReference;
import dev.weir.api.meta.Resource;
import dev.weir.engines.dependency.DependsOn;
import dev.weir.engines.dependency.SourceProgress;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds owners that wait for each other, by {@code dependsOn} or the annotation, in the caches. */
final class DependencyCycles {
  /** Each owner that is asked whether it applies an object may cost a build. */
  private static final int MOST_ASKED = 20;

  private final ReconcileContext run;
  private final OwnerLookup owners;

  DependencyCycles(ReconcileContext run) {
    this.run = run;
    this.owners = new OwnerLookup(run, false);
  }

  /** A cycle that the run's owner is in or waits for, with its first member again at the end. */
  Optional<List<ObjectId>> find() {
    List<ObjectId> path = new ArrayList<>();
    return leadsToCycle(owners.self(), path, new HashSet<>())
        ? Optional.of(path.subList(path.indexOf(path.getLast()), path.size()))
        : Optional.empty();
  }

  /** Whether another owner depends on the run's, directly or not. */
  boolean leadsBack(ObjectId other) {
    Set<ObjectId> seen = new HashSet<>(Set.of(other));
    for (Queue<ObjectId> due = new ArrayDeque<>(seen); !due.isEmpty(); ) {
      dependenciesOf(due.remove()).stream().filter(seen::add).forEach(due::add);
    }
    return seen.contains(owners.self());
  }

  /**
   * The cycle in which the run's owner waits for an object that one of its own dependants is to
   * create. It starts with the owner and that object.
   */
  Optional<List<ObjectId>> through(ObjectId missing, DependantAccess access) {
    Set<ObjectId> seen = new HashSet<>(Set.of(owners.self()));
    Queue<List<ObjectId>> due = new ArrayDeque<>(List.of(List.of(owners.self())));
    while (!due.isEmpty() && isLocal(owners.self())) {
      List<ObjectId> path = due.remove();
      for (ObjectId dependant : dependantsOf(path.getFirst())) {
        if (seen.size() <= MOST_ASKED && seen.add(dependant)) {
          List<ObjectId> longer = Stream.concat(Stream.of(dependant), path.stream()).toList();
          if (isLocal(dependant) && access.wouldApply(dependant, missing).orElse(false)) {
            return Optional.of(
                Stream.concat(Stream.of(owners.self(), missing), longer.stream()).toList());
          }
          due.add(longer);
        }
      }
    }
    return Optional.empty();
  }

  /** The end of a message. It names only the members that the owner may know of. */
  String describe(List<ObjectId> cycle, Predicate<ObjectId> mayRead) {
    boolean isOfSpecs =
        Stream.concat(Stream.of(owners.self()), cycle.stream())
            .allMatch(id ->
                id.is(run.kind().group(), run.kind().kind())
                    && owners.find(id).map(DependsOn::annotationOf).orElse("").isBlank());
    return cycle.stream()
        .map(id -> {
          if (isOfSpecs) {
            return OwnerLookup.keyOf(id).toString();
          }
          return id.equals(owners.self()) || mayRead.test(id) ? id.toString() : "(hidden)";
        })
        .collect(
            Collectors.joining(
                " -> ",
                ": dependency cycle ",
                isOfSpecs
                    ? "; remove one of these dependsOn entries"
                    : "; remove one of these from dependsOn or " + DependsOn.ANNOTATION));
  }

  private boolean isLocal(ObjectId owner) {
    return owners.find(owner).filter(DependsOn::deploysElsewhere).isEmpty();
  }

  private boolean leadsToCycle(ObjectId id, List<ObjectId> path, Set<ObjectId> seen) {
    boolean closes = path.contains(id);
    path.add(id);
    if (closes) {
      return true;
    }
    if (seen.add(id)) {
      for (ObjectId next : dependenciesOf(id)) {
        if (leadsToCycle(next, path, seen)) {
          return true;
        }
      }
    }
    path.removeLast();
    return false;
  }

  private List<ObjectId> dependenciesOf(ObjectId id) {
    return owners
        .find(id)
        .filter(json -> DependsOn.isOwnerKind(id) || SourceProgress.isInstance(json))
        .map(json -> DependsOn.besideOwner(json, owners::instanceKinds))
        .orElse(List.of());
  }

  /** The Kustomizations and HelmReleases of this shard that depend on an owner. */
  private List<ObjectId> dependantsOf(ObjectId id) {
    return Stream.concat(
            mentioning(id, Kustomization.KIND, owner -> owner.spec().dependsOn()),
            mentioning(id, HelmRelease.KIND, owner -> owner.spec().dependsOn()))
        .filter(other -> dependenciesOf(other).contains(id))
        .limit(MOST_ASKED)
        .toList();
  }

  /** A cheap first look, since there may be thousands. */
  private <R extends Resource> Stream<ObjectId> mentioning(
      ObjectId id, ApiKind<R> kind, Function<R, List<DependencyReference>> references) {
    Store<R> store = run.store(kind);
    return store.stored().stream()
        .filter(stored -> !stored.summary().ready().equals("True"))
        .map(Stored::key)
        .flatMap(key -> store.shared(key).stream())
        .filter(owner ->
            references.apply(owner).stream().anyMatch(each -> id.name().equals(each.name()))
                || owner
                    .metadata()
                    .annotations()
                    .getOrDefault(DependsOn.ANNOTATION, "")
                    .contains(id.name()))
        .map(owner -> Key.of(owner.metadata()))
        .map(key -> new ObjectId(kind.group(), kind.kind(), key.namespace(), key.name()));
  }
}
