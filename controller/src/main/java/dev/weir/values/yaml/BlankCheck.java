package dev.weir.values.yaml;

import dev.weir.values.yaml.InvisibleBlanks.Harm;
import java.util.Set;

/**
 * Which {@link InvisibleBlanks} a reader refuses. Programs drop the quotes when they rewrite {@code
 * "CHF<U+00A0>"}, and nobody can correct another's chart, so that depends on who wrote the text.
 */
public enum BlankCheck {
  /** For what only a program writes. */
  NONE(),

  /** For what is often a program's output, such as a decrypted file, and for Chart.yaml. */
  KEYS(Harm.MOVED_KEY, Harm.RENAMED_KEY),

  /** For values in a ConfigMap or a Secret, which sops may have rewritten. */
  STORED_VALUES(Harm.MOVED_KEY, Harm.RENAMED_KEY, Harm.LOST_BOOLEAN),
  /** For a chart's own values.yaml. */
  CHART_VALUES(Harm.MOVED_KEY, Harm.LOST_BOOLEAN, Harm.LOST_NUMBER),

  /** For manifests, which people write and kustomize and sops rewrite. */
  MANIFEST(Harm.MOVED_KEY, Harm.RENAMED_KEY, Harm.LOST_BOOLEAN, Harm.LOST_NUMBER, Harm.LOST_SYNTAX),

  /** For files that only their user edits. */
  HANDWRITTEN(Harm.values());

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<Harm> refused;

  BlankCheck(Harm... refused) {
    this.refused = Set.of(refused);
  }

  /** Whether an unquoted scalar does not mean what it looks like. */
  boolean refuses(String scalar, InvisibleBlanks.Position position) {
    return InvisibleBlanks.firstIn(scalar) >= 0
        && refused.stream().anyMatch(harm -> InvisibleBlanks.does(harm, scalar, position));
  }
}
