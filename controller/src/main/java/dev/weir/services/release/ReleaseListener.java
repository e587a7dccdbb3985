package dev.weir.services.release;

/** Follows an action, to put it on record and to say when it is no longer wanted. */
public interface ReleaseListener {
  /** A new revision is stored as pending, and none of its objects is written yet. */
  void began(Release release);

  /** A stored revision has been rewritten. */
  void changed(Release release);

  /** Whether something newer is due, so that a wait for readiness may as well end. */
  boolean isOutdated();

  /** Whether the release is to be removed, which alone ends the wait for a hook. */
  boolean isAbandoned();
}
