package dev.weir.services.apply;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.cluster.Owner;
import dev.weir.services.cluster.Target;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Decides, by a dry run, what to do with one object. */
final class Planner {
  private static final int MOST_UNKNOWN_FIELDS = 50;

  private final Target target;
  private final Owner.Type marks;
  private final ApplyOptions options;
  private final Function<JsonNode, ArrayNode> takeover;
  private final KubeClient dryRun;

  /** Takes what gives, for a live object, the patch that makes other managers' fields ours. */
  Planner(Target target, ApplyOptions options, Function<JsonNode, ArrayNode> takeover) {
    this.target = target;
    this.marks = target.owner().type();
    this.options = options;
    this.takeover = takeover;
    this.dryRun = target.kube().dryRun();
  }

  Plan plan(ObjectRef ref, DesiredObject desired, ObjectNode body) {
    if (FluxSkips.skips(target, body)) {
      return new Plan.Leave(Change.Action.SKIPPED, FluxSkips.of(ref).note(), Optional.empty());
    }
    if (marks.isExempt(body)) {
      return new Plan.Leave(Change.Action.SKIPPED, "", Optional.empty());
    }
    // The answer to a dry run shows whether the object exists, which spares a new one the read.
    Optional<ObjectNode> tried = Optional.empty();
    List<JsonPointer> ignored = options.ignoredFields().apply(body);
    boolean onlyIfAbsent = marks.controls(body, "ssa", "ifnotpresent");
    if (ignored.isEmpty() && !onlyIfAbsent) {
      tried = quietly(ref, body);
      if (tried.filter(answer -> KubeJson.versionOf(answer) == 0).isPresent()) {
        return new Plan.Create(body);
      }
    }
    Optional<ObjectNode> found = target.kube().get(ref);
    if (found.isEmpty()) {
      tryApply(ref, desired, body);
      return new Plan.Create(body);
    }
    ObjectNode live = found.get();
    target.run().scrubber().hideValuesOf(live);
    if (onlyIfAbsent || marks.isExempt(live)) {
      return new Plan.Leave(Change.Action.SKIPPED, "", found);
    }
    options.claims().requireTakeable(live);
    Optional<Plan> anothers = heldByAnother(ref, desired, body, live);
    if (anothers.isPresent()) {
      return anothers.get();
    }
    ignored.forEach(field -> ignore(field, body, live));
    try {
      return compare(body, live, tried.orElseGet(() -> tryApply(ref, desired, body)));
    } catch (KubeException refusal) {
      return wayOut(ref, body, live, refusal);
    }
  }

  private Optional<Plan> heldByAnother(
      ObjectRef ref, DesiredObject desired, JsonNode body, ObjectNode live) {
    Optional<Owner> holder = marks.holderOf(live);
    // A merge is meant to add to what Helm made.
    if (holder.isEmpty() && !isMerge(body, live)) {
      holder = Owner.Type.HELM_RELEASE.holderOf(live);
    }
    return holder
        .filter(other -> !other.equals(target.owner()))
        .flatMap(other -> options.claims().of(other, ref.id()))
        .map(claim ->
            claim.digest().equals(desired.digest())
                ? new Plan.Leave(Change.Action.SHARED, "", Optional.of(live))
                : new Plan.Leave(
                    Change.Action.CONTESTED,
                    "%s is wanted with different content by %s, which keeps it, and by %s (%s); remove it from one, or make the two equal"
                        .formatted(ref, claim.owner(), target.owner(), desired.origin()),
                    Optional.of(live)));
  }

  private Plan compare(ObjectNode body, ObjectNode live, ObjectNode result) {
    ArrayNode takeover = takeover(body, live);
    List<String> fields = Differences.between(live, result);
    if (fields.isEmpty() && takeover.isEmpty()) {
      return new Plan.Leave(Change.Action.UNCHANGED, "", Optional.of(live));
    }
    Set<String> managers = ManagedFields.losers(live, result, marks.fieldManager());
    managers.addAll(ManagedFields.takenBy(takeover, live));
    String what =
        fields.isEmpty() ? "fields that the manifest lacks" : Differences.summaryOf(fields);
    return new Plan.Update(
        body,
        live,
        takeover,
        false,
        managers.isEmpty() ? "an unrecorded manager" : String.join(", ", managers),
        what);
  }

  private Plan wayOut(ObjectRef ref, ObjectNode body, ObjectNode live, KubeException refusal) {
    if (ref.id().is("apps", "Deployment") && Refusals.isLeftoverRollingUpdate(refusal, body)) {
      return new Plan.Update(
          body, live, takeover(body, live), true, "an unrecorded manager", "spec.strategy");
    }
    if (!Refusals.isImmutableField(refusal)) {
      throw refusal;
    }
    boolean forcedItself =
        marks.controls(body, "force", "enabled") || marks.controls(live, "force", "enabled");
    boolean holdsData = DataKinds.mayHoldData(ref.id()) || DataKinds.ownsVolumes(live);
    if (!forcedItself && (!options.force() || holdsData)) {
      throw options.force()
          ? new WeirException(
              refusal.getMessage()
                  + "; re-creating it could destroy data, so spec.force is not enough: annotate it with "
                  + marks.group()
                  + "/force: enabled",
              refusal)
          : refusal;
    }
    requireCreatable(ref, body);
    return new Plan.Recreate(body, live);
  }

  /** The server validates and admits a new object before it notices that the name is taken. */
  private void requireCreatable(ObjectRef ref, ObjectNode body) {
    try {
      dryRun.create(ref.type(), ref.namespace(), body, marks.fieldManager());
    } catch (KubeException refusal) {
      if (!refusal.reason().equals("AlreadyExists")) {
        throw refusal;
      }
    }
  }

  private ArrayNode takeover(JsonNode body, JsonNode live) {
    return isMerge(body, live) ? KubeJson.array() : takeover.apply(live);
  }

  private boolean isMerge(JsonNode body, JsonNode live) {
    return marks.controls(body, "ssa", "merge") || marks.controls(live, "ssa", "merge");
  }

  /** Makes the manifest agree with the live object on one field. */
  private void ignore(JsonPointer field, ObjectNode body, JsonNode live) {
    JsonNode actual = live.at(field);
    if (field.matches() || body.at(field).isMissingNode() || body.at(field).equals(actual)) {
      return;
    }
    boolean leaveOut =
        actual.isMissingNode() || ManagedFields.isAppliedByOther(live, field, marks.fieldManager());
    JsonNode parent = body.at(field.head());
    if (parent instanceof ObjectNode map && leaveOut) {
      map.remove(field.last().getMatchingProperty());
    } else if (parent instanceof ObjectNode map) {
      map.set(field.last().getMatchingProperty(), actual);
    } else if (parent instanceof ArrayNode list && leaveOut) {
      list.remove(field.last().getMatchingIndex());
    } else if (parent instanceof ArrayNode list) {
      list.set(field.last().getMatchingIndex(), actual);
    }
  }

  /** A refusal is met again, and dealt with, once the live object is known. */
  private Optional<ObjectNode> quietly(ObjectRef ref, ObjectNode body) {
    try {
      return Optional.of(dryRun.apply(ref, body, marks.fieldManager()));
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
          return dryRun.apply(ref, body, marks.fieldManager());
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
