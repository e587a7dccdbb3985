package dev.weir.engines.gate;

import static dev.weir.engines.gate.TestPolicies.windows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In 2027 Berlin skips 02:00 to 03:00 on 28 March, and has that hour twice on 31 October. */
class WindowsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          office hours          | 0 9 * * MON-FRI | 8h  | 2027-01-08T17:00+01:00 | 2027-01-11T09:00+01:00 | 2027-01-11T17:00+01:00
          in summer             | 0 9 * * MON-FRI | 8h  | 2027-03-26T17:00+01:00 | 2027-03-29T09:00+02:00 | 2027-03-29T17:00+02:00
          a week from Sunday    | 0 9 * * sun-thu | 1h  | 2027-01-08T00:00+01:00 | 2027-01-10T09:00+01:00 | 2027-01-10T10:00+01:00
          Sunday as 7           | 0 9 ? * 7       | 1h  | 2027-01-08T00:00+01:00 | 2027-01-10T09:00+01:00 | 2027-01-10T10:00+01:00
          the 13th or a Friday  | 0 9 13 * FRI    | 1h  | 2027-01-09T00:00+01:00 | 2027-01-13T09:00+01:00 | 2027-01-13T10:00+01:00
          a Friday or the 13th  | 0 9 13 * FRI    | 1h  | 2027-01-14T00:00+01:00 | 2027-01-15T09:00+01:00 | 2027-01-15T10:00+01:00
          a leap day            | 0 0 29 2 *      | 1h  | 2028-03-01T00:00+01:00 | 2032-02-29T00:00+01:00 | 2032-02-29T01:00+01:00
          starts that overlap   | 0 9-11 * * *    | 90m | 2027-01-08T00:00+01:00 | 2027-01-08T09:00+01:00 | 2027-01-08T12:30+01:00
          start is skipped      | 30 2 * * *      | 2h  | 2027-03-28T00:00+01:00 | 2027-03-28T03:00+02:00 | 2027-03-28T04:30+02:00
          all of it is skipped  | 0 2 * * SUN     | 1h  | 2027-03-28T00:00+01:00 | 2027-03-28T03:00+02:00 | 2027-03-28T04:00+02:00
          end is skipped        | 0 1 * * *       | 90m | 2027-03-28T00:00+01:00 | 2027-03-28T01:00+01:00 | 2027-03-28T03:00+02:00
          the short night       | 0 22 * * SAT    | 8h  | 2027-03-27T12:00+01:00 | 2027-03-27T22:00+01:00 | 2027-03-28T06:00+02:00
          the long night        | 0 22 * * SAT    | 8h  | 2027-10-30T12:00+02:00 | 2027-10-30T22:00+02:00 | 2027-10-31T06:00+01:00
          the long weekend      | 0 0 * * SAT,SUN | 24h | 2027-10-29T12:00+02:00 | 2027-10-30T00:00+02:00 | 2027-11-01T00:00+01:00
          repeated hour, first  | 30 2 * * *      | 15m | 2027-10-31T00:00+02:00 | 2027-10-31T02:30+02:00 | 2027-10-31T02:45+02:00
          repeated hour, second | 30 2 * * *      | 15m | 2027-10-31T02:45+02:00 | 2027-10-31T02:30+01:00 | 2027-10-31T02:45+01:00
          """)
  void aScheduleFollowsTheClockOfItsZone(
      String name,
      String cron,
      String length,
      OffsetDateTime from,
      OffsetDateTime begins,
      OffsetDateTime ends) {
    String times = "schedule: '%s', duration: %s, timeZone: Europe/Berlin".formatted(cron, length);
    assertCovers(times, from.toInstant(), begins.toInstant(), ends.toInstant());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2027-12-20                | 2027-12-20           | 2027-12-20T00:00+01:00 | 2027-12-21T00:00+01:00
          2027-12-20T00:00:00Z      | 2027-12-31T00:00:00Z | 2027-12-20T00:00+01:00 | 2028-01-01T00:00+01:00
          2027-12-20T18:00          | 2027-12-21 06:30:00  | 2027-12-20T18:00+01:00 | 2027-12-21T06:30+01:00
          2027-12-20T18:00:00-05:00 | 2027-12-21T06:00:00Z | 2027-12-20T18:00-05:00 | 2027-12-21T06:00Z
          2027-10-31                | 2027-10-31           | 2027-10-31T00:00+02:00 | 2027-11-01T00:00+01:00
          """)
  void datesIncludeTheirLastDayAlsoAsKustomizeRewritesThem(
      String from, String until, OffsetDateTime begins, OffsetDateTime ends) {
    String times = "from: '%s', until: '%s', timeZone: Europe/Berlin".formatted(from, until);
    assertCovers(times, Instant.EPOCH, begins.toInstant(), ends.toInstant());
  }

  private static void assertCovers(String times, Instant from, Instant begins, Instant ends) {
    Policy allow = windows("type: Allow, " + times);
    Policy deny = windows("type: Deny, " + times);
    assertThat(Windows.nextOpen(List.of(allow), from)).contains(begins);
    assertThat(Windows.nextClose(allow, begins)).contains(ends);
    assertThat(Windows.nextClose(deny, from)).contains(begins);
    assertThat(Windows.nextOpen(List.of(deny), begins)).contains(ends);
    assertThat(List.of(begins.minusNanos(1), begins, ends.minusNanos(1), ends))
        .map(now -> Windows.waits(List.of(allow), now).isEmpty())
        .containsExactly(false, true, true, false);
  }

  @Test
  void aFreezeBeatsAnAllowedTimeAndAllPoliciesMustAgree() {
    Policy office =
        windows(
            "type: Allow, schedule: '0 9 * * 1-5', duration: 8h, reason: office hours",
            "type: Deny, from: '2027-12-20', until: '2027-12-31', reason: Christmas");
    Policy afternoons = windows("type: Allow, schedule: '0 14 * * *', duration: 6h");
    Instant now = Instant.parse("2027-12-21T15:00:00Z");

    assertThat(Windows.waits(List.of(office, afternoons), now))
        .containsExactly(
            new Wait(
                WaitReason.OUTSIDE_WINDOW,
                "shop/p",
                "changes are frozen: Christmas (2027-12-20 to 2027-12-31, UTC)",
                Optional.of(Instant.parse("2028-01-03T09:00:00Z"))))
        .isEqualTo(Windows.waits(List.of(office), now.plus(Duration.ofHours(8))));
    assertThat(Windows.nextOpen(List.of(office, afternoons), now))
        .contains(Instant.parse("2028-01-03T14:00:00Z"));
    assertThat(PolicySummary.of(afternoons, now).message())
        .isEqualTo("Open until 2027-12-21T20:00:00Z");
  }

  @Test
  void theSearchEndsWhereNothingEverOpens() {
    Instant now = Instant.parse("2027-01-01T00:00:00Z");
    Policy past = windows("type: Allow, from: '2020-01-01', until: '2020-01-02'");
    Policy always = windows("type: Deny, schedule: '* * * * *', duration: 1m");
    Policy mornings = windows("type: Allow, schedule: '0 6 * * *', duration: 1h");
    Policy evenings = windows("type: Allow, schedule: '0 18 * * *', duration: 1h");

    assertThat(Windows.waits(List.of(past, always), now))
        .map(Wait::until)
        .containsExactly(Optional.empty(), Optional.empty());
    assertThat(Windows.nextOpen(List.of(mornings, evenings), now)).isEmpty();
  }

  /** A cron field as it is written, and the values that it stands for. */
  private record Field(String text, Set<Integer> values) {
    static Field any(Random random, int least, int most) {
      int from = random.nextInt(least, most + 1);
      int to = random.nextInt(from, most + 1);
      int step = random.nextInt(2, 6);
      return switch (random.nextInt(7)) {
        case 0 -> of("" + from, from, from, 1);
        case 1 -> of(from + "-" + to, from, to, 1);
        case 2 -> of("*/" + step, least, most, step);
        case 3 -> of(from + "-" + to + "/" + step, from, to, step);
        case 4 -> new Field(to + "," + from, new TreeSet<>(List.of(from, to)));
        default -> of("*", least, most, 1);
      };
    }

    static Field of(String text, int from, int to, int step) {
      return new Field(
          text, Set.copyOf(IntStream.iterate(from, i -> i <= to, i -> i + step).boxed().toList()));
    }
  }

  /** The judge of the library and of the search: it tries every minute. */
  private record Model(boolean allows, List<Field> fields, int minutes, ZoneId zone) {
    boolean startsAt(LocalDateTime time) {
      int weekday = time.getDayOfWeek().getValue();
      boolean byDate = fields.get(2).values().contains(time.getDayOfMonth());
      boolean byWeekday =
          fields.get(4).values().contains(weekday) || fields.get(4).values().contains(weekday % 7);
      boolean isEither = !fields.get(2).text().equals("*") && !fields.get(4).text().equals("*");
      return fields.get(0).values().contains(time.getMinute())
          && fields.get(1).values().contains(time.getHour())
          && fields.get(3).values().contains(time.getMonthValue())
          && (isEither ? byDate || byWeekday : byDate && byWeekday);
    }

    boolean covers(Instant time) {
      LocalDateTime clock = LocalDateTime.ofInstant(time, zone);
      return IntStream.range(0, minutes).anyMatch(back -> startsAt(clock.minusMinutes(back)));
    }

    String cron() {
      return fields.stream().map(Field::text).collect(joining(" "));
    }

    @Override
    public String toString() {
      return "type: %s, schedule: '%s', duration: %dm, timeZone: %s"
          .formatted(allows ? "Allow" : "Deny", cron(), minutes, zone);
    }
  }

  private static List<Field> fields(Random random, boolean allMonths) {
    return List.of(
        Field.any(random, 0, 59),
        Field.any(random, 0, 23),
        Field.any(random, 1, 31),
        allMonths ? Field.of("*", 1, 12, 1) : Field.any(random, 1, 12),
        Field.any(random, 0, 7));
  }

  @Test
  void theLibraryFindsTheStartsThatCronWould() {
    Random random = new Random(Long.getLong("weir.seed", 1));
    for (int round = 0; round < Integer.getInteger("weir.rounds", 400); round++) {
      Model model = new Model(true, fields(random, false), 1, ZoneId.of("UTC"));
      LocalDateTime now =
          LocalDateTime.of(2027, 1, 1, 0, 0).plusMinutes(random.nextInt(2 * 365 * 24 * 60));
      Optional<LocalDateTime> next = firstStart(model, now.plusMinutes(1), 1);
      if (next.isPresent()) {
        Schedule schedule = Schedule.parse(model.cron());
        assertThat(schedule.firstAfter(now)).as("%s after %s", model.cron(), now).isEqualTo(next);
        assertThat(schedule.lastAtOrBefore(now))
            .as("%s before %s", model.cron(), now)
            .isEqualTo(firstStart(model, now, -1));
      }
    }
  }

  private static Optional<LocalDateTime> firstStart(
      Model model, LocalDateTime from, int direction) {
    int minute = model.fields().get(0).values().iterator().next();
    int hour = model.fields().get(1).values().iterator().next();
    return IntStream.range(0, 5 * 366)
        .mapToObj(days -> from.toLocalDate().plusDays((long) days * direction))
        .filter(day -> model.startsAt(day.atTime(hour, minute)))
        .flatMap(day ->
            IntStream.range(0, 1440)
                .mapToObj(i -> day.atStartOfDay().plusMinutes(direction > 0 ? i : 1439 - i)))
        .filter(time ->
            (direction > 0 ? !time.isBefore(from) : !time.isAfter(from)) && model.startsAt(time))
        .findFirst();
  }

  @Test
  void randomWindowsOpenAtTheFirstMinuteThatTheirRulesAllow() {
    Random random = new Random(Long.getLong("weir.seed", 1));
    List<String> zones = List.of("Europe/Berlin", "America/Santiago", "Australia/Lord_Howe");
    for (int round = 0; round < Integer.getInteger("weir.rounds", 150); round++) {
      ZoneId zone = ZoneId.of(zones.get(random.nextInt(zones.size())));
      List<Model> models = new ArrayList<>();
      for (int count = 1 + random.nextInt(3); count > 0; count--) {
        // Longer than any jump of the clocks, so that none is skipped altogether.
        models.add(
            new Model(random.nextBoolean(), fields(random, true), 61 + random.nextInt(120), zone));
      }
      Policy policy = windows(models.stream().map(Model::toString).toArray(String[]::new));
      Instant season =
          Instant.parse(random.nextBoolean() ? "2027-01-01T00:00:00Z" : "2027-07-01T00:00:00Z");
      Instant now =
          zone.getRules()
              .nextTransition(season)
              .getInstant()
              .minusSeconds(60L * random.nextInt(300));
      Instant horizon = now.plus(Duration.ofHours(12));
      List<Instant> minutes =
          Stream.iterate(now, horizon::isAfter, time -> time.plusSeconds(60)).toList();

      assertThat(Windows.nextOpen(List.of(policy), now).filter(horizon::isAfter))
          .as("%s from %s", models, now)
          .isEqualTo(minutes.stream().filter(time -> isOpen(models, time)).findFirst());
      assertThat(Windows.nextClose(policy, now).filter(horizon::isAfter))
          .as("%s from %s", models, now)
          .isEqualTo(minutes.stream().filter(time -> !isOpen(models, time)).findFirst());
    }
  }

  private static boolean isOpen(List<Model> models, Instant time) {
    return models.stream().noneMatch(model -> !model.allows() && model.covers(time))
        && (models.stream().noneMatch(Model::allows)
            || models.stream().anyMatch(model -> model.allows() && model.covers(time)));
  }
}
