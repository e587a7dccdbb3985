package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.hold.Hold;
import dev.weir.api.hold.HoldSpec;
import dev.weir.clients.git.LocalRepository;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.Owner;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.deploy.Holds;
import dev.weir.services.query.Timeline.Change;
import dev.weir.services.release.Release;
import dev.weir.services.release.StoredReleases;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What owners have applied, from what the cluster still holds: statuses, Helm's records and events.
 * An instance serves one question.
 */
public final class HistoryQuery {
  private static final String NEW_COMMIT = "stored artifact for commit '";
  private static final int MOST_EVENTS = 1000;

  /** Events are listed in up to so many namespaces one by one, and else in the whole cluster. */
  private static final int FEW_NAMESPACES = 5;

  private static final Duration REUSED_FOR = Duration.ofSeconds(30);

  /** A release that follows its parent's change within this time is put down to that commit. */
  private static final Duration SOON = Duration.ofMinutes(2);

  /** The clocks of two runs, and times in whole seconds. */
  private static final Duration SKEW = Duration.ofSeconds(1);

  private static final Comparator<Change> NEWEST_FIRST =
      Comparator.comparing(Change::time).reversed();

  private final KubeClient kube;
  private final Kinds kinds;
  private final Optional<LocalRepository> checkout;
  private final Instant since;
  private final int limit;
  private final Optional<RecentReads> recent;
  private final Set<String> notes = new LinkedHashSet<>();
  private final Map<String, CommitInfo> commits = new HashMap<>();

  /** For the newest {@code limit} changes since a time. The checkout may know their commits. */
  public HistoryQuery(
      KubeClient kube, Kinds kinds, Optional<LocalRepository> checkout, Instant since, int limit) {
    this(kube, kinds, checkout, since, limit, Optional.empty());
  }

  /**
   * For a page that asks again and again. It reuses events and Helm's records for a short while,
   * and leaves what waits to {@link HoldQuery}.
   */
  public static HistoryQuery live(KubeClient kube, Kinds kinds, SourceAccess sources, int limit) {
    return new HistoryQuery(
        kube, kinds, sources.checkout(), Instant.MIN, limit, Optional.of(sources.recent()));
  }

  private HistoryQuery(
      KubeClient kube,
      Kinds kinds,
      Optional<LocalRepository> checkout,
      Instant since,
      int limit,
      Optional<RecentReads> recent) {
    this.recent = recent;
    this.kube = kube;
    this.kinds = kinds;
    this.checkout = checkout;
    this.since = since;
    this.limit = limit;
  }

  /** The caller's namespace is where to look if they may not list the whole cluster. */
  public Timeline ofCluster(Filter filter, String ownNamespace) {
    Snapshot snapshot = Snapshot.read(kube, kinds, ownNamespace, false);
    notes.addAll(snapshot.gaps());
    List<FluxObject> owners =
        snapshot.objects().stream().filter(filter::admits).filter(HistoryQuery::isOwner).toList();
    boolean isAtHome =
        owners.stream().allMatch(owner -> owner.id().namespace().equals(filter.namespace()));
    return of(owners, snapshot::find, List.of(isAtHome ? filter.namespace() : ""), _ -> true);
  }

  /**
   * From the console's watches, so that no owner is listed.
   *
   * @param namespace of an owner, or of what it applies; empty for all
   * @param search a part of an owner's {@code Kind/namespace/name}
   */
  public Timeline ofCluster(
      Overviews overviews, Viewer viewer, String namespace, String search, boolean onlyFailed)
      throws InterruptedException {
    Snapshot snapshot = overviews.visibleTo(viewer).snapshot();
    String part = search.strip().toLowerCase(Locale.ROOT);
    List<FluxObject> owners =
        snapshot.objects().stream()
            .filter(HistoryQuery::isOwner)
            .filter(owner -> namespace.isEmpty() || owner.concerns(namespace))
            .filter(owner ->
                part.isEmpty() || owner.id().toString().toLowerCase(Locale.ROOT).contains(part))
            .toList();
    return of(
        owners,
        snapshot::find,
        placesOf(owners.stream()),
        change -> !onlyFailed || Changes.isFailure(change));
  }

  private static List<String> placesOf(Stream<FluxObject> objects) {
    List<String> namespaces =
        objects
            .map(object -> object.id().namespace())
            .distinct()
            .limit(FEW_NAMESPACES + 1)
            .toList();
    return namespaces.size() > FEW_NAMESPACES ? List.of("") : namespaces;
  }

  /** For any other object, that of the owner which applies it. */
  public Timeline of(Subject subject) {
    JsonNode live = subject.require(kube, kinds);
    ObjectCache cache = new ObjectCache(kube, kinds);
    Function<ObjectId, Optional<FluxObject>> find = id -> cache.get(id).map(FluxObject::of);
    FluxObject owner =
        Optional.of(FluxObject.of(live))
            .filter(object -> FluxObject.isOne(live) && isOwner(object))
            .or(() -> parentOf(live, find))
            .orElseThrow(() ->
                new WeirException(
                    ObjectId.of(live)
                        + " has no owner that you may read; name a Kustomization or a HelmRelease"));
    return of(List.of(owner), find, List.of(owner.id().namespace()), _ -> true);
  }

  private static boolean isOwner(FluxObject object) {
    return object.is("Kustomization")
        || object.is("HelmRelease")
        || object.is("Stack")
        || object.isInstance();
  }

  private static Optional<FluxObject> parentOf(
      JsonNode object, Function<ObjectId, Optional<FluxObject>> find) {
    return Owner.namedBy(object).stream()
        .flatMap(owner -> find.apply(owner.id()).stream())
        .findFirst();
  }

  private Timeline of(
      List<FluxObject> owners,
      Function<ObjectId, Optional<FluxObject>> find,
      List<String> namespaces,
      Predicate<Change> isWanted) {
    List<Change> changes = new ArrayList<>();
    owners.forEach(owner -> changes.addAll(Changes.of(owner)));
    namespaces.forEach(namespace -> changes.addAll(failedBuilds(owners, changes, namespace)));
    if (recent.isEmpty()) {
      changes.addAll(held(owners));
    }
    changes.addAll(olderRevisions(owners, oldestShown(changes)));
    changes.removeIf(change -> change.time().isBefore(since) || !isWanted.test(change));
    changes.sort(NEWEST_FIRST);
    if (changes.size() > limit && recent.isEmpty()) {
      notes.add("Only the newest " + limit + " are shown; raise --limit for more.");
    }
    List<Change> shown = changes.stream().limit(limit).toList();
    learnCommits(shown, changes, find);
    return new Timeline(
        shown.stream().map(change -> change.with(commitOf(change, find))).toList(),
        List.copyOf(notes));
  }

  /** A row for each change that waits and each pin, and a note that says how it ends. */
  private List<Change> held(List<FluxObject> owners) {
    List<FluxObject> holding =
        owners.stream().filter(owner -> owner.gating().heldChange().isPresent()).toList();
    Map<ObjectId, String> revisions = new HashMap<>();
    holding.stream()
        .map(owner -> Hold.namespaceFor(owner.id().namespace()))
        .distinct()
        .forEach(namespace -> readHeldRevisions(namespace, revisions));
    for (FluxObject owner : holding) {
      Stream.concat(
              owner.gating().heldChange().stream(), owner.condition(Status.NOT_HEALED).stream())
          .forEach(flag ->
              notes.add(owner.id() + ": " + Revisions.shorten(flag.message()).replace('\n', ' ')));
    }
    return holding.stream()
        .flatMap(owner -> Changes.ofHeld(owner, revisions.getOrDefault(owner.id(), "")).stream())
        .toList();
  }

  private void readHeldRevisions(String namespace, Map<ObjectId, String> revisions) {
    try {
      for (HoldSpec hold : Holds.list(kube, namespace)) {
        if (hold.change() != null && hold.change().request().isEmpty()) {
          revisions.put(Holds.ownerOf(hold), hold.change().revision());
        }
      }
    } catch (WeirException e) {
      notes.add("The revisions of held changes are left out: " + e.getMessage());
    }
  }

  private Instant oldestShown(List<Change> changes) {
    return changes.stream()
        .sorted(NEWEST_FIRST)
        .skip(limit)
        .findFirst()
        .map(Change::time)
        .filter(time -> time.isAfter(since))
        .orElse(since);
  }

  private List<Change> failedBuilds(List<FluxObject> owners, List<Change> known, String namespace) {
    Set<ObjectId> ids = Set.copyOf(owners.stream().map(FluxObject::id).toList());
    Function<Change, List<Object>> identity =
        change -> List.of(change.owner(), change.revision(), change.outcome());
    Set<List<Object>> seen = new HashSet<>(known.stream().map(identity).toList());
    return events(namespace, "involvedObject.kind=Kustomization,type=Warning").stream()
        .flatMap(event -> Changes.ofEvent(event).stream())
        .sorted(NEWEST_FIRST.reversed())
        .filter(change -> ids.contains(change.owner()) && seen.add(identity.apply(change)))
        .toList();
  }

  private List<JsonNode> events(String namespace, String fields) {
    try {
      // The API server reads every event to answer, however few match.
      return reused(
          List.of(
              "events", namespace, fields, Instant.now().getEpochSecond() / REUSED_FOR.toSeconds()),
          () ->
              kube.stream(Query.all(ResourceType.EVENT, namespace), fields)
                  .limit(MOST_EVENTS)
                  .map(JsonNode.class::cast)
                  .toList());
    } catch (KubeException e) {
      notes.add(
          e.isForbidden() && recent.isPresent()
              ? "You may not list events, so earlier failed builds are left out."
              : "Events are left out: " + e.getMessage());
      return List.of();
    }
  }

  private <T> List<T> reused(List<Object> subject, Supplier<List<T>> read) {
    return recent
        .map(reads -> reads.get(kube.identity(), subject, read, items -> 4096L * items.size()))
        .orElseGet(read);
  }

  /** A release's status has its last two revisions, and Helm keeps more. */
  private List<Change> olderRevisions(List<FluxObject> owners, Instant from) {
    List<FluxObject> releases =
        owners.stream().filter(owner -> owner.is("HelmRelease") && !owner.isRemote()).toList();
    Parallel.Results<List<Change>> read =
        Parallel.map(releases, each -> olderRevisions(each, from));
    if (!read.failures().isEmpty()) {
      notes.add(
          "Older revisions of releases are left out: " + read.failures().getFirst().getMessage());
    }
    return read.values().stream().flatMap(List::stream).toList();
  }

  private List<Change> olderRevisions(FluxObject owner, Instant from) {
    JsonNode history = owner.json().at("/status/history");
    JsonNode oldest = history.path(history.size() - 1);
    boolean mayShow =
        oldest.path("version").asInt() > 1
            && FluxObject.timeOf(oldest.path("lastDeployed")).filter(from::isBefore).isPresent();
    return mayShow
        ? reused(
            List.of("revisions", owner.id(), oldest, from, limit),
            () -> storedBefore(oldest, owner, from))
        : List.of();
  }

  private List<Change> storedBefore(JsonNode oldest, FluxObject owner, Instant from) {
    StoredReleases stored = new StoredReleases(kube, Limits.DEFAULT);
    List<Change> older = new ArrayList<>();
    Optional<Instant> time = FluxObject.timeOf(oldest.path("lastDeployed"));
    for (int version = oldest.path("version").asInt() - 1;
        version > 0 && older.size() < limit && time.filter(from::isBefore).isPresent();
        version--) {
      Optional<Release> release =
          stored.read(owner.status("storageNamespace"), oldest.path("name").asText(), version);
      Optional<Change> change = release.flatMap(found -> Changes.of(owner.id(), found));
      change.ifPresent(older::add);
      time = change.map(Change::time);
    }
    return older;
  }

  /** Flux records no commit, but its sources announce each one's subject in an event. */
  private void learnCommits(
      List<Change> shown, List<Change> all, Function<ObjectId, Optional<FluxObject>> find) {
    all.forEach(change -> change.commit().ifPresent(info -> commits.put(change.revision(), info)));
    List<FluxObject> sources =
        shown.stream()
            .map(Change::owner)
            .distinct()
            .flatMap(id -> find.apply(id).stream())
            .flatMap(
                owner -> Stream.concat(Stream.of(owner), parentOf(owner.json(), find).stream()))
            .flatMap(owner -> owner.sources().stream())
            .distinct()
            .flatMap(id -> find.apply(id).stream())
            .toList();
    for (FluxObject source : sources) {
      Revisions.commitOf(source).ifPresent(info -> commits.put(Revisions.offeredBy(source), info));
    }
    sources.stream()
        .filter(source -> source.is("GitRepository"))
        .map(source -> source.id().namespace())
        .distinct()
        .limit(recent.isEmpty() ? Long.MAX_VALUE : FEW_NAMESPACES)
        .filter(_ -> shown.stream().anyMatch(change -> commitOf(change, find).isEmpty()))
        .flatMap(namespace ->
            events(namespace, "involvedObject.kind=GitRepository,reason=NewArtifact").stream())
        .toList()
        .forEach(this::learnSubject);
  }

  private void learnSubject(JsonNode event) {
    String message = event.path("message").asText();
    String revision = Changes.revisionOf(event);
    if (message.startsWith(NEW_COMMIT) && message.endsWith("'") && commitOf(revision).isEmpty()) {
      String subject = message.substring(NEW_COMMIT.length()).replaceFirst("'$", "");
      commits.put(revision, new CommitInfo(subject, ""));
    }
  }

  private Optional<CommitInfo> commitOf(String revision) {
    return Optional.ofNullable(commits.get(revision))
        .or(() -> Revisions.commitIn(checkout, revision));
  }

  private Optional<CommitInfo> commitOf(
      Change change, Function<ObjectId, Optional<FluxObject>> find) {
    if (!change.owner().kind().equals("HelmRelease")) {
      return change.commit().or(() -> commitOf(change.revision()));
    }
    return find
        .apply(change.owner())
        .filter(
            _ -> !Set.of("RolledBack", "Uninstalled", Changes.PINNED).contains(change.outcome()))
        .flatMap(release -> parentOf(release.json(), find))
        .filter(parent -> parent.is("Kustomization"))
        .stream()
        .flatMap(parent -> Changes.of(parent).stream())
        .filter(cause -> cause.exact() && !Changes.UNRECORDED.contains(cause.outcome()))
        .filter(cause -> !cause.time().isAfter(change.time().plus(SKEW)))
        .filter(cause -> cause.time().plus(SOON).isAfter(change.time()))
        .findFirst()
        .flatMap(cause -> cause.commit().or(() -> commitOf(cause.revision())));
  }
}
