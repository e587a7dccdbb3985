package dev.weir.engines.gate;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;

/** The times that one window covers. Each start is inside it, and each end is outside. */
sealed interface Period {
  /**
   * Whether a moment is inside.
   *
   * @param until a later moment before which that does not change; {@link Instant#MAX} for never
   */
  record State(boolean inside, Instant until) {}

  State at(Instant time);

  record Once(Instant from, Instant until) implements Period {
    @Override
    public State at(Instant time) {
      if (time.isBefore(from)) {
        return new State(false, from);
      }
      return time.isBefore(until) ? new State(true, until) : new State(false, Instant.MAX);
    }
  }

  /**
   * Follows the wall clock of its zone. So 22:00 with 8h ends at 06:00 also in the night when the
   * clocks change, and days of 24h leave no hour between them. A window that the clocks skip
   * altogether opens when they have jumped, or a weekly one at 02:00 on Sunday would lose a week.
   */
  record Recurring(Schedule schedule, Duration length, ZoneId zone) implements Period {
    @Override
    public State at(Instant time) {
      Optional<Instant> end = endOfSkipped(time).filter(time::isBefore);
      if (end.isPresent()) {
        return new State(true, end.get());
      }
      LocalDateTime clock = LocalDateTime.ofInstant(time, zone);
      Optional<LocalDateTime> closes =
          schedule.lastAtOrBefore(clock).map(start -> start.plus(length)).filter(clock::isBefore);
      Instant until =
          closes
              .or(() -> schedule.firstAfter(clock))
              .map(next -> time.plus(Duration.between(clock, next)))
              .orElse(Instant.MAX);
      ZoneOffsetTransition change = zone.getRules().nextTransition(time);
      return new State(
          closes.isPresent(),
          change != null && change.getInstant().isBefore(until) ? change.getInstant() : until);
    }

    private Optional<Instant> endOfSkipped(Instant time) {
      ZoneOffsetTransition jump = zone.getRules().previousTransition(time.plusNanos(1));
      if (jump == null || jump.getDuration().compareTo(length) < 0) {
        return Optional.empty();
      }
      return schedule
          .firstAfter(jump.getDateTimeBefore().minusNanos(1))
          .filter(start -> !start.plus(length).isAfter(jump.getDateTimeAfter()))
          .map(_ -> jump.getInstant().plus(length));
    }
  }
}
