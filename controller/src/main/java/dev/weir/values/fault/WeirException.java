package dev.weir.values.fault;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is written for the user: what, where, why and what to do. It is shown
 * with no stack trace, so it must stand alone, and it never quotes a Secret's value.
 */
public class WeirException extends RuntimeException {
  public WeirException(String message) {
    super(message);
  }

  public WeirException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  public WeirException(Location location, String message) {
    super(location + ": " + message);
  }

  /** The same failure with a further line, such as {@code included from a/kustomization.yaml:4}. */
  public WeirException withContext(String line) {
    return new WeirException(getMessage() + "\n  " + line, this);
  }

  /** The message of any failure; its class where a library left the message out. */
  public static String messageOf(Throwable failure) {
    String message = failure.getMessage();
    return message == null || message.isBlank() ? failure.getClass().getSimpleName() : message;
  }

  /** The failure itself or the nearest of its causes that is of a type. */
  public static <T extends Throwable> Optional<T> behind(Throwable failure, Class<T> type) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (type.isInstance(cause)) {
        return Optional.of(type.cast(cause));
      }
    }
    return Optional.empty();
  }
}
