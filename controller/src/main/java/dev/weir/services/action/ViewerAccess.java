package dev.weir.services.action;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.hold.Hold;
import dev.weir.api.policy.Approval;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.SyncPause;
import dev.weir.services.deploy.Holds;
import dev.weir.services.query.FluxObject;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.KnownSecrets;
import dev.weir.services.query.Pausing;
import dev.weir.services.query.Subject;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster as one viewer may read and change it, for the length of one request. */
final class ViewerAccess {
  /**
   * The flux command's. Kustomizations leave its fields alone, under Weir and under Flux, while
   * they take over those of kubectl.
   */
  static final String FLUX_MANAGER = "flux";

  private static final ResourceType HOLD = ResourceType.of(Hold.KIND);

  private record Right(String verb, ResourceType type, String namespace, String name) {}

  private final KubeClient kube;
  private final Kinds kinds;
  private final Map<Right, Boolean> rights = new ConcurrentHashMap<>();
  private @Nullable Boolean isUnderWeir;

  ViewerAccess(KubeClient kube, Kinds kinds) {
    this.kube = kube;
    this.kinds = kinds;
  }

  KubeClient kube() {
    return kube;
  }

  Pausing pausing() {
    return new Pausing(kube, kinds);
  }

  /** A message of an object's status, without the values of Secrets. */
  String masked(ObjectId id, String message) {
    return new KnownSecrets(kube, kinds).around(List.of(id)).scrub(message);
  }

  FluxObject require(ObjectId id) {
    return FluxObject.of(Subject.of(id).require(kube, kinds));
  }

  /** Empty if it does not exist, or the viewer may not read it. */
  Optional<FluxObject> find(ObjectId id) {
    return unlessForbidden(
        () -> refOf(id).flatMap(kube::get).map(FluxObject::of), Optional.empty());
  }

  Situation situationOf(FluxObject object) {
    ObjectId id = object.id();
    if (!isUnderWeir()) {
      return new Situation(object, false, Optional.empty(), List.of());
    }
    Instant now = Instant.now();
    Optional<SyncPause> pause =
        object
            .pauses()
            .own(now)
            .or(() ->
                pausing().ownersOf(object).stream()
                    .flatMap(owner -> owner.pauses().copyFor(id, now).stream())
                    .findFirst());
    boolean holds =
        Stream.of(Status.PRUNE_HELD, Status.CHANGE_HELD)
            .anyMatch(type -> object.condition(type).isPresent());
    return new Situation(
        object,
        true,
        pause,
        holds ? unlessForbidden(() -> Holds.of(kube, id), List.of()) : List.of());
  }

  private synchronized boolean isUnderWeir() {
    if (isUnderWeir == null) {
      isUnderWeir =
          kinds.of(new ObjectId(HOLD.group(), HOLD.kind(), "", "")).isPresent()
              && !FluxLease.isHeld(kube);
    }
    return isUnderWeir;
  }

  /** Whether the viewer has the rights for an action that the situation allows. */
  boolean mayTake(UserAction action, Situation situation) {
    ObjectId id = situation.object().id();
    return switch (action) {
      case RECONCILE, SUSPEND, UNSUSPEND, RESUME, APPROVE_PRUNE -> mayPatch(id);
      // An object of a release is paused on the release too.
      case PAUSE ->
          mayPatch(id)
              && Owner.namedBy(situation.object().json()).stream()
                  .filter(Owner::isRelease)
                  .allMatch(release -> mayPatch(release.id()));
      case APPROVE_CHANGE ->
          may(
              "create",
              ResourceType.of(Approval.KIND),
              situation.change().orElseThrow().change().approveIn(),
              "");
      case ROLLBACK -> mayPatch(id) && may("get", HOLD, id.namespace(), "");
    };
  }

  /** One answer for the namespace serves all its objects, unless a role names single ones. */
  boolean mayPatch(ObjectId id) {
    return kinds
        .of(id)
        .filter(type ->
            may("patch", type, id.namespace(), "") || may("patch", type, id.namespace(), id.name()))
        .isPresent();
  }

  void patch(ObjectId id, ObjectNode patch) {
    kube.patch(refOf(id).orElseThrow(), KubeClient.Patch.MERGE, patch, FLUX_MANAGER);
  }

  private boolean may(String verb, ResourceType type, String namespace, String name) {
    return rights.computeIfAbsent(
        new Right(verb, type, namespace, name), _ -> kube.may(verb, type, namespace, name));
  }

  private Optional<ObjectRef> refOf(ObjectId id) {
    return kinds.of(id).map(type -> type.ref(id.namespace(), id.name()));
  }

  private static <T> T unlessForbidden(Supplier<T> read, T otherwise) {
    try {
      return read.get();
    } catch (KubeException refusal) {
      if (!refusal.isForbidden()) {
        throw refusal;
      }
      return otherwise;
    }
  }
}
