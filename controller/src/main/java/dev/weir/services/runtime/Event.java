package dev.weir.services.runtime;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.source.GitRepository;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Something that happened to an object. Its message is scrubbed already.
 *
 * @param metadata with Flux's prefixes, such as {@code kustomize.toolkit.fluxcd.io/revision}
 */
public record Event(
    ApiKind<?> kind,
    ObjectMeta object,
    String controller,
    Severity severity,
    String reason,
    String message,
    Map<String, String> metadata,
    Instant time) {
  /** The key of the metadata that all events have while a change is held, with the reason. */
  public static final String CHANGE_HELD = "changeHeld";

  private static final Pattern VALIDATING = Pattern.compile("Verif|Valid|Invalid");

  /** The stage of the work that it comes from, in the words of Flux's Event v1. */
  public String action() {
    if (VALIDATING.matcher(reason).find()) {
      return "Validating";
    }
    return kind.group().equals(GitRepository.KIND.group()) || reason.equals("ArtifactFailed")
        ? "Fetching"
        : "Reconciling";
  }

  /** How much an event matters, and so where it goes. */
  public enum Severity {
    /** A failure. Stored as a Warning, and forwarded. */
    ERROR,
    /** The same for an object that works, so it opens no incident and fails no commit. */
    WARNING,
    /** Stored as a Warning, and never forwarded, since an Alert would get it as an error. */
    HINT,
    /** Stored as Normal, and forwarded. */
    INFO,
    /** Stored as Normal, and never forwarded. */
    TRACE,
    /** Forwarded as information, but not worth a request to the API server. */
    UNSTORED;

    public boolean isWarningOrError() {
      return this == ERROR || this == WARNING || this == HINT;
    }
  }
}
