package dev.weir.services.approval;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.engines.gate.WaitReason;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.PauseMarks;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How far a confirmed rollback has come.
 *
 * @param plan what the user has agreed to
 * @param answer the Hold of the request as it is now; empty once it has gone
 * @param live the owner, read after that Hold
 */
public record RollbackProgress(WaitingChange plan, Optional<WaitingChange> answer, JsonNode live) {
  /**
   * How it has ended.
   *
   * @param failure why the owner is not Ready at that revision; empty if it is
   * @param heldPrune what the guard says of objects that it has kept; empty if there are none
   */
  public record Result(ObjectId owner, String revision, String failure, String heldPrune) {}

  /** The controller does not run the others, so they would never answer. */
  static void requireRunning(JsonNode live, Instant now) {
    ObjectId id = ObjectId.of(live);
    if (Owner.of(id).isEmpty()) {
      throw new WeirException(
          "only a Kustomization or a HelmRelease can be rolled back; `weir why %s` names the owner of an object"
              .formatted(id));
    }
    if (live.path("metadata").has("deletionTimestamp")) {
      throw new WeirException(id + " is being deleted");
    }
    if (live.at("/spec/suspend").asBoolean()) {
      throw new WeirException(
          "%s is suspended, so Weir writes nothing for it; run `flux -n %s resume %s %s` first"
              .formatted(id, id.namespace(), id.kind().toLowerCase(Locale.ROOT), id.name()));
    }
    PauseMarks.of(live)
        .own(now)
        .ifPresent(pause -> {
          throw new WeirException(
              "%s %s; run `weir resume %s` first".formatted(id, pause.describe(), id));
        });
  }

  /** Empty while it is under way. It fails if the plan can no longer go. */
  Optional<Result> result(Consent consent) {
    if (answer.isPresent()) {
      if (!answer.get().hold().token().equals(plan.hold().token())) {
        throw new OutOfDateException(
            "nothing was rolled back: the plan has changed since it was shown; ask for it again");
      }
      answer
          .get()
          .objectionToRollback(consent)
          .ifPresent(objection -> {
            throw new WeirException("nothing was rolled back: " + objection);
          });
      return Optional.empty();
    }
    if (isPinned() && isTrue(Status.NOT_HEALED)) {
      throw new WeirException(
          "the rollback cannot be carried out. " + messageOf(Status.NOT_HEALED));
    }
    String ready = condition(Status.READY).path("status").asText();
    if (!isPinned() || !(ready.equals("True") || ready.equals("False"))) {
      return Optional.empty();
    }
    return Optional.of(
        new Result(
            plan.owner(),
            plan.change().revision(),
            ready.equals("True") ? "" : messageOf(Status.READY),
            isTrue(Status.PRUNE_HELD) ? messageOf(Status.PRUNE_HELD) : ""));
  }

  /** An earlier rollback has the same reason, and names another revision. */
  boolean isPinned() {
    return answer.isEmpty()
        && isTrue(Status.CHANGE_HELD)
        && WaitReason.ROLLED_BACK.is(condition(Status.CHANGE_HELD).path("reason").asText())
        && Pattern.compile(" " + Pattern.quote(plan.change().revision()) + "(\\.?(\\s|$)|,)")
            .matcher(messageOf(Status.CHANGE_HELD))
            .find();
  }

  /** For a user who waits no longer. */
  String standing() {
    if (isPinned()) {
      return "the rollback goes on; follow it with `weir why %s`".formatted(plan.owner());
    }
    return answer
            .map(waiting -> waiting.change().waits())
            .filter(waits -> !waits.isEmpty())
            .map(waits -> "the rollback still waits (" + WaitingChange.messagesOf(waits) + ")")
            .orElse("Weir has not begun the rollback")
        + ", and the request is taken back; see `weir why %s`".formatted(plan.owner());
  }

  private boolean isTrue(String type) {
    return condition(type).path("status").asText().equals("True");
  }

  private String messageOf(String type) {
    return condition(type).path("message").asText();
  }

  private JsonNode condition(String type) {
    return live.at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }
}
