package dev.weir.engines.plan;

import dev.weir.values.manifest.ObjectId;

/** The kinds whose deletion can destroy what Git cannot bring back. */
public final class DataKinds {
  private DataKinds() {}

  public static boolean isVolume(ObjectId id) {
    return id.is("", "PersistentVolumeClaim") || id.is("", "PersistentVolume");
  }

  public static boolean isNamespace(ObjectId id) {
    return id.is("", "Namespace");
  }

  public static boolean isStatefulSet(ObjectId id) {
    return id.is("apps", "StatefulSet");
  }

  public static boolean mayHoldData(ObjectId id) {
    return isVolume(id) || isNamespace(id) || id.isCrd();
  }
}
