package dev.weir.features.preview.diff;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.diff.FieldChange;
import dev.weir.engines.plan.ObjectReader;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.WritePlanner;
import dev.weir.engines.release.ReleaseId;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The state that a hierarchy is compared with. */
public interface Baseline {
  /**
   * What writing an object would do.
   *
   * @param fields that would change, masked
   * @param notes what others have set on the object, which stays; each lacks its subject
   */
  record Trial(WritePlanner.Trial outcome, List<FieldChange> fields, List<String> notes) {
    Trial(WritePlanner.Trial outcome, List<FieldChange> fields) {
      this(outcome, fields, List.of());
    }

    static Trial of(JsonNode before, JsonNode after) {
      List<FieldChange> fields = FieldChange.between(before, after);
      return new Trial(
          new WritePlanner.Trial.Accepted(
              fields.stream().map(FieldChange::path).collect(Collectors.joining(", "))),
          fields);
    }
  }

  /** For an object that exists. Fails with the reason if it would be refused. */
  Trial tryUpdate(OwnerNode owner, RenderedObject item);

  /** Fails with the reason if a new object would be refused. */
  void tryCreate(OwnerNode owner, RenderedObject item);

  /** A hook as the owner had it before, masked. */
  Optional<JsonNode> hookBefore(OwnerNode owner, RenderedObject hook);

  /** The objects of a cluster. An owner among them has its {@code status.inventory}. */
  ObjectReader objects(String cluster);

  /** The Helm release of an owner, if it is a HelmRelease. */
  Optional<ReleaseId> releaseOf(Address owner);

  /** Whether an owner already holds a mass removal. */
  boolean holdsMass(Address owner);

  /** The owners in the previewed cluster that do not stem from a hierarchy. */
  List<OwnershipIndex.Entry> ownersOutside(Hierarchy hierarchy);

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

  /** The earlier render, if the baseline is one. */
  Optional<Hierarchy> hierarchy();
}
