package dev.weir.services.runtime;

import dev.weir.values.manifest.ObjectId;

/** One thing that a {@link DryRun} learnt about an object. Its message is scrubbed. */
public record PlannedChange(ObjectId subject, Type type, String message) {
  /** Printed in lower case. */
  public enum Type {
    /** An object would be written. */
    CHANGE,
    PRUNE,
    /** A Helm action would run. */
    RELEASE,
    /** A chart comes out differently from its stored release. */
    RENDER,
    UNSUPPORTED,
    /** The run would fail. */
    FAIL,
    /** The dry run itself could not go on. */
    UNCHECKED,
    /** Worth knowing, but no difference. */
    NOTE
  }
}
