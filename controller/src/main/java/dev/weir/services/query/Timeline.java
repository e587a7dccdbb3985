package dev.weir.services.query;

import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What owners have applied or failed to apply.
 *
 * @param changes the newest first
 * @param notes what is left out or could not be seen
 */
public record Timeline(List<Change> changes, List<String> notes) {

  /**
   * One revision of one owner, with one outcome.
   *
   * @param revision of the source, or for a release of the chart
   * @param exact false if an earlier revision with the same build may have made the change
   * @param outcome {@code Succeeded}, or a reason such as {@code HealthCheckFailed}
   * @param version what a diff or a rollback knows it by: the source's own revision, or the number
   *     of a Helm revision. Empty if there is nothing to compare.
   * @param restorable whether it has worked and another has followed, so that a rollback may name
   *     it
   */
  public record Change(
      Instant time,
      ObjectId owner,
      String revision,
      boolean exact,
      String outcome,
      Optional<CommitInfo> commit,
      String version,
      boolean restorable) {
    static final String SUCCEEDED = "Succeeded";

    Change with(Optional<CommitInfo> found) {
      return new Change(time, owner, revision, exact, outcome, found, version, restorable);
    }
  }
}
