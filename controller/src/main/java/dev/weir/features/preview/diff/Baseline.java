package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.Finding;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.OwnerNode;
import dev.weir.services.prune.Holdings;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/** The state that a hierarchy is compared with. */
public interface Baseline {
  /**
   * An object before and after, masked. Nothing was there before one that is created.
   *
   * @param forced whether it must be deleted to get from one to the other
   */
  record Versions(Optional<JsonNode> before, JsonNode after, boolean forced) {
    Versions(Optional<JsonNode> before, JsonNode after) {
      this(before, after, false);
    }
  }

  /** Fails with the reason if the object would be refused. */
  Versions versionsOf(OwnerNode owner, RenderedObject item);

  /** The objects of a cluster. An owner among them has its {@code status.inventory}. */
  Holdings holdings(String cluster);

  /** What an owner has applied; nothing if there was no such owner. */
  List<ObjectId> inventoryOf(Address owner);

  /** The name to print for an object of the baseline. */
  String labelOf(Address address);

  /** An object of the baseline, masked for comparing it with one that replaces it. */
  Optional<JsonNode> shown(Address address, OwnerNode heir);

  /** An owner as it was rendered before, if it was. */
  Optional<OwnerNode> unit(Address owner);

  /** Whether objects in this cluster can be compared at all. */
  boolean reaches(String cluster);

  List<Finding> findings();
}
