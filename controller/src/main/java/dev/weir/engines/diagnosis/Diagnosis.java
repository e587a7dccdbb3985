package dev.weir.engines.diagnosis;

import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Why an object is not healthy.
 *
 * @param path from just below the object to the culprit; empty if that is the object itself
 * @param message the cause in one line, which stays the same while the cause does
 * @param advice what to do, in whole sentences; it may hold details that change
 */
public record Diagnosis(
    List<ObjectId> path, String message, String advice, Optional<ContainerLog> log) {
  static final String REFUSED = "a pod cannot be created: ";

  public Diagnosis {
    path = List.copyOf(path);
    message = Wording.oneLine(message);
    advice = Wording.oneLine(advice);
  }

  static Diagnosis of(String message, String advice) {
    return new Diagnosis(List.of(), message, advice, Optional.empty());
  }

  /**
   * The message, with the API server's refusal of a pod passed through a function. A refusal may
   * echo any field of the pod in any form, and so a Secret that went into its template.
   */
  public String rewording(UnaryOperator<String> refusal) {
    return message.startsWith(REFUSED)
        ? REFUSED + refusal.apply(message.substring(REFUSED.length()))
        : message;
  }

  /** The same cause, as the parent of the object that it was found for sees it. */
  Diagnosis through(ObjectId object) {
    return new Diagnosis(
        Stream.concat(Stream.of(object), path.stream()).toList(), message, advice, log);
  }
}
