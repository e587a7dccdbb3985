package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.ControlRule;
import dev.weir.engines.plan.HolderRule;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.RelabelRule;
import dev.weir.engines.plan.SkipRule;
import dev.weir.engines.plan.Step;
import dev.weir.engines.plan.WritePlanner;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.ownership.Owners;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Asks the API server, by a dry run, what the {@link WritePlanner} must know of one object. */
final class DryRunner {
  private static final int MOST_UNKNOWN_FIELDS = 50;

  /**
   * A step, with what it takes to carry it out.
   *
   * @param takeover a JSON patch to send before an update, which may be empty
   * @param clearRollingUpdate the Deployment's strategy must be switched by a patch first
   * @param blame who changed which fields, should this turn out to be drift
   * @param isAllOnRecord whether every field that differs was set by another manager
   * @param holders the other owners that have a say, and {@code claims} what they said
   */
  record Planned(
      Step step,
      ObjectNode body,
      Optional<ObjectNode> live,
      ArrayNode takeover,
      boolean clearRollingUpdate,
      String blame,
      boolean isAllOnRecord,
      LeftAlone left,
      List<Owner> holders,
      List<OwnershipIndex.Claim> claims) {
    static Planned unwritten(
        Step.Keep step, ObjectNode body, Optional<ObjectNode> live, LeftAlone left) {
      return new Planned(
          step, body, live, KubeJson.array(), false, "", false, left, List.of(), List.of());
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
    boolean isNew = tried.filter(answer -> KubeJson.versionOf(answer) == 0).isPresent();
    Optional<ObjectNode> live = isNew ? Optional.empty() : target.kube().get(ref);
    if (live.isEmpty() && !isNew) {
      tryApply(ref, desired, body);
    }
    ClusterReader cluster = target.newReader();
    cluster.saw(ref, live);
    live.ifPresent(target.run().scrubber()::hideValuesOf);

    Optional<Update> update =
        live.map(found -> new Update(ref, desired, body, found, ignored, tried, betweenIntervals));
    List<Owner> holders =
        live.map(found -> HolderRule.holdersOf(target.owner(), body, found)).orElse(List.of());
    OwnershipIndex index = owners.holders(target, holders, ref.id());
    Step step =
        new WritePlanner(target.owner(), options.force(), cluster)
            .plan(
                new WritePlanner.Write(ref.id(), body, desired.digest(), desired.origin()),
                live,
                index,
                () -> update.orElseThrow().attempt());
    if (step instanceof Step.Recreate) {
      requireCreatable(target, ref, body);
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
                false,
                "",
                false,
                LeftAlone.NOTHING,
                holders,
                claims));
  }

  /** The trial of a manifest over an object that exists, and what it has shown. */
  private final class Update {
    private final ObjectRef ref;
    private final DesiredObject desired;
    private final ObjectNode body;
    private final ObjectNode live;
    private final List<JsonPointer> ignored;
    private final Optional<ObjectNode> tried;
    private final boolean betweenIntervals;

    private ArrayNode patch = KubeJson.array();
    private LeftAlone left = LeftAlone.NOTHING;
    private String blame = "";
    private boolean isAllOnRecord;
    private boolean clearRollingUpdate;
    private boolean isRelabelled;

    /** Takes the answer to a dry run of the manifest as it is, if there has been one. */
    Update(
        ObjectRef ref,
        DesiredObject desired,
        ObjectNode body,
        ObjectNode live,
        List<JsonPointer> ignored,
        Optional<ObjectNode> tried,
        boolean betweenIntervals) {
      this.ref = ref;
      this.desired = desired;
      this.body = body;
      this.live = live;
      this.ignored = ignored;
      this.tried = tried;
      this.betweenIntervals = betweenIntervals;
    }

    WritePlanner.Trial attempt() {
      Optional<String> newOwner =
          RelabelRule.replacementOf(target.owner(), body, live).filter(_ -> betweenIntervals);
      if (newOwner.isPresent()) {
        return relabelled("has been labelled for " + newOwner.get());
      }
      ObjectNode whole = body.deepCopy();
      left =
          edits.keep(
              body, live, betweenIntervals ? LiveEdits.Write.HEAL : LiveEdits.Write.APPLY, ignored);
      if (!kind.controls(body, "ssa", "merge") && !kind.controls(live, "ssa", "merge")) {
        patch = takeover.patchFor(live, left.controls());
      }
      if (betweenIntervals && !patch.isEmpty()) {
        patch = KubeJson.array();
        left = left.deferred();
      }
      try {
        return compare(
            new OwnedEmptyFields(body, desired.omittedFields(), live, kind.fieldManager())
                .dryRun(
                    dryRun,
                    ref,
                    tried.filter(_ -> body.equals(whole)),
                    () -> tryApply(ref, desired, body)));
      } catch (KubeException refusal) {
        clearRollingUpdate = Refusals.isLeftoverRollingUpdate(refusal, body);
        blame = "spec.strategy was changed";
        WritePlanner.Trial trial = Refusals.trialOf(refusal, body);
        if (trial instanceof WritePlanner.Trial.Immutable) {
          // A replacement has nothing of the live object to keep.
          body.removeAll().setAll(whole);
        }
        return trial;
      }
    }

    private WritePlanner.Trial compare(ObjectNode result) {
      Blame blamed = new Blame(kind, live, result);
      List<JsonPointer> fields = blamed.fields();
      if (fields.isEmpty() && patch.isEmpty()) {
        return new WritePlanner.Trial.Accepted("");
      }
      if (betweenIntervals && RelabelRule.marksOf(target.owner()).containsAll(fields)) {
        return relabelled("has lost its owner's labels");
      }
      Map<String, List<JsonPointer>> changes = blamed.changes(fields);
      List<String> deeds = new ArrayList<>(blamed.describe("changed", changes));
      if (!patch.isEmpty()) {
        deeds.addAll(blamed.describe("added", blamed.additions(takeover, left.controls())));
      }
      blame = String.join("; ", deeds);
      isAllOnRecord = Blame.isAllOnRecord(changes);
      return new WritePlanner.Trial.Accepted(
          fields.isEmpty() ? "fields that the manifest lacks" : blamed.nameOf(fields));
    }

    private WritePlanner.Trial relabelled(String how) {
      isRelabelled = true;
      left = left.with(List.of(how + ", and is left alone until the next interval")).deferred();
      return new WritePlanner.Trial.Accepted("");
    }

    Planned planned(Step step, List<Owner> holders, List<OwnershipIndex.Claim> claims) {
      boolean isSkipped = step instanceof Step.Keep keep && keep.why() == Step.Why.SKIPPED;
      return new Planned(
          isRelabelled
              ? new Step.Keep(ref.id(), Step.Why.RELABELLED, "it has been relabelled")
              : step,
          body,
          Optional.of(live),
          patch,
          clearRollingUpdate,
          blame,
          isAllOnRecord,
          isSkipped ? left.with(ControlRule.exemptionsOf(target.owner(), live)) : left,
          holders,
          claims);
    }
  }

  /** Has later plans look for autoscalers anew. */
  void forgetAutoscalers() {
    edits = new LiveEdits(target.owner(), autoscalers.get());
  }

  /** What these owners say of an object now. A verdict stands only while this stays the same. */
  List<OwnershipIndex.Claim> claimsOf(List<Owner> holders, ObjectId id) {
    return owners.holders(target, holders, id).claimsOn(id);
  }

  /** The server validates and admits a new object before it notices that the name is taken. */
  static void requireCreatable(Target target, ObjectRef ref, ObjectNode body) {
    try {
      target
          .kube()
          .dryRun()
          .create(ref.type(), ref.namespace(), body, target.owner().kind().fieldManager());
    } catch (KubeException refusal) {
      if (!refusal.reason().equals("AlreadyExists")) {
        throw refusal;
      }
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
