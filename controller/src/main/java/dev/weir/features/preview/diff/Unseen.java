package dev.weir.features.preview.diff;

import dev.weir.features.preview.Finding;
import java.util.List;

/**
 * Something that a diff could not compare, although it may differ.
 *
 * @param subject an owner, a ResourceSet or a source
 * @param differences the files, fields and objects that differ and may reach it
 * @param causes the findings that say why it could not be seen
 * @param fails whether a fault hides it, or files have changed of which the diff shows nothing
 */
public record Unseen(
    String subject, Reason reason, List<String> differences, List<Finding> causes, boolean fails) {
  /** Each reads after one subject or several, and holds no user's text. */
  public enum Reason {
    NOT_RENDERED("not rendered"),
    NOT_RENDERED_BEFORE("not rendered in full before the change, so prunes may be missing"),
    REMOVED("removed, with objects that could not be rendered"),
    PARTLY_RENDERED("rendered only in part"),
    ENCRYPTED("rendered without the key to encrypted values"),
    MISSING_INPUT("rendered without a ConfigMap or Secret"),
    NOT_EXPANDED("not expanded"),
    NOT_COMPARED("not compared in full");

    private final String text;

    Reason(String text) {
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
