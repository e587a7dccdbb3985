package dev.weir.services.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.diagnosis.Causes;
import dev.weir.engines.diagnosis.Diagnosis;
import dev.weir.engines.diagnosis.Patience;
import dev.weir.values.fault.WeirException;
import java.time.Instant;
import java.util.Optional;

/**
 * Finds why a workload, a Job, a pod, a claim or an operator's custom resource is not healthy. It
 * only reads, a few requests an object, and never throws for a read that fails.
 */
public final class Diagnoser {
  /**
   * What one look has found.
   *
   * @param missingRight the most telling read that was forbidden, such as {@code list pods}
   * @param wasCut whether a read failed for another reason, so that a cause may have been missed
   */
  public record Lookup(
      Optional<Diagnosis> diagnosis, Optional<String> missingRight, boolean wasCut) {}

  private final KubeClient kube;

  public Diagnoser(KubeClient kube) {
    this.kube = kube;
  }

  /** Empty if nothing is wrong below the object, or if the cause cannot be seen. */
  public Optional<Diagnosis> diagnose(JsonNode live) {
    return lookUp(live).diagnosis();
  }

  public Lookup lookUp(JsonNode live) {
    return lookUp(live, Patience.NONE);
  }

  public Lookup lookUp(JsonNode live, Patience patience) {
    ClusterEvidence evidence = new ClusterEvidence(kube);
    try {
      Optional<Diagnosis> diagnosis = new Causes(evidence, Instant.now(), patience).of(live);
      return new Lookup(diagnosis, evidence.missingRight(), false);
    } catch (WeirException _) {
      return new Lookup(Optional.empty(), evidence.missingRight(), true);
    }
  }
}
