package dev.weir.entry.app;

import dev.weir.engines.plan.PruneGuard;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags of the prune guard, for the controller and for a preview of it. */
public final class PruneGuardOptions {
  @Option(
      names = "--prune-guard",
      arity = "0..1",
      fallbackValue = "true",
      description = "Hold a prune that looks like an accident (default: true).")
  boolean pruneGuard = PruneGuard.DEFAULT.enabled();

  @Option(
      names = "--prune-guard-percent",
      paramLabel = "N",
      description =
          "Hold a prune of more than this share of an inventory (default: ${DEFAULT-VALUE}).")
  int pruneGuardPercent = PruneGuard.DEFAULT.percent();

  @Option(
      names = "--prune-guard-min-objects",
      paramLabel = "N",
      description =
          "A prune of fewer objects is never held for its share (default: ${DEFAULT-VALUE}).")
  int pruneGuardMinObjects = PruneGuard.DEFAULT.minObjects();

  public PruneGuard guard() {
    return new PruneGuard(pruneGuard, pruneGuardPercent, pruneGuardMinObjects, List.of(), "");
  }
}
