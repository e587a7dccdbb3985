package dev.weir.engines.validate;

import java.util.List;
import java.util.stream.Stream;

/**
 * One thing that is wrong with an object. Its texts quote nothing of the object, whose values may
 * be secret.
 *
 * @param path the field names and list indexes that lead to the field
 * @param text what follows the field's name, such as "must be a number"
 * @param hint a suggestion to append, which may tell what the field's name or value resembles
 */
public record Problem(Kind kind, List<String> path, String text, String hint) {
  /** When the API server refuses it. */
  public enum Kind {
    /** Always. */
    INVALID,
    /** Unless the live object or a webhook has the rest. */
    INCOMPLETE,
    /** Under server-side apply. Other writes drop the field. */
    UNKNOWN_FIELD,
    /** An unknown field that is a near miss of a field which is not set. */
    MISSPELT_FIELD,
    /** Under server-side apply, and not otherwise. */
    NOT_APPLICABLE,
    /** Never, but the result is hardly what its author meant. */
    SUSPECT,
    /** Unless the object is deleted and created again. */
    IMMUTABLE
  }

  public Problem {
    path = List.copyOf(path);
  }

  Problem(Kind kind, List<String> path, String text) {
    this(kind, path, text, "");
  }

  /** A misspelt or mistyped field would break rules between fields too, and be told of twice. */
  boolean leavesTheRestIntact() {
    return switch (kind) {
      case UNKNOWN_FIELD, NOT_APPLICABLE, SUSPECT -> true;
      case INVALID, INCOMPLETE, MISSPELT_FIELD, IMMUTABLE -> false;
    };
  }

  /** The same problem, with a path that starts further out. */
  Problem below(List<String> start) {
    return new Problem(kind, Stream.concat(start.stream(), path.stream()).toList(), text, hint);
  }

  /** Whether the field's value, or its lack of one, is what the server refuses. */
  public boolean isOfValue() {
    return kind == Kind.INVALID || kind == Kind.INCOMPLETE;
  }
}
