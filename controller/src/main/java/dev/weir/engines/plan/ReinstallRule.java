package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.ObjectId;
import java.util.Set;

/**
 * Keeps, across a reinstall, what the new release renders too. Workloads and a few other kinds are
 * made anew, since the new name usually reaches an immutable field of theirs, such as a selector.
 */
final class ReinstallRule {
  private ReinstallRule() {}

  static boolean survives(Cause.Reinstall reinstall, JsonNode live) {
    ObjectId id = ObjectId.of(live);
    boolean isRigid =
        id.isBuiltIn()
            && (Set.of("apps", "batch").contains(id.group())
                || id.kind().matches("Pod|.*RoleBinding|.*Class")
                || (id.is("", "ConfigMap") && live.path("immutable").asBoolean()));
    // If the new release is empty, its prune holds everything, as that of an upgrade would.
    return reinstall.rendered().isEmpty() || (reinstall.rendered().contains(id) && !isRigid);
  }
}
