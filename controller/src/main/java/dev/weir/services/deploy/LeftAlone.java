package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.runtime.ReconcileContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an owner leaves as others have set it on one object. Each sentence lacks its subject, which
 * is the object.
 *
 * @param controls the fields that stay with whoever set them
 * @param overrides the controls that keep the manifest from taking effect
 * @param autoscaled that the manifest sets replicas which an autoscaler controls
 * @param isDeferred whether something is left only until the interval
 * @param dropsReplicas the replica count would fall to its default, since no autoscaler was found
 */
public record LeftAlone(
    Set<JsonPointer> controls,
    List<String> overrides,
    Optional<String> autoscaled,
    boolean isDeferred,
    boolean dropsReplicas) {
  public static final String OVERRIDDEN = "Overridden";
  static final LeftAlone NOTHING =
      new LeftAlone(Set.of(), List.of(), Optional.empty(), false, false);

  private static final String AUTOSCALED = "ReplicasAutoscaled";

  LeftAlone with(List<String> more) {
    return new LeftAlone(
        controls,
        Stream.concat(overrides.stream(), more.stream()).toList(),
        autoscaled,
        isDeferred,
        dropsReplicas);
  }

  /** Whether a condition of the owner tells of it. */
  boolean isReported() {
    return !overrides.isEmpty() || autoscaled.isPresent();
  }

  LeftAlone deferred() {
    return new LeftAlone(controls, overrides, autoscaled, true, dropsReplicas);
  }

  /** Keeps the owner's conditions, and sends an event when one appears or changes. */
  public static void report(ReconcileContext run, Map<ObjectRef, LeftAlone> byObject) {
    run.flag(AUTOSCALED, AUTOSCALED, linesOf(byObject, left -> left.autoscaled().stream()));
    reportOverrides(
        run,
        byObject.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().overrides())));
  }

  /** People mean to set these, so the event is no warning. */
  public static void reportOverrides(ReconcileContext run, Map<ObjectRef, List<String>> byObject) {
    run.inform(OVERRIDDEN, "LiveOverride", linesOf(byObject, List::stream));
  }

  private static <T> String linesOf(
      Map<ObjectRef, T> byObject, Function<T, Stream<String>> sentences) {
    return byObject.entrySet().stream()
        .flatMap(entry ->
            sentences.apply(entry.getValue()).map(sentence -> entry.getKey() + " " + sentence))
        .sorted()
        .collect(Collectors.joining("\n"));
  }
}
