package dev.weir.services.action;

/** A count with its noun. */
final class Plural {
  private Plural() {}

  static String objects(int count) {
    return count + (count == 1 ? " object" : " objects");
  }
}
