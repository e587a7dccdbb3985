package dev.weir.features.preview.diff;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.IgnoreRule;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.build.Sealed;
import dev.weir.engines.builtin.EmptyFields;
import dev.weir.engines.builtin.EmptyFields.Placeholders;
import dev.weir.engines.diff.Masked;
import dev.weir.engines.diff.Masking;
import dev.weir.engines.plan.DesiredState;
import dev.weir.engines.plan.HoldReason;
import dev.weir.engines.plan.ObjectReader;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.WritePlanner;
import dev.weir.engines.release.Marks;
import dev.weir.engines.release.ReleaseId;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.LiveCluster;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.SecretUse;
import dev.weir.services.deploy.Autoscalers;
import dev.weir.services.deploy.DriftMode;
import dev.weir.services.deploy.IgnoredFields;
import dev.weir.services.deploy.LeftAlone;
import dev.weir.services.deploy.LiveEdits;
import dev.weir.services.deploy.OwnedEmptyFields;
import dev.weir.services.deploy.Refusals;
import dev.weir.services.deploy.RefusedUpdate;
import dev.weir.services.deploy.RefusedUpdate.Remedy;
import dev.weir.services.deploy.Repair;
import dev.weir.values.fault.RefusalWording;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A cluster as it is. The API server says, by a dry run, what each object would become. */
public final class LiveBaseline implements Baseline {
  private final LiveCluster cluster;
  private final ClusterReader objects;

  public LiveBaseline(LiveCluster cluster) {
    this.cluster = cluster;
    this.objects = new ClusterReader(cluster.kube());
  }

  @Override
  public Trial tryUpdate(OwnerNode owner, RenderedObject item) {
    ObjectNode live = objects.get(item.id()).orElseThrow();
    ObjectNode body = item.body().deepCopy();
    keepUnknowable(body, item.rerolled(), live);
    Autoscalers autoscalers =
        new Autoscalers(
            Autoscalers.declaredIn(owner.output().items().stream().map(RenderedObject::body)),
            id -> inventoryOf(owner.address()).contains(id),
            objects);
    List<JsonPointer> ignored = ignoredFieldsOf(owner, body);
    LeftAlone left =
        new LiveEdits(owner.owner(), autoscalers).keep(body, live, LiveEdits.Write.APPLY, ignored);
    List<JsonPointer> kept = Stream.concat(left.controls().stream(), ignored.stream()).toList();
    Trial trial = tryUpdate(owner, item, body, live, kept);
    List<String> notes = new ArrayList<>(left.overrides());
    notes.addAll(trial.notes());
    left.autoscaled().ifPresent(notes::add);
    if (!trial.fields().isEmpty() && DriftMode.HEAL.forLive(live) == DriftMode.REPORT) {
      notes.add(DriftMode.explainReport(live));
    }
    return new Trial(trial.outcome(), trial.fields(), notes);
  }

  /** A release writes the fields that its drift detection ignores. */
  private static List<JsonPointer> ignoredFieldsOf(OwnerNode owner, JsonNode body) {
    List<IgnoreRule> rules =
        owner
            .spec()
            .path("ignore")
            .valueStream()
            .map(rule -> ApiJson.decode(rule, IgnoreRule.class))
            .toList();
    return new IgnoredFields(rules, "spec.ignore", false).apply(body);
  }

  private Trial tryUpdate(
      OwnerNode owner,
      RenderedObject item,
      ObjectNode body,
      ObjectNode live,
      List<JsonPointer> kept) {
    try {
      return dryRun(owner, body, live)
          .map(result -> Trial.of(masked(live, owner, item), masked(result, owner, item)))
          .orElseGet(() -> Trial.of(item.shown(), item.shown()));
    } catch (KubeException refusal) {
      // A refusal may quote the live object too, whose values may have come from a Secret.
      boolean mayQuoteSecret = usesSecret(item) || mayHoldSecrets(owner, live);
      return switch (remedyFor(refusal, owner, body, kept)) {
        case Remedy.Mend(Repair repair) -> {
          Trial trial = Trial.of(masked(live, owner, item), masked(repair.result(), owner, item));
          yield repair.losses().isEmpty()
              ? trial
              : new Trial(
                  trial.outcome(),
                  trial.fields(),
                  List.of("loses what is not accepted beside its manifest: " + repair.losses()));
        }
        case Remedy.Replace(KubeException reason) ->
            new Trial(
                new WritePlanner.Trial.Immutable(failure(item, reason, mayQuoteSecret)), List.of());
        case Remedy.None(WeirException failure) -> {
          // What follows the server's own words is Weir's advice, which quotes no value.
          KubeException reason = KubeException.behind(failure).orElse(refusal);
          String advice =
              WeirException.messageOf(failure).substring(WeirException.messageOf(reason).length());
          throw new WeirException(
              failure(item, reason, mayQuoteSecret).getMessage() + advice, reason);
        }
      };
    }
  }

  private Remedy remedyFor(
      KubeException refusal, OwnerNode owner, ObjectNode body, List<JsonPointer> kept) {
    ObjectId id = ObjectId.of(body);
    ObjectRef ref =
        cluster
            .kube()
            .discovery()
            .require(body.path("apiVersion").asText(), id.kind())
            .ref(id.namespace(), id.name());
    try {
      return new RefusedUpdate(
              cluster.kube(),
              objects,
              owner.owner().kind(),
              ref,
              body,
              objects.getAs(cluster.kube(), ref).orElseThrow(() -> refusal))
          .remedyFor(refusal, kept);
    } catch (KubeException e) {
      return new Remedy.None(e);
    }
  }

  @Override
  public void tryCreate(OwnerNode owner, RenderedObject item) {
    try {
      if (!item.isSealed()) {
        dryRun(owner, item.body().deepCopy(), MissingNode.getInstance());
      }
    } catch (KubeException refusal) {
      // Its namespace may have yet to be created.
      if (!refusal.isNotFound()) {
        throw failure(item, refusal, usesSecret(item));
      }
    }
  }

  /** A hook is made anew each time, so what the cluster has of it tells nothing. */
  @Override
  public Optional<JsonNode> hookBefore(OwnerNode owner, RenderedObject hook) {
    return Optional.of(hook.shown());
  }

  private static WeirException failure(
      RenderedObject item, KubeException refusal, boolean mayQuoteSecret) {
    String reason = mayQuoteSecret ? reworded(refusal, item) : WeirException.messageOf(refusal);
    return new WeirException(
        item.origin() + ": " + item.label() + " fails the dry run: " + reason, refusal);
  }

  /** Empty where the object's kind has yet to be created. */
  private Optional<JsonNode> dryRun(OwnerNode owner, ObjectNode body, JsonNode live) {
    ObjectId id = ObjectId.of(body);
    List<EmptyFields.Omitted> omitted =
        EmptyFields.normalize(
            body, owner.isRelease() ? Placeholders.AS_WRITTEN : Placeholders.ADDED);
    return cluster
        .kube()
        .discovery()
        .find(body.path("apiVersion").asText(), id.kind())
        .map(type -> type.ref(id.namespace(), id.name()))
        .map(ref ->
            new OwnedEmptyFields(body, omitted, live, owner.owner().kind().fieldManager())
                .dryRun(cluster.kube(), ref, Optional.empty(), () -> tryApply(owner, ref, body)));
  }

  private ObjectNode tryApply(OwnerNode owner, ObjectRef ref, ObjectNode body) {
    try {
      return cluster.kube().dryRun().apply(ref, body, owner.owner().kind().fieldManager());
    } catch (KubeException refusal) {
      if (!owner.isRelease() && !Refusals.dropUnknownFields(refusal, body).isEmpty()) {
        return tryApply(owner, ref, body);
      }
      throw refusal;
    }
  }

  private static boolean usesSecret(RenderedObject item) {
    return !item.shown().equals(item.body());
  }

  /** The server quotes what it refuses, which may be a Secret's value. */
  private static String reworded(KubeException refusal, RenderedObject item) {
    String shown = item.shown().toString();
    return new RefusalWording(key -> !shown.contains(key))
        .of(WeirException.messageOf(refusal), refusal.causes());
  }

  /** Takes from the cluster what is random or encrypted here. */
  private static void keepUnknowable(JsonNode body, JsonNode rerolled, JsonNode live) {
    for (Map.Entry<String, JsonNode> entry : body.properties()) {
      JsonNode actual = live.path(entry.getKey());
      if (isUnknowable(entry.getValue(), rerolled.path(entry.getKey())) && actual.isValueNode()) {
        entry.setValue(actual);
      } else {
        keepUnknowable(entry.getValue(), rerolled.path(entry.getKey()), actual);
      }
    }
    for (int i = 0; body instanceof ArrayNode list && i < list.size(); i++) {
      if (isUnknowable(list.get(i), rerolled.path(i)) && live.path(i).isValueNode()) {
        list.set(i, live.path(i));
      } else {
        keepUnknowable(list.get(i), rerolled.path(i), live.path(i));
      }
    }
  }

  private static boolean isUnknowable(JsonNode value, JsonNode rerolled) {
    return value.isValueNode() && (value instanceof Sealed || !value.equals(rerolled));
  }

  /**
   * The cluster does not say which of its values came from a Secret. So for an owner that reads
   * any, only the values that the render shows are shown.
   */
  private JsonNode masked(JsonNode object, OwnerNode owner, RenderedObject item) {
    ObjectNode copy = object.deepCopy();
    copy.remove("status");
    if (copy.at("/metadata/annotations") instanceof ObjectNode annotations) {
      annotations.remove(Masking.LAST_APPLIED);
    }
    Set<String> harmless = new HashSet<>();
    addLeaves(item.shown(), harmless);
    harmless.add(copy.path("kind").asText());
    return Masking.ofSecret(
        mayHoldSecrets(owner, object) ? (ObjectNode) Masking.allBut(copy, harmless) : copy);
  }

  private boolean mayHoldSecrets(OwnerNode owner, JsonNode object) {
    return owner.output().readsSecrets() || cameFromSecrets(object, new HashSet<>());
  }

  /** Whether the object's present owner, or one above it, reads Secrets. */
  private boolean cameFromSecrets(JsonNode object, Set<ObjectId> seen) {
    return Owner.namedBy(object).stream()
        .filter(holder -> seen.add(holder.id()))
        .flatMap(holder -> objects.get(holder.id()).stream())
        .anyMatch(holder -> SecretUse.readsSecrets(holder) || cameFromSecrets(holder, seen));
  }

  private static void addLeaves(JsonNode node, Set<String> leaves) {
    if (node.isValueNode() && !(node instanceof Masked)) {
      leaves.add(node.asText());
    }
    node.forEach(child -> addLeaves(child, leaves));
  }

  @Override
  public ObjectReader objects(String name) {
    return objects;
  }

  @Override
  public Optional<ReleaseId> releaseOf(Address owner) {
    return objects
        .get(owner.id())
        .filter(live ->
            live.at("/status/history").has(0)
                && Owner.of(live).filter(Owner::isRelease).isPresent())
        .map(live ->
            new ReleaseId(
                live.at("/status/history/0/name").asText(),
                live.at("/status/history/0/namespace").asText(),
                live.at("/status/storageNamespace").asText()));
  }

  @Override
  public boolean holdsMass(Address owner) {
    return objects.get(owner.id()).filter(HoldReason::holdsMass).isPresent();
  }

  @Override
  public List<OwnershipIndex.Entry> ownersOutside(Hierarchy hierarchy) {
    try {
      return Stream.of(OwnerKind.KUSTOMIZATION, OwnerKind.HELM_RELEASE)
          .flatMap(kind -> objects.list(kind.apiGroup(), kind.kind(), "").stream())
          .filter(owner -> !stemsFrom(hierarchy, owner, new HashSet<>()))
          .flatMap(owner -> objects.get(ObjectId.of(owner)).stream())
          .filter(owner ->
              !owner.path("spec").has("kubeConfig")
                  && !owner.path("metadata").has("deletionTimestamp"))
          .map(owner ->
              new OwnershipIndex.Entry(
                  Owner.of(owner).orElseThrow(),
                  new DesiredState.Applied(),
                  Set.copyOf(InventoryEntry.idsOf(owner))))
          .toList();
    } catch (ObjectReader.UnreadableException _) {
      // Then more is shown as pruned than will be.
      return List.of();
    }
  }

  private boolean stemsFrom(Hierarchy hierarchy, JsonNode owner, Set<ObjectId> seen) {
    return hierarchy.units().containsKey(new Address("", ObjectId.of(owner)))
        || Owner.namedBy(owner).stream()
            .filter(parent -> seen.add(parent.id()))
            .flatMap(parent -> objects.get(parent.id()).stream())
            .anyMatch(parent -> stemsFrom(hierarchy, parent, seen));
  }

  @Override
  public List<ObjectId> inventoryOf(Address owner) {
    return objects.get(owner.id()).stream()
        .flatMap(live -> InventoryEntry.idsOf(live).stream())
        // Helm deletes a templated CRD, which has its marks, but none from crds/.
        .filter(id ->
            !(id.isCrd() && owner.id().kind().equals(OwnerKind.HELM_RELEASE.kind()))
                || objects.get(id).flatMap(Marks::on).isPresent())
        .toList();
  }

  @Override
  public String labelOf(Address address) {
    return address.toString();
  }

  @Override
  public Optional<JsonNode> shown(Address address, OwnerNode heir) {
    return objects
        .get(address.id())
        .filter(object -> !mayHoldSecrets(heir, object))
        .map(Masking::ofSecret);
  }

  @Override
  public Optional<OwnerNode> unit(Address owner) {
    return Optional.empty();
  }

  @Override
  public boolean reaches(String name) {
    return name.isEmpty();
  }

  @Override
  public Optional<Hierarchy> hierarchy() {
    return Optional.empty();
  }
}
