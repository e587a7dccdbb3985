package dev.weir.engines.diagnosis;

/** Whether something that every start goes through counts as a cause. */
public enum Patience {
  /** A probe within its allowed failures, or a volume that is being made, is no cause yet. */
  WHILE_STARTING,
  /** The time is up, or somebody asks: whatever the object waits for is the cause. */
  NONE
}
