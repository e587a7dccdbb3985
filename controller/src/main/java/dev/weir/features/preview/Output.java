package dev.weir.features.preview;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What came of rendering one owner.
 *
 * @param rendered false if nothing is known of its objects
 * @param missing what it needs and the walk has not found; {@link Checks} judges how bad that is
 * @param readsSecrets whether any Secret value went into it
 * @param release of a HelmRelease whose values could be merged
 */
public record Output(
    boolean rendered,
    List<RenderedObject> items,
    List<Finding> findings,
    List<Address> missing,
    boolean readsSecrets,
    Optional<Release> release,
    Trace trace) {
  static final Output PENDING =
      new Output(false, List.of(), List.of(), List.of(), false, Optional.empty(), Trace.NONE);

  /** Whether its objects are known only because what fails was left out. */
  public boolean isSalvaged() {
    return rendered && !trace.omitted().isEmpty();
  }

  boolean hasUnresolved() {
    return findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.UNRESOLVED);
  }

  boolean hasSameObjectsAs(Output other) {
    return rendered == other.rendered
        && items.size() == other.items.size()
        && IntStream.range(0, items.size())
            .allMatch(i ->
                items.get(i).body().equals(other.items.get(i).body())
                    && items.get(i).decoy().equals(other.items.get(i).decoy()));
  }
}
