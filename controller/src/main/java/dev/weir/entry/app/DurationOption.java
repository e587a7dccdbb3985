package dev.weir.entry.app;

import dev.weir.api.meta.GoDuration;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a flag such as {@code 1m30s}. */
public final class DurationOption implements ITypeConverter<Duration> {
  /** For a flag that zero turns off. */
  public static final class OrZero implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      try {
        Duration duration = GoDuration.parse(text);
        if (duration.isNegative()) {
          throw new TypeConversionException("the duration must not be negative");
        }
        return duration;
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(WeirException.messageOf(e));
      }
    }
  }

  @Override
  public Duration convert(String text) {
    Duration duration = new OrZero().convert(text);
    if (duration.isZero()) {
      throw new TypeConversionException("the duration must be above zero");
    }
    return duration;
  }
}
