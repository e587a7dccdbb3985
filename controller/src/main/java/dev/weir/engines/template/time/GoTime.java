package dev.weir.engines.template.time;

import dev.weir.engines.template.value.GoStruct;
import dev.weir.engines.template.value.GoType;
import dev.weir.engines.template.value.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneRulesProvider;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A {@code time.Time}.
 *
 * @param zoneName what the layout MST prints; empty for a bare offset
 */
public record GoTime(ZonedDateTime time, String zoneName) implements GoStruct {
  /** For parameters. Values have this type with its methods. */
  public static final GoType TYPE = GoType.of("time.Time", Kind.STRUCT);

  public static final GoTime ZERO = of(Instant.parse("0001-01-01T00:00:00Z"));

  /** The tz database gives other zones a number, where Java makes up letters. */
  private static final Set<String> ABBREVIATIONS =
      Set.of(
          ("ACDT ACST ADT AEDT AEST AKDT AKST AST AWST BST CAT CDT CEST CET CST ChST EAT EDT EEST"
                  + " EET EST GMT HDT HKT HST IDT IST JST KST MDT MSK MST NDT NST NZDT NZST PDT PKT"
                  + " PST SAST SST UTC WAT WEST WET WIB WIT WITA")
              .split(" ", -1));

  /** Zones of the tz database that Java leaves out. */
  private static final Map<String, ZoneId> FIXED_ZONES =
      Map.of(
          "EST",
          ZoneOffset.ofHours(-5),
          "MST",
          ZoneOffset.ofHours(-7),
          "HST",
          ZoneOffset.ofHours(-10));

  private static final DateTimeFormatter ZONE_NAME = DateTimeFormatter.ofPattern("zzz", Locale.US);

  public static GoTime of(Instant instant) {
    return new GoTime(instant.atZone(ZoneOffset.UTC), "UTC");
  }

  /** The same moment in a zone of the tz database; in UTC if there is none of that name. */
  public GoTime in(String zone) {
    if (FIXED_ZONES.containsKey(zone)) {
      return new GoTime(time.withZoneSameInstant(FIXED_ZONES.get(zone)), zone);
    }
    if (zone.equals("UTC") || !ZoneRulesProvider.getAvailableZoneIds().contains(zone)) {
      return of(time.toInstant());
    }
    ZonedDateTime moved = time.withZoneSameInstant(ZoneId.of(zone));
    String name = ZONE_NAME.format(moved);
    int offset = moved.getOffset().getTotalSeconds();
    String number = Layout.offset(offset, offset % 3600 == 0 ? "-07" : "-0700");
    return new GoTime(moved, ABBREVIATIONS.contains(name) ? name : number);
  }

  public GoTime plusNanos(long nanos) {
    return new GoTime(time.plusNanos(nanos), zoneName);
  }

  /** Nanoseconds from {@code earlier} to this, held within what a Go duration can be. */
  public long since(GoTime earlier) {
    Duration between = Duration.between(earlier.time.toInstant(), time.toInstant());
    try {
      return between.toNanos();
    } catch (ArithmeticException _) {
      return between.isNegative() ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
  }

  public String format(String layout) {
    return Layout.format(layout, this);
  }

  @Override
  public GoType type() {
    return TimeMethods.TYPE;
  }

  @Override
  public List<Field> fields() {
    return List.of();
  }

  @Override
  public String marshalled() {
    return format("2006-01-02T15:04:05.999999999Z07:00");
  }
}
