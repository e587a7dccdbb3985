package dev.weir.features.source;

import dev.weir.api.source.Artifact;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.artifact.ArtifactUnavailableException;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.WeirException;
import java.util.stream.Stream;

/**
 * The rules for making a lost artifact again while its source is suspended.
 *
 * <p>People suspend a source to keep something newer out, so only the recorded content may be
 * served. A commit, a manifest's digest or the hash of a listing proves that by itself. Where the
 * revision does not, as with a chart's version, the result must have the recorded digest. The
 * record stays in the status whatever happens, so that a later try still knows what to make.
 */
final class Rebuild {
  private static final String FAILED = "ArtifactRebuildFailed";

  private Rebuild() {}

  /**
   * Runs the steps, and words their failure.
   *
   * @param subject such as "the artifact of revision 'x'"
   * @param remedy how to leave the recorded content behind, such as "Resume this source"
   */
  static void attempt(String subject, String remedy, Runnable steps) {
    try {
      steps.run();
    } catch (WeirException e) {
      String message =
          "%s was lost from storage, and cannot be rebuilt: %s. %s to take what is current instead"
              .formatted(subject, WeirException.messageOf(e), remedy);
      throw isWaiting(e) ? Failure.waiting(FAILED, message) : Failure.retry(FAILED, message);
    }
  }

  /** Whether the cause is another source that has yet to rebuild its own artifact. */
  private static boolean isWaiting(WeirException e) {
    return e instanceof ArtifactUnavailableException
        || (e instanceof Failure failure && failure.isWaiting());
  }

  static boolean hasFailed(Status status) {
    return status
        .condition(Status.READY)
        .filter(ready -> ready.reason().equals(FAILED))
        .isPresent();
  }

  /** Fails unless one of the forms of the content has the recorded digest. */
  static void requireMatch(Artifact recorded, ArtifactStore.Content... forms) {
    if (Stream.of(forms).map(ArtifactStore.Content::digest).noneMatch(recorded.digest()::equals)) {
      throw new WeirException("what can be made now does not have the recorded digest");
    }
  }
}
