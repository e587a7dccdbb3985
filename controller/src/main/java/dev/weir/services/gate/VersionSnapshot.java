package dev.weir.services.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.gate.Version;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import dev.weir.values.yaml.JsonWriter;
import java.util.List;
import java.util.Map;

/**
 * All that it takes to show and to apply one version of an owner.
 *
 * @param details what the owner's kind needs beside the objects, such as its spec
 * @param settings what changes how the objects are written, such as the cluster; a diff shows it
 * @param secretFields for each object, the JSON pointers of what stems from a Secret
 */
public record VersionSnapshot(
    Version version,
    JsonNode details,
    JsonNode settings,
    List<DesiredObject> objects,
    Map<ObjectId, List<String>> secretFields) {

  /** The version that these objects and settings make, in whatever order they were built. */
  public static Version versionOf(List<DesiredObject> objects, JsonNode settings, String revision) {
    List<String> digests = objects.stream().map(DesiredObject::digest).sorted().toList();
    return new Version(Digests.sha256(JsonWriter.COMPACT.write(settings) + digests), revision);
  }

  /** The same objects, as another revision gave them. */
  VersionSnapshot at(Version other) {
    return new VersionSnapshot(other, details, settings, objects, secretFields);
  }
}
