package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.CustomHealthCheck;
import dev.weir.api.meta.KubeConfigReference;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.dependency.Dependency;
import dev.weir.engines.dependency.DependsOn;
import dev.weir.engines.dependency.KnownKind;
import dev.weir.engines.dependency.SourceProgress;
import dev.weir.engines.health.Health;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.runtime.DependantAccess.Reader;
import dev.weir.services.runtime.DependencyState.Unmet;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Judges the entries of one owner's {@value DependsOn#ANNOTATION} for one run, with that owner's
 * rights. The kinds that this process caches come from the cache, and any other object from a
 * request.
 */
final class AnnotatedDependencies {
  static final String INVALID = "InvalidDependency";

  private final ReconcileContext run;
  private final DependantAccess access;
  private final Limits limits;
  private final ObjectId selfId;
  private final JsonNode self;

  /** Has the account and the health rules. For an instance it is the Stack. */
  private final JsonNode principal;

  private final Map<Boolean, Reader> readers = new HashMap<>();
  private final List<ResourceType> served = new ArrayList<>();

  AnnotatedDependencies(ReconcileContext run, DependantAccess access, Limits limits) {
    this.run = run;
    this.access = access;
    this.limits = limits;
    OwnerLookup owners = new OwnerLookup(run, false);
    this.selfId = owners.self();
    // A first run has yet to store its HelmChart or its Stack, which lead to its source.
    this.self =
        run.store(run.kind())
            .json(run.key())
            .orElseThrow(() -> new WeirException("the object is gone"))
            .set("status", run.status().fields());
    this.principal =
        run.kind().userDefined()
            ? SourceProgress.sourcesOf(self).stream()
                .flatMap(stack -> owners.find(stack).stream())
                .findFirst()
                .orElseThrow(() -> new WeirException("its Stack is gone"))
            : self;
  }

  DependencyState stateOf(Dependency entry, OwnerLookup owners) {
    if (owners.observes()) {
      served.clear();
    }
    KnownKind kind = kindOf(entry).orElse(null);
    if (kind == null && owners.observes()) {
      run.shared().watches().observe(run, reader(true).watcher(), Query.all(ResourceType.CRD, ""));
      served.clear();
      kind = kindOf(entry).orElse(null);
    }
    if (kind == null) {
      String hint = entry.hintAmong(servedKinds());
      return new Unmet(
          "not found: the cluster has no kind \"%s\"%s; install its CRD, or correct %s"
              .formatted(entry.kindText(), hint, DependsOn.ANNOTATION),
          Optional.empty(),
          !hint.isEmpty());
    }
    KnownKind known = kind;
    ObjectId id = Failure.during(INVALID, () -> entry.idAs(known, selfId.namespace()));
    Optional<JsonNode> found = read(id, typeOf(known), owners);
    if (found.isEmpty()) {
      return new Unmet(Unmet.MISSING + hintFor(id, owners), id);
    }
    JsonNode live = found.get();
    if (DependsOn.isOwnerKind(id) || SourceProgress.isInstance(live)) {
      return owners.isHeld(live)
          ? new DependencyState.Held(id)
          : DependencyState.ofOwner(
              live, () -> !isRemote(id) && new SourceProgress(owners::find).isBehind(live, self));
    }
    Health health = healthRules().assess(live, Instant.now());
    return health.isCurrent()
        ? DependencyState.READY
        : new Unmet("is not ready: " + health.message(), id);
  }

  /** Whether the owner applies the object itself, and so would wait for ever. */
  boolean isOwn(ObjectId id) {
    return isRemote(id) == DependsOn.deploysElsewhere(self)
        && access.wouldApply(selfId, id).orElseGet(() -> InventoryEntry.idsOf(self).contains(id));
  }

  boolean mayRead(ObjectId id) {
    try {
      requireReferable(id);
      Reader reader = reader(isRemote(id));
      if (reader.account().isPresent()) {
        var _ =
            reader
                .kube()
                .discovery()
                .findAnyVersion(id.group(), id.kind())
                .flatMap(type -> get(id, type));
      }
      return true;
    } catch (WeirException _) {
      return false;
    }
  }

  private Optional<JsonNode> read(ObjectId id, ResourceType type, OwnerLookup owners) {
    requireReferable(id);
    Reader reader = reader(isRemote(id));
    if (isCached(id, owners)) {
      if (reader.account().isPresent() && !owners.observes()) {
        var _ = get(id, type);
      }
      return owners.findDependency(id);
    }
    if (owners.observes()) {
      run.shared()
          .watches()
          .observe(run, reader.watcher(), Query.all(type, id.namespace()).named(id.name()));
    }
    return get(id, type);
  }

  private boolean isCached(ObjectId id, OwnerLookup owners) {
    String only = run.settings().watchNamespace();
    return !isRemote(id)
        && owners.storeOf(id).isPresent()
        && (only.isEmpty() || only.equals(id.namespace()));
  }

  /** A hint names other objects, which an account may have no right to list. */
  private String hintFor(ObjectId id, OwnerLookup owners) {
    return owners
        .storeOf(id)
        .filter(_ -> !isRemote(id) && reader(false).account().isEmpty())
        .map(store -> store.hintFor(OwnerLookup.keyOf(id)))
        .orElse("");
  }

  /**
   * Where RBAC does not judge, the flag does. An instance borrows its Stack's account, which says
   * nothing of its author, so both judge it. Discovery tells anybody which CRDs there are.
   */
  private void requireReferable(ObjectId id) {
    boolean hasOwnRights =
        isRemote(id) || (reader(false).account().isPresent() && !run.kind().userDefined());
    if (!hasOwnRights
        && !id.isCrd()
        && !run.settings().mayRefer(selfId.namespace(), id.namespace())) {
      throw Failure.denied(
          "can't depend on '%s', cross-namespace references have been blocked; %s"
              .formatted(
                  id,
                  run.kind().userDefined()
                      ? "put the entry on the Stack"
                      : "set spec.serviceAccountName to an account that may get it"));
    }
  }

  private Optional<JsonNode> get(ObjectId id, ResourceType type) {
    Reader reader = reader(isRemote(id));
    try {
      return reader.kube().get(type.ref(id.namespace(), id.name())).map(JsonNode.class::cast);
    } catch (KubeException e) {
      if (!e.isForbidden() || reader.account().isEmpty()) {
        throw e;
      }
      // Nothing tells when a right is granted, so the timer of a wait looks again.
      throw Failure.waitingLoudly(
          "AccessDenied",
          "can't depend on '%s': ServiceAccount '%s' may not get it; bind it to a role that allows get on %s"
              .formatted(id, reader.account().get(), type.plural()));
    }
  }

  private Optional<KnownKind> kindOf(Dependency entry) {
    return Failure.during(INVALID, () -> entry.kindAmong(this::servedKinds));
  }

  private List<KnownKind> servedKinds() {
    if (served.isEmpty()) {
      served.addAll(
          Failure.during(Dependencies.NOT_READY, () -> reader(true).kube().discovery().all()));
    }
    return served.stream().map(ResourceType::asKnownKind).toList();
  }

  private ResourceType typeOf(KnownKind kind) {
    boolean inTarget = !DependsOn.isOfWeir(kind.group(), kind.kind());
    return served.stream()
        .filter(type -> inTarget && type.asKnownKind().equals(kind))
        .findFirst()
        .orElseGet(
            () -> reader(inTarget).kube().discovery().require(kind.apiVersion(), kind.kind()));
  }

  private boolean isRemote(ObjectId id) {
    return DependsOn.deploysElsewhere(self) && !DependsOn.isOfWeir(id.group(), id.kind());
  }

  /** Takes whether it is for the cluster that the owner deploys to, or else for Weir's. */
  private Reader reader(boolean inTarget) {
    JsonNode spec = principal.path("spec");
    return readers.computeIfAbsent(
        inTarget && DependsOn.deploysElsewhere(self),
        remote ->
            access.readerOf(
                run,
                OwnerLookup.keyOf(ObjectId.of(principal)),
                spec.path("serviceAccountName").textValue(),
                remote
                    ? ApiJson.decode(spec.path("kubeConfig"), KubeConfigReference.class)
                    : null));
  }

  private HealthRules healthRules() {
    return HealthRules.of(
        principal
            .at("/spec/healthCheckExprs")
            .valueStream()
            .map(check -> ApiJson.decode(check, CustomHealthCheck.class))
            .toList(),
        limits);
  }
}
