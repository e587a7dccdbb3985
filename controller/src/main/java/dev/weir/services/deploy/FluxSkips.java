package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.SkipRule;
import dev.weir.services.cluster.Target;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import java.util.Optional;
import java.util.stream.Collectors;

/** Tells which parts of Flux an owner has left out. See {@link SkipRule}. */
public final class FluxSkips {
  private static final String CONDITION = "FluxSkipped";
  private static final String REASON = "ReplacedByWeir";

  private FluxSkips() {}

  /** Whether a manifest is to be left out. Another cluster's Flux is none of Weir's business. */
  public static boolean skips(Target target, JsonNode manifest) {
    return target.isLocal()
        && SkipRule.isReplacedFlux(target.run().metadata().annotations(), manifest);
  }

  /** The change of an object that is left out. */
  public static Change of(ObjectRef ref) {
    return new Change(ref, Change.Action.SKIPPED, "", SkipRule.PART_OF_FLUX, Optional.empty());
  }

  /** Keeps the condition that lists what was left out, and sends an event when that changes. */
  public static void report(ReconcileContext run, ChangeSet changes) {
    String skipped =
        changes.changes().stream()
            .filter(change -> change.note().equals(SkipRule.PART_OF_FLUX))
            .map(change -> change.ref().toString())
            .sorted()
            .collect(Collectors.joining("\n"));
    if (skipped.isEmpty()) {
      run.status().remove(CONDITION);
      return;
    }
    String message =
        "These parts of Flux are neither applied nor pruned, since Weir does their work; to hand back, set the annotation %s=enabled:\n%s"
            .formatted(SkipRule.APPLY_FLUX, skipped);
    run.inform(CONDITION, REASON, message);
    run.reportPlanned(PlannedChange.Type.NOTE, message);
  }
}
