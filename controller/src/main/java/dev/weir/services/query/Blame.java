package dev.weir.services.query;

import dev.weir.values.manifest.ObjectId;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads out of a condition which of an owner's objects it is about. */
final class Blame {
  /** The reasons of an owner that has applied its objects, and waits for their health. */
  private static final Set<String> NO_HEALTH =
      Set.of("HealthCheckFailed", "Progressing", "ChildrenNotReady");

  /** How Helm 3 ends a wait or a hook without naming the object. */
  private static final Pattern HELM_GAVE_UP =
      Pattern.compile(
          "with chart \\S+: (?:client rate limiter |context deadline exceeded)"
              + "|timed out waiting for the condition|\\bjob (?:\\S+ )?failed");

  private static final Pattern HOOK =
      Pattern.compile("\\b(Job|Pod)/([a-z0-9-]+)/([a-z0-9.-]*[a-z0-9])");

  private Blame() {}

  /** The Jobs and pods that a release has failed on. A hook is in no inventory. */
  static Stream<ObjectId> hooksNamedBy(FluxObject owner) {
    return owner.outcome().stream()
        .filter(_ -> owner.is("HelmRelease") && !owner.isReady())
        .flatMap(ready -> HOOK.matcher(ready.message()).results())
        .map(found ->
            new ObjectId(
                found.group(1).equals("Job") ? "batch" : "",
                found.group(1),
                found.group(2),
                found.group(3)));
  }

  /** Whether a message names an object, and not only one whose name starts like it. */
  static boolean mentions(String message, ObjectId object) {
    String name = object.toString();
    return message.contains(name)
        && Pattern.compile("(?<!\\w)" + Pattern.quote(name) + "(?![\\w/-]|\\.\\w)")
            .matcher(message)
            .find();
  }

  /** Whether an owner's wait, or its failure, may be for the health of one of its objects. */
  static boolean mayFallOn(FluxObject owner, String reason, String message, ObjectId object) {
    if (mentions(message, object)) {
      return true;
    }
    return NO_HEALTH.contains(reason)
        ? !owner.is("Kustomization") || owner.awaited().contains(object)
        : owner.is("HelmRelease") && HELM_GAVE_UP.matcher(message).find();
  }

  /** Whether all that is wrong with an owner is the health of what it has applied. */
  static boolean isAboutHealth(Problem problem) {
    return NO_HEALTH.contains(problem.reason()) || problem.reason().equals(Problem.UNHEALTHY);
  }

  /** Whether an owner waits for the health of its objects, or has given up on that. */
  static boolean isHealthReason(String reason) {
    return NO_HEALTH.contains(reason);
  }
}
