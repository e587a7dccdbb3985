package dev.weir.services.apply;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.Condition;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.cluster.Target;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.FluxParts;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Most repositories install Flux itself. Its controllers must not start again beside Weir. */
public final class FluxSkips {
  /** With the value {@code enabled}, on an object or its owner: apply it after all. */
  private static final String ANNOTATION = "weir.dev/apply-flux";

  private static final String CONDITION = "FluxSkipped";
  private static final String REASON = "ReplacedByWeir";

  private FluxSkips() {}

  /** Whether a manifest is to be left out. Another cluster's Flux is none of Weir's business. */
  public static boolean skips(Target target, JsonNode manifest) {
    return target.isLocal() && skips(target.run().metadata().annotations(), manifest);
  }

  /** The same in Weir's own cluster, for an owner with these annotations. */
  public static boolean skips(Map<String, String> annotations, JsonNode manifest) {
    return FluxParts.isReplaced(manifest)
        && !isEnabled(annotations.get(ANNOTATION))
        && !isEnabled(manifest.at("/metadata/annotations").path(ANNOTATION).textValue());
  }

  /** The change of an object that is left out. */
  public static Change of(ObjectRef ref) {
    return new Change(ref, Change.Action.SKIPPED, "", ref.toString(), Optional.empty());
  }

  /** Keeps the condition that lists what was left out, and sends an event when that changes. */
  public static void report(ReconcileContext run, ChangeSet changes) {
    String skipped =
        changes
            .notesOf(Change.Action.SKIPPED)
            .lines()
            .filter(line -> !line.isEmpty())
            .sorted()
            .collect(Collectors.joining("\n"));
    if (skipped.isEmpty()) {
      run.status().remove(CONDITION);
      return;
    }
    String message =
        "These parts of Flux are neither applied nor pruned, since Weir does their work; to hand back, set the annotation %s=enabled:\n%s"
            .formatted(ANNOTATION, skipped);
    Optional<Condition> before = run.status().condition(CONDITION);
    run.status().markTrue(CONDITION, REASON, message);
    run.reportPlanned(PlannedChange.Type.NOTE, message);
    if (!before
        .map(Condition::message)
        .equals(run.status().condition(CONDITION).map(Condition::message))) {
      run.event(REASON, message);
    }
  }

  private static boolean isEnabled(@Nullable String value) {
    return "enabled".equalsIgnoreCase(value);
  }
}
