package dev.weir.engines.gate;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.weir.values.fault.WeirException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;

/**
 * A cron expression of five fields, as the times that a wall clock shows. The library is asked only
 * about UTC, so what daylight saving time does to a window is decided in {@link Period} alone.
 */
final class Schedule {
  private static final CronParser PARSER =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
  private static final String EXAMPLE =
      "write minute, hour, day of month, month and day of week, such as \"0 9 * * MON-FRI\"";
  private static final int LONGEST = 500;

  /** The start of a leap year, so that each day which exists follows within the year. */
  private static final LocalDateTime LEAP_YEAR = LocalDateTime.of(2028, 1, 1, 0, 0);

  private final ExecutionTime times;

  private Schedule(ExecutionTime times) {
    this.times = times;
  }

  /** Throws an {@link IllegalArgumentException} that says what to write instead. */
  static Schedule parse(String text) {
    if (text.length() > LONGEST) {
      throw new IllegalArgumentException("is longer than " + LONGEST + " characters; " + EXAMPLE);
    }
    String[] fields = text.strip().toUpperCase(Locale.ROOT).split("\\s+", -1);
    if (fields[0].contains("TZ=")) {
      throw invalid(text, "has a time zone; move that to timeZone");
    } else if (fields.length != 5) {
      throw invalid(text, "does not have five fields; " + EXAMPLE);
    }
    // As in a CronJob, "?" is "*". The library takes SUN for 7, with which no range can begin.
    fields[2] = fields[2].replace('?', '*');
    fields[4] = fields[4].replace('?', '*').replace("SUN-SUN", "0").replaceAll("SUN(?=[-/])", "0");
    Schedule schedule;
    boolean fires;
    try {
      schedule = new Schedule(ExecutionTime.forCron(PARSER.parse(String.join(" ", fields))));
      fires = schedule.firstAfter(LEAP_YEAR).isPresent();
    } catch (RuntimeException e) {
      throw invalid(text, "is not a cron expression" + explain(e));
    }
    if (!fires) {
      throw invalid(text, "never fires; name a day that its months have");
    }
    return schedule;
  }

  private static String explain(RuntimeException refusal) {
    String cause =
        WeirException.messageOf(refusal).replace("Failed to parse cron expression. ", "");
    if (cause.startsWith("Invalid range")) {
      return ": a range runs backwards; write it as two, such as 22-23,0-2 or FRI-SUN,MON";
    }
    return (cause.contains("not in range") ? " (" + cause + "); " : "; ") + EXAMPLE;
  }

  private static IllegalArgumentException invalid(String text, String cause) {
    return new IllegalArgumentException("\"" + text + "\" " + cause);
  }

  Optional<LocalDateTime> firstAfter(LocalDateTime time) {
    return times.nextExecution(minuteOf(time)).map(ZonedDateTime::toLocalDateTime);
  }

  Optional<LocalDateTime> lastAtOrBefore(LocalDateTime time) {
    return times.lastExecution(minuteOf(time).plusSeconds(30)).map(ZonedDateTime::toLocalDateTime);
  }

  private static ZonedDateTime minuteOf(LocalDateTime time) {
    return time.truncatedTo(ChronoUnit.MINUTES).atZone(ZoneOffset.UTC);
  }
}
