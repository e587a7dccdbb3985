package dev.weir.services.query;

import dev.weir.engines.dependency.KnownKind;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/** What {@link Triage} may ask about a cluster. */
interface Facts {
  Optional<FluxObject> find(ObjectId id);

  /** Whether an object is known not to exist. One that the caller may not read is not. */
  boolean lacks(ObjectId id);

  /** How an object fares that is no Flux object; empty if it is healthy or not known. */
  Optional<Unhealthy> troubleOf(ObjectId id);

  /** The kinds that the cluster serves. */
  List<KnownKind> kinds();

  /** Says that these objects are about to be asked for. */
  default void readAhead(List<ObjectId> ids) {}

  /** The unhealthy object of an owner that matters most. */
  Optional<Unhealthy> worstOf(FluxObject owner);
}
