package dev.weir.services.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What an object's metadata tells of it.
 *
 * @param version changes with every write, status included
 * @param fingerprint changes with every write that could be drift; empty if the object is gone
 */
public record LiveState(ObjectId id, String uid, ResourceVersion version, String fingerprint) {
  /** Written by controllers in the course of their work, and never by a manifest. */
  private static final Set<String> BUSY_ANNOTATIONS =
      Set.of("deployment.kubernetes.io/revision", "reconcile.fluxcd.io/requestedAt");

  /**
   * The server makes these up from other fields when it sends a whole object, and a watch of
   * metadata lacks them. If they counted, such an object would look as if it had drifted for ever.
   */
  private static final Pattern CONVERSION_ANNOTATIONS =
      Pattern.compile(
          "deprecated\\.(?:daemonset\\.template\\.generation|deployment\\.rollback\\.to)"
              + "|autoscaling\\.alpha\\.kubernetes\\.io/.*");

  /** Gives the same for a whole object as for its metadata alone. */
  public static LiveState of(JsonNode object, String fieldManager) {
    JsonNode metadata = object.path("metadata");
    StringBuilder facts =
        new StringBuilder(KubeJson.uidOf(object))
            .append(metadata.path("deletionTimestamp"))
            .append(metadata.path("labels"));
    // A generation stands still under status updates. Without one, every write counts.
    facts.append(
        metadata.has("generation")
            ? metadata.path("generation")
            : metadata.path("resourceVersion"));
    metadata
        .path("annotations")
        .forEachEntry((key, value) -> {
          if (!BUSY_ANNOTATIONS.contains(key) && !CONVERSION_ANNOTATIONS.matcher(key).matches()) {
            facts.append(key).append(value);
          }
        });
    // Some kinds change without a new generation; whoever edits a field of ours takes it from us.
    for (JsonNode entry : metadata.path("managedFields")) {
      String manager = entry.path("manager").asText();
      if (!entry.has("subresource")
          && (manager.equals(fieldManager) || manager.startsWith("kubectl"))) {
        facts.append(manager).append(entry.path("fieldsV1"));
      }
    }
    return new LiveState(
        ObjectId.of(object),
        KubeJson.uidOf(object),
        ResourceVersion.of(object),
        Digests.sha256(facts.toString()).substring(0, 24));
  }

  static LiveState gone(ObjectId id, ResourceVersion version) {
    return new LiveState(id, "", version, "");
  }

  public boolean isGone() {
    return fingerprint.isEmpty();
  }

  /** Whether it is the state that was read at a version; none stands for an absence. */
  public boolean isAt(ResourceVersion read) {
    return isGone() ? read.isNone() : !read.isNone() && version.equals(read);
  }

  /** Whether a list that is no older than this state has an earlier one, as after a restore. */
  boolean isUndoneBy(LiveState listed, ResourceVersion listVersion) {
    return !isGone()
        && listVersion.isNumber()
        && !listVersion.isBefore(version)
        && listed.version().isBefore(version);
  }

  /** Whether the object exists, and may have changed since it was read at a version. */
  public boolean mayFollow(ResourceVersion read) {
    return !isGone() && version.mayFollow(read);
  }
}
