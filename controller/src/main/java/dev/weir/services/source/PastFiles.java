package dev.weir.services.source;

import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.tree.Tree;

/** Fetches a revision that a source had earlier, with the source's own credentials and checks. */
public interface PastFiles {
  /** It fails with the cause, as for a kind of source that keeps no past. */
  Tree filesOf(SourceId source, String revision, ReconcileContext run);
}
