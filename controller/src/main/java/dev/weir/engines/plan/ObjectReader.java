package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The objects of a cluster, real or previewed. Reading one twice gives the same state. */
public interface ObjectReader {
  /** The cluster would not tell. A planner then assumes the worst. */
  final class UnreadableException extends WeirException {
    public UnreadableException(String what, @Nullable Throwable cause) {
      super(what + " cannot be read", cause);
    }
  }

  Optional<ObjectNode> get(ObjectId id);

  /** Whether a kind's objects may be stored though it is not served, as when its CRD says so. */
  boolean isUnserved(String group, String kind);

  /** At least the metadata of a kind's objects; of all namespaces if none is named. */
  List<JsonNode> list(String group, String kind, String namespace);

  /** At least the metadata of the objects of every kind in a namespace. */
  List<JsonNode> contentsOf(String namespace);
}
