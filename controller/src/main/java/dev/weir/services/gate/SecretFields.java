package dev.weir.services.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.diff.SecretPointers;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds Secret values by their text, for an owner that cannot be rendered again with decoys. */
public final class SecretFields {
  private SecretFields() {}

  /** For each object, the {@link SecretPointers} of what holds a value that the scrubber knows. */
  public static Map<ObjectId, List<String>> foundBy(
      Scrubber scrubber, List<DesiredObject> objects) {
    Map<ObjectId, List<String>> fields = new HashMap<>();
    for (DesiredObject object : objects) {
      List<String> pointers = foundIn(scrubber, KubeJson.read(object.json()));
      if (!pointers.isEmpty()) {
        fields.put(object.id(), pointers);
      }
    }
    return fields;
  }

  /** The same for one value, such as a snapshot's settings. */
  public static List<String> foundIn(Scrubber scrubber, JsonNode value) {
    return SecretPointers.where(value, scrubber::mayBeIn);
  }
}
