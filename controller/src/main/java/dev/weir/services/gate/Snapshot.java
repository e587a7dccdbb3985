package dev.weir.services.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.gate.Version;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Map;

/**
 * All that it takes to show and to apply one version of an owner.
 *
 * @param details what the owner's kind needs beside the objects, such as its spec
 * @param settings what changes how the objects are written, such as the cluster; a diff shows it
 * @param secretFields for each object, the JSON pointers of what stems from a Secret
 */
public record Snapshot(
    Version version,
    JsonNode details,
    JsonNode settings,
    List<DesiredObject> objects,
    Map<ObjectId, List<String>> secretFields) {}
