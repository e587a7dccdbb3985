package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.hold.Hold;
import dev.weir.api.hold.HoldSpec;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.HoldReason;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.plan.Plan;
import dev.weir.engines.plan.PruneGuard;
import dev.weir.engines.plan.Step;
import dev.weir.services.cluster.Target;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps an owner's {@code Hold} and its condition {@code PruneHeld}. Both only describe: what stays
 * is the inventory's to remember, and each plan judges it anew.
 *
 * <p>The condition is stored before the Hold is written and removed after the Hold is, so an owner
 * without the condition has no Hold and need not ask.
 */
public final class Holds {
  private static final ResourceType TYPE = ResourceType.of(Hold.KIND);
  private static final String MANAGER = "weir";
  private static final int MOST_LISTED = 2_000;

  /** An approval, and the token of what is left of the objects that it has released. */
  private static final class Narrowed {
    private String given = "";
    private String rest = "";
  }

  private Holds() {}

  /**
   * The holds of one namespace, or of all if it is empty: of prunes, and of whole changes. One that
   * lies outside its owner's namespace is not Weir's, and must not speak for that owner.
   */
  public static List<HoldSpec> list(KubeClient kube, String namespace) {
    try {
      return kube.list(Query.all(TYPE, namespace)).stream()
          .map(hold -> ApiJson.decode(hold, Hold.class))
          .filter(hold ->
              hold.metadata()
                  .namespace()
                  .equals(Hold.namespaceFor(hold.spec().owner().namespace())))
          .map(Hold::spec)
          .toList();
    } catch (KubeException refusal) {
      throw refusal.isNotFound()
          ? new WeirException(
              "the cluster has no kind Hold; upgrade Weir's chart, or apply config/crd", refusal)
          : refusal;
    }
  }

  /** The Holds of one owner's prune and of its change, by their names and so without a list. */
  public static List<HoldSpec> of(KubeClient kube, ObjectId owner) {
    return Stream.of("", "change-")
        .map(ownerWith(owner)::holdId)
        .flatMap(hold -> kube.get(TYPE.ref(hold.namespace(), hold.name())).stream())
        .map(hold -> ApiJson.decode(hold, Hold.class).spec())
        .filter(hold -> ownerOf(hold).equals(owner))
        .toList();
  }

  public static ObjectId ownerOf(HoldSpec hold) {
    HoldSpec.OwnerName owner = hold.owner();
    return new ObjectId(
        ObjectId.groupOf(owner.apiVersion()), owner.kind(), owner.namespace(), owner.name());
  }

  /** Releases a prune. If the held objects have changed meanwhile, they stay held. */
  public static void approve(KubeClient kube, HoldSpec hold) {
    HoldSpec.OwnerName owner = hold.owner();
    ObjectRef ref =
        kube.discovery()
            .require(owner.apiVersion(), owner.kind())
            .ref(owner.namespace(), owner.name());
    kube.annotate(ref, PruneGuard.APPROVAL, hold.token(), "weir-approve");
  }

  /** Removes the owner's Hold and the condition, if it has them. */
  public static void clear(ReconcileContext run) {
    if (run.status().condition(Status.PRUNE_HELD).isPresent() && !run.isDryRun()) {
      Deleter.deleteRecord(run.kube(), refOf(run), Optional.empty(), _ -> true);
      run.status().remove(Status.PRUNE_HELD);
    }
  }

  /**
   * Ends a hold, and takes its approval off, which would otherwise let the next accident through.
   */
  static void end(ReconcileContext run) {
    if (run.status().condition(Status.PRUNE_HELD).isPresent()
        && run.metadata().annotations().containsKey(PruneGuard.APPROVAL)) {
      ObjectRef owner = ResourceType.of(run.kind()).ref(run.key().namespace(), run.key().name());
      run.kube().annotate(owner, PruneGuard.APPROVAL, null, MANAGER);
    }
    clear(run);
  }

  /** Tells the objects that the owner's Hold lists now. */
  public static Predicate<ObjectId> listed(ReconcileContext run) {
    Set<String> names =
        run.status().condition(Status.PRUNE_HELD).flatMap(_ -> run.kube().get(refOf(run))).stream()
            .flatMap(hold -> ApiJson.decode(hold, Hold.class).spec().objects().stream())
            .map(HoldSpec.HeldObject::object)
            .collect(Collectors.toSet());
    return id -> names.contains(id.toString());
  }

  /** Lets an approval stand for the rest of its objects once some have been deleted ahead. */
  static void narrowApproval(ReconcileContext run, List<String> heldUids, Collection<String> gone) {
    if (Plan.Held.tokenOf(heldUids.stream()).equals(approvalOf(run))) {
      Narrowed narrowed = run.memory(Narrowed.class, Narrowed::new);
      narrowed.given = run.metadata().annotations().getOrDefault(PruneGuard.APPROVAL, "");
      narrowed.rest = Plan.Held.tokenOf(heldUids.stream().filter(uid -> !gone.contains(uid)));
    }
  }

  /** The token that is approved; empty if there is none. */
  static String approvalOf(ReconcileContext run) {
    String given = run.metadata().annotations().getOrDefault(PruneGuard.APPROVAL, "");
    Narrowed narrowed = run.memory(Narrowed.class, Narrowed::new);
    return given.equals(narrowed.given) ? narrowed.rest : given;
  }

  static boolean wasMass(ReconcileContext run) {
    return run.status()
        .condition(Status.PRUNE_HELD)
        .filter(condition -> HoldReason.isMass(condition.reason()))
        .isPresent();
  }

  static void expect(ReconcileContext run, HoldReason reason) {
    run.status()
        .markUnknown(
            Status.PRUNE_HELD,
            reason.toString(),
            "Objects are no longer wanted; their prune is judged once the rest is applied");
  }

  /** Brings the Hold and the condition in line with a plan. */
  static void show(Target target, Plan.Held held, List<Step.Hold> steps) {
    ReconcileContext run = target.run();
    if (run.status().condition(Status.PRUNE_HELD).isEmpty()) {
      expect(run, held.reason());
      run.publish();
    }

    Scrubber scrubber = run.scrubber();
    List<HoldSpec.HeldObject> objects =
        steps.stream()
            .limit(MOST_LISTED)
            .map(step ->
                new HoldSpec.HeldObject(
                    "",
                    scrubber.scrub(step.reason()),
                    List.of(),
                    scrubber.scrub(step.id().toString())))
            .toList();
    HoldSpec.OwnerName owner = ownerNameOf(run);
    HoldSpec spec =
        new HoldSpec(
            null,
            steps.size(),
            objects,
            owner,
            held.reason().toString(),
            held.summary(),
            held.token());
    write(run, refOf(run), spec);
    // A Secret's value of "1" must not mask the count.
    scrubber.allow(Integer.toString(steps.size()));
    run.flag(Status.PRUNE_HELD, spec.reason(), messageOf(target.owner(), spec));
  }

  public static HoldSpec.OwnerName ownerNameOf(ReconcileContext run) {
    return new HoldSpec.OwnerName(
        run.kind().apiVersion(), run.kind().kind(), run.key().name(), run.key().namespace());
  }

  /** The Hold is observed, so one that somebody deletes or edits comes back. */
  public static void write(ReconcileContext run, ObjectRef ref, HoldSpec spec) {
    if (run.observe(Hold.KIND, new Key(ref.namespace(), ref.name()), Hold::spec)
        .map(Hold::spec)
        .equals(Optional.of(spec))) {
      return;
    }
    ObjectNode hold =
        KubeJson.object().put("apiVersion", TYPE.apiVersion()).put("kind", TYPE.kind());
    hold.putObject("metadata")
        .put("name", ref.name())
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", spec.owner().apiVersion())
        .put("kind", spec.owner().kind())
        .put("name", spec.owner().name())
        .put("uid", run.metadata().uid());
    try {
      run.kube().apply(ref, hold.set("spec", ApiJson.encode(spec)), MANAGER);
    } catch (KubeException refusal) {
      // The objects stay all the same, and the condition says how to release them.
      run.warning(
          "HoldNotStored",
          ref + " cannot be stored; is its CRD installed? " + refusal.getMessage());
      run.waker().wakeWithin(Duration.ofMinutes(1));
    }
  }

  private static String messageOf(Owner owner, HoldSpec hold) {
    String kind =
        owner.kind().equals(OwnerKind.KUSTOMIZATION)
            ? ""
            : " --kind " + owner.kind().kind() + "." + owner.kind().apiGroup();
    return hold.objects().stream()
        .map(object -> "\n" + object)
        .collect(
            Collectors.joining(
                "",
                "Holding the prune of %d %s: %s.\nRevert the change, or release it with `weir approve %s%s` or the annotation %s=%s"
                    .formatted(
                        hold.count(),
                        hold.count() == 1 ? "object" : "objects",
                        hold.summary(),
                        owner.key(),
                        kind,
                        PruneGuard.APPROVAL,
                        hold.token()),
                ""));
  }

  private static ObjectRef refOf(ReconcileContext run) {
    ObjectId self =
        new ObjectId(
            run.kind().group(), run.kind().kind(), run.key().namespace(), run.key().name());
    ObjectId hold = ownerWith(self).holdId();
    return TYPE.ref(hold.namespace(), hold.name());
  }

  private static Owner ownerWith(ObjectId id) {
    Key key = new Key(id.namespace(), id.name());
    return Owner.of(id)
        .or(() ->
            Optional.of(new Owner(OwnerKind.GENERATOR, key)).filter(owner -> owner.id().equals(id)))
        .orElseGet(() -> new Owner(OwnerKind.ofStack(id.group(), id.kind()), key));
  }
}
