package dev.weir.engines.diagnosis;

import dev.weir.engines.health.Observed;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Why a PersistentVolumeClaim is not bound. Its status does not say; its Events do. */
final class ClaimCauses {
  /** How long a provisioner may take before that is worth telling. */
  private static final Duration USUAL_WAIT = Duration.ofMinutes(1);

  private final Observed claim;
  private final boolean isEarly;
  private final Events events;

  ClaimCauses(Evidence evidence, Observed claim, Instant now, Patience patience) {
    this.isEarly =
        patience == Patience.WHILE_STARTING
            && now.isBefore(claim.time("/metadata/creationTimestamp").plus(USUAL_WAIT));
    this.claim = claim;
    this.events = new Events(evidence, claim.json());
  }

  boolean isOverdue() {
    return !isBound() && !isEarly;
  }

  private boolean isBound() {
    return claim.text("/status/phase").equals("Bound");
  }

  /** What keeps it from being bound, even if a pod that uses it has a node. */
  Optional<Diagnosis> fault() {
    if (isBound()) {
      return Optional.empty();
    }
    if (claim.text("/status/phase").equals("Lost")) {
      return Optional.of(
          unbound(
              "its volume " + claim.text("/spec/volumeName") + " is lost",
              "Restore the PersistentVolume, or delete the claim to get an empty one."));
    }
    return events
        .latest("ProvisioningFailed", "FailedBinding", "VolumeMismatch")
        .map(event ->
            unbound(
                Wording.steady(event.message()),
                "Compare the claim's storageClassName, size and access modes with what"
                    + " `kubectl get storageclass,pv` offers."))
        .or(() ->
            events
                .latest("ExternalProvisioning", "Provisioning")
                .filter(_ -> !isEarly)
                .map(_ ->
                    unbound(
                        "the provisioner of storage class \"%s\" has not made its volume"
                            .formatted(claim.text("/spec/storageClassName")),
                        "Check that the class's CSI driver is running, and read its log.")));
  }

  /** Also the wait for a pod, which is no cause of that pod's own trouble. */
  Optional<Diagnosis> any() {
    return isBound()
        ? Optional.empty()
        : fault()
            .or(() ->
                events
                    .latest("WaitForFirstConsumer", "WaitForPodScheduled")
                    .filter(_ -> !isEarly)
                    .map(_ ->
                        unbound(
                            "it waits for a pod that uses it to be scheduled",
                            "Its storage class binds a claim only then. Deploy the claim together"
                                + " with that pod, or see why the pod has no node.")));
  }

  Diagnosis unbound(String why, String advice) {
    return Diagnosis.of(
        "PersistentVolumeClaim \"%s\" is not bound: %s"
            .formatted(claim.text("/metadata/name"), why),
        advice);
  }
}
