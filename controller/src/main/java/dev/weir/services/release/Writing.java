package dev.weir.services.release;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.ChartCrdRule;
import dev.weir.engines.plan.ControlRule;
import dev.weir.engines.plan.FieldOwner;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.plan.ReleaseOwnership;
import dev.weir.engines.plan.RemediationRule;
import dev.weir.engines.release.Marks;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.ApplyOrder;
import dev.weir.services.deploy.Autoscalers;
import dev.weir.services.deploy.Change;
import dev.weir.services.deploy.ChangeSet;
import dev.weir.services.deploy.FluxSkips;
import dev.weir.services.deploy.LeftAlone;
import dev.weir.services.deploy.LiveEdits;
import dev.weir.services.deploy.ManagedFields;
import dev.weir.services.deploy.Refusals;
import dev.weir.services.desired.Normalization;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Writes the objects of one action, by server-side or client-side apply. */
final class Writing {
  private static final int ATTEMPTS = 5;

  private final Target target;
  private final KubeClient kube;
  private final String manager;
  private final Marks marks;
  private final boolean serverSide;
  private final ActionOptions options;
  private final Inheritance inheritance;
  private final Map<ObjectId, ObjectNode> inherited = new ConcurrentHashMap<>();
  private final Map<ObjectRef, LeftAlone> left = new ConcurrentHashMap<>();
  private final List<Change> changes = new CopyOnWriteArrayList<>();

  Writing(
      Target target,
      Marks marks,
      boolean serverSide,
      ActionOptions options,
      Inheritance inheritance) {
    this.inheritance = inheritance;
    this.target = target;
    this.kube = target.kube();
    this.manager = target.owner().kind().fieldManager();
    this.marks = marks;
    this.serverSide = serverSide;
    this.options = options;
  }

  /** In waves. A wave with a failure is the last. */
  void writeAll(List<ReleaseObject> members, PreviousManifests before) {
    List<ReleaseObject> sorted =
        members.stream()
            .sorted(Comparator.comparing(ReleaseObject::id, ApplyOrder.BY_KIND))
            .toList();
    LiveEdits edits =
        new LiveEdits(
            target.owner(), Autoscalers.of(target, members.stream().map(ReleaseObject::body)));
    for (List<ReleaseObject> wave : ApplyOrder.waves(sorted, ReleaseObject::id)) {
      Map<ReleaseObject, WeirException> rigid =
          Collections.synchronizedMap(new IdentityHashMap<>());
      Parallel.map(
              wave,
              member -> {
                try {
                  return changes.add(write(member, before, edits));
                } catch (WeirException e) {
                  if (!inherited.containsKey(member.id())
                      || !(e.getCause() instanceof KubeException refusal
                          && Refusals.isImmutableField(refusal))) {
                    throw e;
                  }
                  rigid.put(member, e);
                  return false;
                }
              })
          .orThrow();
      // A delete is waited for, which only the run's own thread may do.
      rigid.forEach((member, refusal) -> {
        member.body().withObjectProperty("metadata").remove("resourceVersion");
        inheritance.makeWay(member, Objects.requireNonNull(inherited.get(member.id())), refusal);
        changes.add(write(member, before, edits));
      });
    }
  }

  /** What was written, even if more then failed. A note names whom an object was taken from. */
  ChangeSet changes() {
    return new ChangeSet(List.copyOf(changes));
  }

  /** What the writes have left as people and autoscalers had set it. */
  Map<ObjectRef, LeftAlone> leftAlone() {
    return left;
  }

  private Change write(ReleaseObject member, PreviousManifests before, LiveEdits edits) {
    if (FluxSkips.skips(target, member.body())) {
      return FluxSkips.of(member.ref());
    }
    target.follow(member.ref()).unsettle();
    for (int attempt = 1; ; attempt++) {
      try {
        boolean known =
            serverSide
                && before.wasAppliedByUs(member.id())
                && !LiveEdits.mayMatter(target.owner(), member.body(), before.of(member.id()));
        Optional<ObjectNode> live = known ? Optional.empty() : kube.get(member.ref());
        live.ifPresent(target.run().scrubber()::hideValuesOf);
        Optional<ObjectNode> taken =
            live.filter(
                _ -> !inheritance.equals(Inheritance.NONE) && before.of(member.id()).isEmpty());
        taken
            .filter(found ->
                Owner.namedBy(found).equals(List.of(target.owner()))
                    ? !RemediationRule.isAdopted(found)
                    : inheritance.isGivenUp(found))
            .ifPresent(found -> inherited.put(member.id(), found));
        boolean adopts = taken.isPresent() && !inherited.containsKey(member.id());
        if (adopts) {
          live = Optional.of(markAdopted(member.ref(), taken.get()));
        }
        if (options.has(ActionOptions.Flag.SEED) && !maySeed(member, live)) {
          return new Change(member.ref(), Change.Action.SKIPPED, "", "", live);
        }
        ReleaseObject edited = live.map(found -> keepEdits(member, found, edits)).orElse(member);
        ObjectNode written =
            serverSide
                ? applyOnServer(edited, live)
                : applyOnClient(edited, live, before.of(member.id()));
        // Replacing an object whole takes the mark off again.
        written = adopts ? markAdopted(member.ref(), written) : written;
        return new Change(
            member.ref(),
            known || live.isPresent() ? Change.Action.CONFIGURED : Change.Action.CREATED,
            KubeJson.uidOf(written),
            conflict(member, live.orElse(written), before),
            Optional.of(written));
      } catch (KubeException refusal) {
        if (!refusal.isConflict() || attempt == ATTEMPTS) {
          throw failure(member, refusal);
        }
      }
    }
  }

  private ReleaseObject keepEdits(ReleaseObject member, ObjectNode live, LiveEdits edits) {
    ObjectNode body = member.body().deepCopy();
    left.put(
        member.ref(),
        edits.keep(
            body, live, serverSide ? LiveEdits.Write.APPLY : LiveEdits.Write.UPDATE, List.of()));
    return new ReleaseObject(member.ref(), body, member.origin());
  }

  /** By another field manager, so that it outlasts the release's applies. */
  private ObjectNode markAdopted(ObjectRef ref, ObjectNode live) {
    return RemediationRule.isAdopted(live)
        ? live
        : kube.annotate(ref, RemediationRule.ADOPTED, "true", "weir");
  }

  /** Another release may create the CRD at this very moment, so its absence is a precondition. */
  private boolean maySeed(ReleaseObject crd, Optional<ObjectNode> live) {
    ObjectNode metadata = crd.body().withObjectProperty("metadata");
    metadata.remove("resourceVersion");
    if (live.isEmpty() && serverSide) {
      metadata.put("resourceVersion", KubeClient.NO_VERSION);
    }
    return live.stream()
        .allMatch(found -> ChartCrdRule.mayOverwrite(target.owner(), serverSide, found));
  }

  /** Without the second apply, fields of another Helm that the chart has dropped would stay. */
  private ObjectNode applyOnServer(ReleaseObject member, Optional<ObjectNode> live) {
    live.ifPresent(object -> adoptFields(member, object));
    ObjectNode written = apply(member);
    return adoptFields(member, written) ? apply(member) : written;
  }

  private ObjectNode apply(ReleaseObject member) {
    try {
      return kube.apply(member.ref(), member.body(), manager);
    } catch (KubeException refusal) {
      if (options.has(ActionOptions.Flag.DROP_UNKNOWN_FIELDS)
          && !Refusals.dropUnknownFields(refusal, member.body()).isEmpty()) {
        return apply(member);
      }
      if (Refusals.isLeftoverRollingUpdate(refusal, member.body())) {
        kube.patch(member.ref(), KubeClient.Patch.STRATEGIC, Refusals.switchToRecreate(), manager);
      } else if (refusal.code() != 422
          || !kube.get(member.ref()).map(live -> adoptFields(member, live)).orElse(false)) {
        throw refusal;
      }
      return kube.apply(member.ref(), member.body(), manager);
    }
  }

  /** Makes ours the fields that any Helm set for this release, and says whether there were some. */
  private boolean adoptFields(ReleaseObject member, JsonNode live) {
    Set<JsonPointer> controls =
        ControlRule.check(target.owner(), member.body(), live, false).left();
    ArrayNode patch =
        ManagedFields.merge(
            live,
            manager,
            entry -> marks.areOn(live) && isHelm(new FieldOwner(entry, live)),
            controls);
    if (!patch.isEmpty()) {
      kube.patch(member.ref(), KubeClient.Patch.JSON, patch, manager);
    }
    return !patch.isEmpty();
  }

  /**
   * Helm's manager is named after the program that embeds it, but it always sets its annotation. So
   * does a person who hands an object to a release.
   */
  private boolean isHelm(FieldOwner writer) {
    return writer.is(target.owner().kind())
        || (writer.entry().at("/fieldsV1/f:metadata/f:annotations").has("f:" + Marks.NAME)
            && !writer.isKubectl()
            && !writer.is(OwnerKind.KUSTOMIZATION));
  }

  private ObjectNode applyOnClient(
      ReleaseObject member, Optional<ObjectNode> found, List<ObjectNode> earlier) {
    ObjectRef ref = member.ref();
    if (found.isEmpty()) {
      return kube.create(ref.type(), ref.namespace(), member.body(), manager);
    }
    ObjectNode live = found.get();
    if (options.has(ActionOptions.Flag.REPLACE)) {
      member
          .body()
          .withObjectProperty("metadata")
          .set("resourceVersion", live.at("/metadata/resourceVersion"));
      return kube.replace(ref, member.body(), manager);
    }
    earlier.forEach(Normalization::apply);
    // Read back, so that its numbers compare equal to the server's.
    ObjectNode patch =
        ThreeWayMerge.patch(earlier, KubeJson.read(KubeJson.write(member.body())), live);
    return patch.isEmpty() ? live : kube.patch(ref, KubeClient.Patch.MERGE, patch, manager);
  }

  private String conflict(ReleaseObject member, JsonNode live, PreviousManifests before) {
    JsonNode manifest = before.of(member.id()).stream().findFirst().orElse(member.body());
    return new ReleaseOwnership(target.owner(), marks, _ -> manifest)
        .otherHolderOf(live)
        .filter(_ -> !inherited.containsKey(member.id()))
        .map(rival ->
            "%s is held by %s, and %s has taken it over; remove it from one"
                .formatted(member.ref(), rival, target.owner()))
        .orElse("");
  }

  private WeirException failure(ReleaseObject member, KubeException refusal) {
    if (refusal.isNotFound()) {
      kube.discovery().forget(member.ref().type().apiVersion());
    }
    boolean repeats = serverSide && WeirException.messageOf(refusal).contains("duplicate entries");
    return new WeirException(
        "%s (%s): %s%s"
            .formatted(
                member.ref(),
                member.origin(),
                refusal.getMessage(),
                repeats ? "; remove one, or turn serverSideApply off" : ""),
        refusal);
  }
}
