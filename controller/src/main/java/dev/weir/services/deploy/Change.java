package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.ObjectRef;
import java.util.Locale;
import java.util.Optional;

/**
 * What applying did to one object.
 *
 * @param uid of the live object; empty if there is none
 * @param note why it was left as it is, or whom a release took it from
 * @param live the server's answer, if the run had to ask
 */
public record Change(
    ObjectRef ref, Action action, String uid, String note, Optional<ObjectNode> live) {
  /** The first four are Flux's words. */
  public enum Action {
    CREATED,
    CONFIGURED,
    UNCHANGED,
    SKIPPED,
    /** Another owner holds it, and wants the same content. */
    SHARED,
    /** Another owner holds it, and wants other content. */
    CONTESTED,
    /** Somebody has given it to another owner, or to none, and the interval is not over. */
    RELABELLED,
    /** It has drifted, and is only to be reported. */
    DRIFTED
  }

  public boolean wasWritten() {
    return action == Action.CREATED || action == Action.CONFIGURED;
  }

  /** Whether another owner holds it, or none. */
  public boolean isAnothers() {
    return action == Action.SHARED || action == Action.CONTESTED || action == Action.RELABELLED;
  }

  @Override
  public String toString() {
    return ref + " " + action.name().toLowerCase(Locale.ROOT);
  }
}
