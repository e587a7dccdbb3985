package dev.weir.services.action;

/** In the order in which they are offered. */
public enum UserAction {
  APPROVE_CHANGE,
  APPROVE_PRUNE,
  RESUME,
  RECONCILE,
  PAUSE,
  SUSPEND,
  UNSUSPEND,
  ROLLBACK
}
