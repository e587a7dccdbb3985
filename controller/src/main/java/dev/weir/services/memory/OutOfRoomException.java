package dev.weir.services.memory;

import dev.weir.values.fault.WeirException;
import java.util.Optional;

/** Work that was refused for the memory it needs. */
public final class OutOfRoomException extends WeirException {
  private static final String REMEDY =
      "raise the controller's memory limit (resources.limits.memory in the chart)";

  private final boolean lasting;
  private final boolean turnedAway;

  private OutOfRoomException(String message, boolean lasting, boolean turnedAway) {
    super(message);
    this.turnedAway = turnedAway;
    this.lasting = lasting;
  }

  /** Takes the largest file that the work has read, which may be empty. */
  static OutOfRoomException tooLarge(String subject, long most, String file, boolean lasting) {
    return new OutOfRoomException(
        "%s needs more than %d MiB of memory, which is all that it can get%s; split it, or %s"
            .formatted(
                subject,
                most >> 20,
                file.isEmpty() ? "" : " (its largest file is " + file + ")",
                REMEDY),
        lasting,
        false);
  }

  static OutOfRoomException crowdedOut(String subject, long needed) {
    return new OutOfRoomException(
        "%s needs %d MiB of memory, which other large runs hold; it is tried again, and if this repeats, %s"
            .formatted(subject, Math.ceilDiv(needed, 1 << 20), REMEDY),
        false,
        true);
  }

  /** The refusal that a failure goes back to, under whatever was wrapped around it. */
  public static Optional<OutOfRoomException> behind(Throwable failure) {
    return behind(failure, OutOfRoomException.class);
  }

  /** Whether the run gave up its wait for memory, and another is due. */
  public boolean wasTurnedAway() {
    return turnedAway;
  }

  /** Whether the same input will always be refused, whichever run asks and whatever else runs. */
  public boolean isLasting() {
    return lasting;
  }
}
