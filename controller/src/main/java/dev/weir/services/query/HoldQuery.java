package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.hold.HeldChange;
import dev.weir.api.hold.Hold;
import dev.weir.api.hold.HoldSpec;
import dev.weir.api.hold.HoldSpec.HeldObject;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.git.LocalRepository;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.deploy.Holds;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What waits, and why. The list leaves out the diffs, which may take 400 kB each. */
public record HoldQuery(
    Overviews overviews, Viewer viewer, Kinds kinds, Optional<LocalRepository> checkout) {
  private static final ResourceType HOLD = ResourceType.of(Hold.KIND);
  private static final Set<String> BULK = Set.of("fields", "managedFields");

  private static final Comparator<Waiting.Item> GRAVEST_FIRST =
      Comparator.comparing(Waiting.Item::state)
          .thenComparing(item -> item.deletes() == 0)
          .thenComparing(item -> item.hold().toString());

  /** The objects of a Hold, as it has them. {@code count} is larger if its list is cut. */
  public record Content(String token, List<HeldObject> objects, int count) {}

  /** Of one owner, or else of every namespace in which the viewer may list Holds. */
  public Waiting waiting(Optional<ObjectId> owner) throws InterruptedException {
    if (kinds.exactly(Kinds.nameOf(HOLD)).isEmpty()) {
      return new Waiting(
          List.of(),
          List.of(
              "This cluster has no kind Hold, as under Flux, so no change waits for an approval or a window."));
    }
    Snapshot snapshot = overviews.visibleTo(viewer).snapshot();
    List<String> refused = new ArrayList<>();
    List<Waiting.Item> items =
        owner
            .map(id -> in(Hold.namespaceFor(id.namespace()), snapshot, refused))
            .orElseGet(() -> everywhere(snapshot, refused));
    return new Waiting(
        items.stream()
            .filter(item -> owner.stream().allMatch(item.owner()::equals))
            .sorted(GRAVEST_FIRST)
            .toList(),
        refused.isEmpty()
            ? List.of()
            : List.of(
                "You may not list Holds in %s, so what waits there is left out."
                    .formatted(String.join(", ", refused))));
  }

  /** An owner that has a Hold says so in a condition, which tells a tenant where to look. */
  private List<Waiting.Item> everywhere(Snapshot snapshot, List<String> refused) {
    if (viewer.kube().may("list", HOLD, "", "")) {
      return in("", snapshot, refused);
    }
    return snapshot.objects().stream()
        .filter(owner ->
            owner
                .condition(Status.CHANGE_HELD)
                .or(() -> owner.condition(Status.PRUNE_HELD))
                .isPresent())
        .map(owner -> Hold.namespaceFor(owner.id().namespace()))
        .distinct()
        .flatMap(namespace -> in(namespace, snapshot, refused).stream())
        .toList();
  }

  private List<Waiting.Item> in(String namespace, Snapshot snapshot, List<String> refused) {
    try {
      return viewer
          .kube()
          .listCached(Query.all(HOLD, namespace), BULK, json -> itemOf(json, snapshot))
          .stream()
          .flatMap(Optional::stream)
          .toList();
    } catch (KubeException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      refused.add(namespace.isEmpty() ? "the whole cluster" : namespace);
      return List.of();
    }
  }

  /** Empty for the plan of a rollback, and for a Hold that speaks for another namespace's owner. */
  private Optional<Waiting.Item> itemOf(JsonNode json, Snapshot snapshot) {
    HoldSpec hold = ApiJson.decode(json, Hold.class).spec();
    ObjectId id = ObjectId.of(json);
    ObjectId owner = Holds.ownerOf(hold);
    Optional<HeldChange> change = Optional.ofNullable(hold.change());
    if (!id.namespace().equals(Hold.namespaceFor(owner.namespace()))
        || change.filter(held -> !held.request().isEmpty()).isPresent()) {
      return Optional.empty();
    }
    List<HeldChange.Cause> waits = change.map(HeldChange::waits).orElse(List.of());
    boolean needsPerson =
        change.isEmpty()
            || Stream.of(
                    WaitReason.AWAITING_APPROVAL, WaitReason.POLICY_INVALID, WaitReason.ROLLED_BACK)
                .anyMatch(reason -> waits.stream().anyMatch(cause -> reason.is(cause.reason())));
    String revision = change.map(HeldChange::revision).orElse("");
    return Optional.of(
        new Waiting.Item(
            id,
            owner,
            hold.token(),
            change.isEmpty(),
            needsPerson ? State.HELD : State.GATED,
            hold.reason(),
            hold.summary(),
            waits,
            FluxObject.timeOf(json.at("/metadata/creationTimestamp")),
            FluxObject.timeOf(json.at("/spec/change/goesAt")),
            change.map(HeldChange::appliedRevision).orElse(""),
            revision,
            commitOf(owner, revision, snapshot),
            hold.count(),
            change.isEmpty()
                ? hold.count()
                : (int)
                    hold.objects().stream()
                        .filter(object -> object.action().equals("pruned"))
                        .count()));
  }

  private Optional<CommitInfo> commitOf(ObjectId owner, String revision, Snapshot snapshot) {
    return snapshot.find(owner).stream()
        .flatMap(found -> found.sources().stream())
        .flatMap(source -> snapshot.find(source).stream())
        .filter(source -> source.revision().equals(revision))
        .flatMap(source -> Revisions.commitOf(source).stream())
        .findFirst()
        .or(() -> Revisions.commitIn(checkout, revision));
  }

  /** By a list, which is the right that {@code weir approve} takes too. */
  public Content content(ObjectId hold) {
    return viewer
        .kube()
        .list(Query.all(HOLD, Hold.namespaceFor(hold.namespace())).named(hold.name()))
        .stream()
        .map(json -> ApiJson.decode(json, Hold.class).spec())
        .map(spec -> new Content(spec.token(), spec.objects(), spec.count()))
        .findFirst()
        .orElseThrow(() -> new NoSuchObjectException(hold + " has ended"));
  }
}
