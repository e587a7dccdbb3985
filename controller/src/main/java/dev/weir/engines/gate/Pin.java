package dev.weir.engines.gate;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A rollback, which sync respects.
 *
 * @param left the digests of the versions that are not to be applied again
 * @param by the user who asked, or the DeployPolicy
 * @param failure what made a policy roll back; empty if a user asked
 * @param request the id of the user's request, so that it is carried out once
 * @param resumedAt the annotation {@link #RESUMED_AT} as it was; another value ends the pin
 */
public record Pin(
    Version target,
    List<String> left,
    String by,
    String failure,
    String request,
    String resumedAt) {
  public static final String RESUMED_AT = "weir.dev/resumed-at";

  public boolean isAutomatic() {
    return !failure.isEmpty();
  }

  /** Whether it keeps back what the owner wants now. */
  public boolean holds(Version coming, Map<String, String> annotations) {
    return annotations.getOrDefault(RESUMED_AT, resumedAt).equals(resumedAt)
        && left.contains(coming.digest());
  }

  public Wait asWait() {
    return new Wait(
        WaitReason.ROLLED_BACK,
        isAutomatic() ? by : "",
        isAutomatic()
            ? "DeployPolicy %s rolled back to %s, since the %s"
                .formatted(by, target.revision(), failure)
            : "%s rolled back to %s".formatted(by, target.revision()),
        Optional.empty());
  }
}
