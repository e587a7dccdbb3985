package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.hold.HoldSpec.HeldObject;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.gate.Version;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.gate.ChangeDiff;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What going from one revision of an owner to another does to its objects.
 *
 * @param objects deletions first, masked as in a Hold; the first 2,000 of more
 * @param count how many objects differ
 * @param notes how it was made, and what it cannot show
 */
public record RevisionDiff(List<HeldObject> objects, int count, List<String> notes) {
  private static final int MOST_LISTED = 2000;

  /** Takes whether an object that is no longer wanted is left in the cluster. */
  static RevisionDiff between(
      VersionSnapshot from, VersionSnapshot to, Predicate<JsonNode> stays, List<String> notes) {
    List<HeldObject> all =
        ChangeDiff.between(Optional.of(from), to, Set.of(), (_, object) -> stays.test(object));
    return new RevisionDiff(all.stream().limit(MOST_LISTED).toList(), all.size(), notes);
  }

  static VersionSnapshot side(
      List<DesiredObject> objects, Map<ObjectId, List<String>> secretFields) {
    return new VersionSnapshot(
        new Version("", ""), KubeJson.object(), KubeJson.object(), objects, secretFields);
  }
}
