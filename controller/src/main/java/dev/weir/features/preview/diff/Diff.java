package dev.weir.features.preview.diff;

import dev.weir.features.preview.Finding;
import java.util.List;
import java.util.Set;

/**
 * The result of a comparison.
 *
 * @param owners those with something to tell
 * @param unseen what the change may reach and the comparison could not see
 * @param findings of the later side
 * @param standing those of the findings that the earlier side has too
 * @param gates what the changes will meet
 */
public record Diff(
    List<OwnerChanges> owners,
    List<Unseen> unseen,
    List<Finding> findings,
    Set<Finding> standing,
    List<GateMet> gates) {
  public long count(ObjectChange.Action action) {
    return owners.stream().mapToLong(owner -> owner.count(action)).sum();
  }

  public boolean showsChanges() {
    return owners.stream().anyMatch(owner -> !owner.objects().isEmpty());
  }

  /** Whether it is certain that nothing changes. */
  public boolean isEmpty() {
    return !showsChanges() && unseen.isEmpty();
  }

  public List<Finding> newFindings() {
    return findings.stream().filter(finding -> !standing.contains(finding)).toList();
  }

  public List<Finding> oldFindings() {
    return findings.stream().filter(standing::contains).toList();
  }

  /** Whether the change brings a fault, or is hidden so well that it cannot be reviewed. */
  public boolean fails() {
    return newFindings().stream().anyMatch(finding -> finding.severity() == Finding.Severity.FAULT)
        || unseen.stream().anyMatch(Unseen::fails);
  }
}
