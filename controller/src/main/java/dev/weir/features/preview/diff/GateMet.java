package dev.weir.features.preview.diff;

import java.util.Locale;

/**
 * One gate that an owner's change will meet. All its text is masked.
 *
 * @param policy as {@code namespace/name}
 * @param detail the windows, the predecessor or the problem; may be empty
 */
public record GateMet(String owner, String policy, Type type, String detail, Standing standing) {
  public enum Type {
    UNREADABLE,
    WINDOWS,
    APPROVAL,
    PROMOTION,
    ROLLBACK;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What the same change does to the gate. It then depends on which owner is applied first. */
  public enum Standing {
    KEPT,
    ADDED,
    REMOVED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
