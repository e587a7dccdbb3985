package dev.weir.engines.template.value;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A string that is costly to make, such as a private key, and is made when it is first read. Many
 * charts make a key and then use the one that {@code lookup} finds.
 *
 * <p>Only a variable, a {@link GoMap} and the few functions that pass an argument on unread ever
 * hold one. The evaluator and the map give all other code the string.
 */
public final class Deferred {
  private final Supplier<String> maker;
  private @Nullable String text;

  /** The maker may fail only by reaching a limit: a bad argument must be refused before. */
  public Deferred(Supplier<String> maker) {
    this.maker = maker;
  }

  /** The string if the value is deferred, and else the value itself. */
  public static @Nullable Object read(@Nullable Object value) {
    return value instanceof Deferred deferred ? deferred.text() : value;
  }

  public String text() {
    if (text == null) {
      text = maker.get();
    }
    return text;
  }
}
