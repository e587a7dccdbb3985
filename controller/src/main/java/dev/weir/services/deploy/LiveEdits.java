package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.plan.Autoscaler;
import dev.weir.engines.plan.ControlRule;
import dev.weir.engines.plan.Controls;
import dev.weir.engines.plan.FieldOwner;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.ReplicasRule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Changes a manifest so that writing it leaves what people and autoscalers have set on the live
 * object. Kustomizations, releases, Stacks and previews all write through this.
 */
public record LiveEdits(Owner owner, Autoscalers autoscalers) {
  /** How the manifest is about to be written. */
  public enum Write {
    /** By server-side apply, which keeps what the manifest omits and another manager has set. */
    APPLY,
    /** The same, only to undo drift before the interval is over. */
    HEAL,
    /** By a patch or a replacement, which must repeat what is to stay. */
    UPDATE
  }

  /** Whether an apply could undo an edit at all. If not, the object need not be read first. */
  public static boolean mayMatter(
      Owner owner, JsonNode manifest, List<? extends JsonNode> earlier) {
    return !Controls.on(owner, manifest).isEmpty()
        || Stream.concat(Stream.of(manifest), earlier.stream())
            .anyMatch(version ->
                !version.at(ReplicasRule.REPLICAS).isMissingNode()
                    || version.path("spec").has("template"));
  }

  /**
   * Changes the manifest, and tells what it has left.
   *
   * @param ignored the fields that the owner's spec exempts from drift
   */
  public LeftAlone keep(
      ObjectNode manifest, JsonNode live, Write write, List<JsonPointer> ignored) {
    ControlRule.Verdict controls = ControlRule.check(owner, manifest, live, write == Write.HEAL);
    ReplicasRule replicas = new ReplicasRule(owner.kind(), manifest, live);
    JsonPointer count = replicas.field();
    boolean isSetTwice = replicas.isSetByManifest();
    Optional<Autoscaler> autoscaler =
        isSetTwice && ignored.contains(count)
            ? Optional.empty()
            : autoscalers.find(replicas, write == Write.UPDATE);
    boolean dropsReplicas = autoscaler.isEmpty() && replicas.dropsToDefault();

    controls.left().forEach(field -> leave(manifest, field, live, write != Write.UPDATE));
    if (autoscaler.isPresent()) {
      leave(manifest, count, live, write != Write.UPDATE && replicas.isHeldByScaler());
    }
    for (JsonPointer field : ignored) {
      JsonNode wanted = manifest.at(field);
      if (!field.matches() && !wanted.isMissingNode() && !wanted.equals(live.at(field))) {
        boolean isAppliedByOther =
            FieldOwner.of(live, field).stream()
                .anyMatch(other -> other.isApply() && !other.is(owner.kind()));
        leave(manifest, field, live, isAppliedByOther);
      }
    }

    return new LeftAlone(
        controls.left(),
        controls.overrides(),
        autoscaler
            .filter(_ -> isSetTwice)
            .map(found ->
                "is scaled by a %s, so the replicas in its manifest are not applied; remove them there"
                    .formatted(found.id().kind())),
        controls.isDeferred(),
        dropsReplicas);
  }

  /** Makes the manifest agree with the live object on one field, by omitting or by repeating it. */
  private static void leave(ObjectNode manifest, JsonPointer field, JsonNode live, boolean omit) {
    JsonNode actual = live.at(field);
    boolean omits = omit || actual.isMissingNode();
    JsonNode parent = manifest.at(field.head());
    String name = field.last().getMatchingProperty();
    if (parent instanceof ArrayNode list && omits) {
      list.remove(field.last().getMatchingIndex());
    } else if (parent instanceof ArrayNode list) {
      list.set(field.last().getMatchingIndex(), actual);
    } else if (parent instanceof ObjectNode map && omits) {
      map.remove(name);
    } else if (!omits) {
      manifest.withObject(field.head()).set(name, actual);
    }
  }
}
