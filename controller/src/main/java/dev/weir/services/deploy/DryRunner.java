package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.engines.plan.HolderRule;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.SkipRule;
import dev.weir.engines.plan.Step;
import dev.weir.engines.plan.WritePlanner;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.ownership.Owners;
import dev.weir.services.runtime.Pauses;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;

/** Asks the API server, by a dry run, what the {@link WritePlanner} must know of one object. */
final class DryRunner {
  private static final int MOST_UNKNOWN_FIELDS = 50;

  /**
   * A step, with what it takes to carry it out.
   *
   * @param takeover a JSON patch to send before an update, which may be empty
   * @param repair what gets past a refusal of the update; its patch is a part of the takeover
   * @param blame who changed which fields, should this turn out to be drift
   * @param isAllOnRecord whether every field that differs was set by another manager
   * @param isRelabelled whether the object does not name its owner, and is to stay so for now
   * @param holders the other owners that have a say, and {@code claims} what they said
   */
  record Planned(
      Step step,
      ObjectNode body,
      Optional<ObjectNode> live,
      ArrayNode takeover,
      Optional<Repair> repair,
      String blame,
      boolean isAllOnRecord,
      boolean isRelabelled,
      LeftAlone left,
      List<Owner> holders,
      List<OwnershipIndex.Claim> claims) {
    static Planned unwritten(
        Step.Keep step, ObjectNode body, Optional<ObjectNode> live, LeftAlone left) {
      return new Planned(
          step,
          body,
          live,
          KubeJson.array(),
          Optional.empty(),
          "",
          false,
          false,
          left,
          List.of(),
          List.of());
    }

    /** Whether it only takes over fields that are as the manifest has them. */
    boolean isHarmless() {
      return step instanceof Step.Update && blame.isEmpty();
    }

    /**
     * What must have happened to an object that needs this step although its manifest is as before.
     */
    String asDrift() {
      return step.id()
          + " drifted: "
          + switch (step) {
            case Step.Update _ -> blame;
            case Step.Create _ -> "it was deleted";
            default -> "it was replaced";
          };
    }
  }

  private final Target target;
  private final OwnerKind kind;
  private final ApplyOptions options;
  private final Owners owners;
  private final Takeover takeover;
  private final Supplier<Autoscalers> autoscalers;
  private volatile LiveEdits edits;
  private final KubeClient dryRun;

  DryRunner(
      Target target,
      ApplyOptions options,
      Owners owners,
      Takeover takeover,
      Supplier<Autoscalers> autoscalers) {
    this.autoscalers = autoscalers;
    this.edits = new LiveEdits(target.owner(), autoscalers.get());
    this.target = target;
    this.kind = target.owner().kind();
    this.options = options;
    this.owners = owners;
    this.takeover = takeover;
    this.dryRun = target.kube().dryRun();
  }

  /**
   * With {@code betweenIntervals}, only what the manifest sets is restored. What people have added,
   * and whom they have given the object to, waits for the interval, as it does under Flux.
   */
  Planned plan(ObjectRef ref, DesiredObject desired, ObjectNode body, boolean betweenIntervals) {
    boolean isFlux = FluxSkips.skips(target, body);
    if (isFlux || kind.isExempt(body)) {
      return Planned.unwritten(
          new Step.Keep(
              ref.id(),
              Step.Why.SKIPPED,
              isFlux ? SkipRule.PART_OF_FLUX : "it asks to be left alone"),
          body,
          Optional.empty(),
          LeftAlone.NOTHING);
    }
    // The answer to a dry run shows whether the object exists, which spares a new one the read.
    List<JsonPointer> ignored = options.ignoredFields().apply(body);
    Optional<ObjectNode> tried =
        ignored.isEmpty() && !kind.controls(body, "ssa", "ifnotpresent")
            ? quietly(ref, body)
            : Optional.empty();
    boolean isNew = tried.filter(answer -> ResourceVersion.of(answer).isNone()).isPresent();
    Optional<ObjectNode> live = isNew ? Optional.empty() : target.kube().get(ref);
    if (target.run().pauses().on(ref.id(), live).isPresent()) {
      return Planned.unwritten(
          new Step.Keep(ref.id(), Step.Why.PAUSED, "it is paused"), body, live, LeftAlone.NOTHING);
    }
    if (live.filter(found -> Pauses.removeEnded(target.kube(), ref, found)).isPresent()) {
      return plan(ref, desired, body, betweenIntervals);
    }
    if (live.isEmpty() && !isNew) {
      tryApply(ref, desired, body);
    }
    ClusterReader cluster = target.newReader();
    cluster.saw(ref, live);
    live.ifPresent(target.run().scrubber()::hideValuesOf);

    Optional<UpdateTrial> update =
        live.map(found -> new UpdateTrial(target, takeover, ref, body, found, betweenIntervals));
    Function<Boolean, ObjectNode> dryRunOverLive =
        isAsGiven ->
            new OwnedEmptyFields(
                    body, desired.omittedFields(), live.orElseThrow(), kind.fieldManager())
                .dryRun(
                    dryRun, ref, tried.filter(_ -> isAsGiven), () -> tryApply(ref, desired, body));
    List<Owner> holders =
        live.map(found -> HolderRule.holdersOf(target.owner(), body, found)).orElse(List.of());
    OwnershipIndex index = owners.holders(target, holders, ref.id());
    Step step;
    try {
      step =
          new WritePlanner(target.owner(), options.force(), cluster)
              .plan(
                  new WritePlanner.Write(ref.id(), body, desired.digest(), desired.origin()),
                  live,
                  index,
                  () -> update.orElseThrow().attempt(edits, ignored, dryRunOverLive));
      if (step instanceof Step.Recreate) {
        requireReplaceable(target, ref, body, live.orElseThrow());
      }
    } catch (WeirException e) {
      live.ifPresent(found -> RefusedObjects.watch(target, ref, found, e));
      throw e;
    }
    List<OwnershipIndex.Claim> claims = index.claimsOn(ref.id());
    return update
        .map(tested -> tested.planned(step, holders, claims))
        .orElseGet(() ->
            new Planned(
                step,
                body,
                live,
                KubeJson.array(),
                Optional.empty(),
                "",
                false,
                false,
                LeftAlone.NOTHING,
                holders,
                claims));
  }

  /** Has later plans look for autoscalers anew. */
  void forgetAutoscalers() {
    edits = new LiveEdits(target.owner(), autoscalers.get());
  }

  /** What these owners say of an object now. A verdict stands only while this stays the same. */
  List<OwnershipIndex.Claim> claimsOf(List<Owner> holders, ObjectId id) {
    return owners.holders(target, holders, id).claimsOn(id);
  }

  /** Fails unless the manifest would be accepted once the live object is gone. */
  static void requireReplaceable(Target target, ObjectRef ref, ObjectNode body, ObjectNode live) {
    RefusedUpdate.requireCreatable(target.kube(), target.owner().kind(), ref, body, live);
    if (Obstacles.isAddressTaken(body, target.newReader())) {
      throw new WeirException("spec.clusterIP: the address is already allocated");
    }
  }

  /** A refusal is met again, and dealt with, once the live object is known. */
  private Optional<ObjectNode> quietly(ObjectRef ref, ObjectNode body) {
    try {
      return Optional.of(dryRun.apply(ref, body, kind.fieldManager()));
    } catch (KubeException refusal) {
      if (refusal.code() == 0) {
        throw refusal;
      }
      return Optional.empty();
    }
  }

  private ObjectNode tryApply(ObjectRef ref, DesiredObject desired, ObjectNode body) {
    // The server names some of the unknown fields at a time, in no fixed order.
    Set<String> unknown = new TreeSet<>();
    try {
      while (true) {
        try {
          return dryRun.apply(ref, body, kind.fieldManager());
        } catch (KubeException refusal) {
          if (unknown.size() >= MOST_UNKNOWN_FIELDS
              || !unknown.addAll(Refusals.dropUnknownFields(refusal, body))) {
            throw refusal;
          }
        }
      }
    } finally {
      if (!unknown.isEmpty()) {
        target
            .run()
            .warning(
                "UnknownField",
                "%s: %s has no field %s, so it was left out; remove it or correct its name"
                    .formatted(desired.origin(), ref, String.join(", ", unknown)));
      }
    }
  }
}
