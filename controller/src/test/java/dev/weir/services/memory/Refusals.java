package dev.weir.services.memory;

/** The budget's refusals, for the tests of those who get them. */
public final class Refusals {
  private Refusals() {}

  public static OutOfRoomException turnedAway() {
    return OutOfRoomException.crowdedOut("the work", 1);
  }

  public static OutOfRoomException tooLarge(boolean lasting) {
    return OutOfRoomException.tooLarge("the work", 1, "", lasting);
  }
}
