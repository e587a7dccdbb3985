package dev.weir.features.preview.validation;

import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.RenderedObject;
import java.util.Optional;

/** Foresees, with no cluster, whether the API server refuses to change an object. */
public interface UpdateCheck {
  UpdateCheck NONE = (_, _, _) -> Optional.empty();

  /**
   * Why the update is refused.
   *
   * @param message with the file, the line and the object
   * @param isImmutable whether a new object may have the change, so that force helps
   * @param isCertain false if the cluster may make a new object in place of the update
   */
  record Refusal(String message, boolean isImmutable, boolean isCertain) {}

  Optional<Refusal> refusalOf(OwnerNode owner, RenderedObject before, RenderedObject after);
}
