package dev.weir.engines.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Tells when applying a manifest would change a replica count that an autoscaler may control. */
public record ReplicasRule(OwnerKind kind, JsonNode manifest, JsonNode live) {
  public static final JsonPointer REPLICAS = JsonPointer.compile("/spec/replicas");

  /** A custom kind may keep its count elsewhere, which a write to its scale shows. */
  public JsonPointer field() {
    return scalers().stream()
        .flatMap(owner -> owner.fields().stream())
        .findFirst()
        .orElse(REPLICAS);
  }

  public boolean isSetByManifest() {
    return manifest.at(field()).isNumber();
  }

  /** Whether the count would stay if an apply left it out. */
  public boolean isHeldByScaler() {
    return !scalers().isEmpty();
  }

  /**
   * Whether it matters if the object has an autoscaler.
   *
   * @param omittedGoes the write removes what the manifest lacks, whoever set it
   */
  public boolean isInQuestion(boolean omittedGoes) {
    JsonNode count = live.at(field());
    if (!count.isNumber()) {
      return false;
    }
    return isSetByManifest()
        ? count.asLong() != manifest.at(field()).asLong() || !isOurs()
        : omittedGoes
            || manifest.at(field()).isNull()
            || (!isHeldByScaler() && !FieldOwner.of(live, field()).isEmpty());
  }

  /** Whether the manifest has just ceased to set a count, which would then fall to one. */
  public boolean dropsToDefault() {
    return !isSetByManifest() && !isHeldByScaler() && isOurs() && live.at(field()).asLong() > 1;
  }

  /** A count of zero, on either side, turns a HorizontalPodAutoscaler off. */
  public boolean isControlledBy(Autoscaler autoscaler) {
    return live.at(field()).isNumber()
        && (autoscaler.scalesFromZero()
            || (live.at(field()).asLong() != 0
                && !(isSetByManifest() && manifest.at(field()).asLong() == 0)));
  }

  private boolean isOurs() {
    return FieldOwner.of(live, field()).stream().anyMatch(owner -> owner.is(kind));
  }

  private List<FieldOwner> scalers() {
    return FieldOwner.allOf(live).stream()
        .filter(owner -> owner.subresource().equals("scale"))
        .toList();
  }
}
