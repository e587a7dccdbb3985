package dev.weir.engines.release;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.manifest.ObjectId;
import java.util.Optional;

/** The objects that a release already has, for the values that a new render must leave alone. */
@FunctionalInterface
public interface ReleasedObjects {
  ReleasedObjects NONE = _ -> Optional.empty();

  /** Takes the id as a chart writes it, which may be without a namespace. */
  Optional<ObjectNode> get(ObjectId id);
}
