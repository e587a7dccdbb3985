package dev.weir.engines.gate;

import dev.weir.api.meta.GoDuration;
import dev.weir.api.policy.Window;
import dev.weir.values.fault.Hints;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/**
 * A policy's window, read and checked.
 *
 * @param description its times as they were written, and its reason
 */
record TimeWindow(boolean allows, Period period, String description) {
  /** What kustomize appends to a date that is not in quotes. */
  private static final String BARE_DATE = "T00:00:00Z";

  /** Throws a {@link PolicyProblem} that names a field below the given path. */
  static TimeWindow of(Window window, String path) {
    if (!window.type().equals(Window.ALLOW) && !window.type().equals(Window.DENY)) {
      throw new PolicyProblem(path + ".type", "write Allow or Deny");
    }
    boolean recurs = window.schedule() != null || window.duration() != null;
    if (recurs == (window.from() != null || window.until() != null)) {
      throw new PolicyProblem(
          path,
          "write either schedule and duration, or from and until" + (recurs ? ", not both" : ""));
    }
    ZoneId zone = zone(window.timeZone(), path + ".timeZone");
    Period period = recurs ? recurring(window, zone, path) : once(window, zone, path);
    String times =
        recurs
            ? "\"" + window.schedule() + "\" for " + window.duration()
            : window.from() + " to " + window.until();
    String reason = window.reason().strip().replaceAll("\\s+", " ");
    times = times.replace(BARE_DATE, "").replaceAll("\\s+", " ") + ", " + zone.getId();
    return new TimeWindow(
        window.type().equals(Window.ALLOW),
        period,
        reason.isEmpty() ? times : reason + " (" + times + ")");
  }

  private static Period recurring(Window window, ZoneId zone, String path) {
    String cron = require(window.schedule(), path + ".schedule", "\"0 9 * * MON-FRI\"");
    Duration length =
        duration(require(window.duration(), path + ".duration", "8h"), path + ".duration");
    if (length.compareTo(Duration.ofSeconds(1)) < 0) {
      throw new PolicyProblem(path + ".duration", "is under a second; write one such as 8h");
    }
    try {
      return new Period.Recurring(Schedule.parse(cron), length, zone);
    } catch (IllegalArgumentException e) {
      throw new PolicyProblem(path + ".schedule", String.valueOf(e.getMessage()));
    }
  }

  private static Period once(Window window, ZoneId zone, String path) {
    Instant from = moment(window.from(), zone, 0, path + ".from");
    Instant until = moment(window.until(), zone, 1, path + ".until");
    if (!until.isAfter(from)) {
      throw new PolicyProblem(
          path + ".until",
          "%s is not after from, which is %s; write a later time"
              .formatted(window.until(), window.from()));
    }
    return new Period.Once(from, until);
  }

  /** A date alone stands for the start of the day that is so many days later. */
  private static Instant moment(@Nullable String written, ZoneId zone, int days, String field) {
    String example = "\"2027-12-20\" or \"2027-12-20T18:00\"";
    String text = require(written, field, example).strip().replace(' ', 'T');
    if (text.endsWith(BARE_DATE)) {
      text = text.substring(0, text.length() - BARE_DATE.length());
    }
    try {
      if (text.startsWith("+") || text.startsWith("-")) {
        throw new DateTimeException("a year has four digits");
      } else if (!text.contains("T")) {
        return LocalDate.parse(text).plusDays(days).atStartOfDay(zone).toInstant();
      }
      return DateTimeFormatter.ISO_DATE_TIME.parseBest(
                  text, OffsetDateTime::from, LocalDateTime::from)
              instanceof OffsetDateTime exact
          ? exact.toInstant()
          : LocalDateTime.parse(text).atZone(zone).toInstant();
    } catch (DateTimeException e) {
      throw new PolicyProblem(field, "\"" + written + "\" is not a date; write it like " + example);
    }
  }

  private static ZoneId zone(String name, String field) {
    // ZoneId also takes offsets such as UTC+2, which POSIX reads with the opposite sign.
    if (!name.equals("UTC") && !ZoneId.getAvailableZoneIds().contains(name)) {
      throw new PolicyProblem(
          field,
          "\"%s\" is not a time zone%s; write a name such as Europe/Berlin or UTC"
              .formatted(name, Hints.didYouMean(name, ZoneId.getAvailableZoneIds())));
    }
    return ZoneId.of(name);
  }

  static Duration duration(String text, String field) {
    try {
      return GoDuration.parse(text);
    } catch (IllegalArgumentException e) {
      throw new PolicyProblem(field, String.valueOf(e.getMessage()));
    }
  }

  private static String require(@Nullable String value, String field, String example) {
    if (value == null) {
      throw new PolicyProblem(field, "is missing; write one such as " + example);
    }
    return value;
  }
}
