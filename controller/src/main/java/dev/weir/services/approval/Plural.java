package dev.weir.services.approval;

/** A count with its noun. */
public final class Plural {
  private Plural() {}

  public static String objects(int count) {
    return count + (count == 1 ? " object" : " objects");
  }
}
