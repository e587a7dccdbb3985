package dev.weir.features.preview;

import java.util.Locale;
import java.util.regex.Pattern;

/** Something to tell about an owner. It holds no Secret value. */
public record Finding(Severity severity, String owner, String message) {
  private static final Pattern LINE_NUMBER =
      Pattern.compile(
          "(\\.(?:ya?ml|json|tpl|gotmpl|txt|env|properties)|\\bKustomization|\\])(?::\\d+)++"
              + "|(\\b(?:line|column)) \\d+");

  /** The gravest first. */
  public enum Severity {
    /** The controller would fail. */
    FAULT,
    /** It cannot be known from here. */
    UNRESOLVED,
    WARNING,
    /** Which of the controller's settings the preview took. */
    NOTE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whether it is a fault or unresolved. */
  public boolean isGrave() {
    return severity.compareTo(Severity.WARNING) < 0;
  }

  public boolean isFailedDownload() {
    return severity == Severity.UNRESOLVED
        && (message.contains(Downloads.FAILED) || message.contains(Downloads.NOT_CACHED));
  }

  /** What stays the same when lines are added above its place. */
  public Finding withoutLines() {
    return new Finding(severity, owner, LINE_NUMBER.matcher(message).replaceAll("$1$2"));
  }

  @Override
  public String toString() {
    return severity + ": " + owner + ": " + message;
  }
}
