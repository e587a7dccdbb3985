package dev.weir.services.release;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.ControlRule;
import dev.weir.engines.plan.FieldOwner;
import dev.weir.engines.plan.Leftover;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.release.Marks;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.ManagedFields;
import dev.weir.services.deploy.Refusals;
import dev.weir.services.deploy.RefusedObjects;
import dev.weir.services.deploy.RefusedUpdate;
import dev.weir.services.deploy.RefusedUpdate.Remedy;
import dev.weir.services.deploy.Repair;
import dev.weir.services.desired.Normalization;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Sends the requests that write one object of a release, and gets past the refusals that it can.
 */
final class ReleaseWriter {
  private final Target target;
  private final KubeClient kube;
  private final String manager;
  private final Marks marks;
  private final boolean serverSide;
  private final ActionOptions options;

  ReleaseWriter(Target target, Marks marks, boolean serverSide, ActionOptions options) {
    this.target = target;
    this.kube = target.kube();
    this.manager = target.owner().kind().fieldManager();
    this.marks = marks;
    this.serverSide = serverSide;
    this.options = options;
  }

  /**
   * Gives the object as it is then stored.
   *
   * @param found the live object; under server-side apply it need not have been read
   * @param earlier its manifests in earlier revisions
   */
  ObjectNode write(ReleaseObject member, Optional<ObjectNode> found, List<ObjectNode> earlier) {
    try {
      return serverSide
          ? applyOnServer(member, found)
          : applyOnClient(member, found, earlier, List.of());
    } catch (KubeException refusal) {
      if (!Refusals.mayHaveRemedy(refusal)) {
        throw refusal;
      }
      ObjectNode live = kube.get(member.ref()).orElseThrow(() -> refusal);
      target.run().scrubber().hideValuesOf(live);
      Repair repair = repairFor(member, live, refusal);
      ObjectNode written;
      if (serverSide) {
        kube.patch(member.ref(), KubeClient.Patch.JSON, repair.patch(), manager);
        written = applyOnServer(member, Optional.empty());
      } else {
        written = applyOnClient(member, Optional.of(live), earlier, repair.removed());
      }
      repair.report(target.run(), member.ref());
      return written;
    }
  }

  /** Creates the object by server-side apply. Empty if it exists, or is refused for any reason. */
  Optional<ObjectNode> applyIfAbsent(ReleaseObject member) {
    ObjectNode body = member.body().deepCopy();
    body.withObjectProperty("metadata").put("resourceVersion", KubeClient.NO_VERSION);
    try {
      return Optional.of(kube.apply(member.ref(), body, manager));
    } catch (KubeException refusal) {
      if (refusal.code() == 0) {
        // The server has not answered, though the request was tried again.
        throw failure(member, refusal);
      }
      return Optional.empty();
    }
  }

  /** Fails if a variant of an object's manifest would be refused. */
  void dryRun(ReleaseObject member, ObjectNode variant) {
    try {
      if (serverSide) {
        kube.dryRun().apply(member.ref(), variant, manager);
      } else {
        RefusedUpdate.requireCreatable(
            kube,
            target.owner().kind(),
            member.ref(),
            variant,
            kube.get(member.ref()).orElseGet(KubeJson::object));
      }
    } catch (KubeException refusal) {
      throw failure(member, refusal);
    }
  }

  private Repair repairFor(ReleaseObject member, ObjectNode live, KubeException refusal) {
    Remedy remedy =
        new RefusedUpdate(
                kube, target.newReader(), target.owner().kind(), member.ref(), member.body(), live)
            .remedyFor(
                refusal, ControlRule.check(target.owner(), member.body(), live, false).left());
    return switch (remedy) {
      case Remedy.Mend(Repair repair) -> repair;
      case Remedy.Replace(KubeException reason) -> {
        RefusedObjects.watch(target, member.ref(), live, reason);
        throw failure(member, reason)
            .withContext(
                "only a new object can have this change: revert it or, if the object may be lost, delete it");
      }
      case Remedy.None(WeirException failure) -> {
        RefusedObjects.watch(target, member.ref(), live, failure);
        throw failure(member, failure);
      }
    };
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
      if (refusal.code() != 422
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
      ReleaseObject member,
      Optional<ObjectNode> found,
      List<ObjectNode> earlier,
      List<Leftover> removed) {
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
        ThreeWayMerge.patch(earlier, KubeJson.read(KubeJson.write(member.body())), live, removed);
    return patch.isEmpty() ? live : kube.patch(ref, KubeClient.Patch.MERGE, patch, manager);
  }

  /** Names the object and its template. */
  WeirException failure(ReleaseObject member, WeirException refusal) {
    if (KubeException.behind(refusal).filter(KubeException::isNotFound).isPresent()) {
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
