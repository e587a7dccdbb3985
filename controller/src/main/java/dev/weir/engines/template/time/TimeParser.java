package dev.weir.engines.template.time;

import dev.weir.engines.template.format.Quoting;
import dev.weir.engines.template.value.GoError;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a time by a {@link Layout}. */
public final class TimeParser {
  private static final String ZONE_NAME =
      "UTC|ChST|MeST|GMT(?:[+-]\\d+)?|[+-]\\d+|(?:WITA|[A-Z]{3,4}T|[A-Z]{3})(?![A-Z])";

  /** The shapes are this class's own few, and hold no text of a layout. */
  private static final Map<String, Pattern> SHAPES = new ConcurrentHashMap<>();

  private final String layout;
  private final String text;
  private int at;
  private int year;
  private int month;
  private int day = -1;
  private int dayOfYear = -1;
  private int hour;
  private int minute;
  private int second;
  private int nanos;
  private String halfOfDay = "";
  private @Nullable Integer offset;
  private String zoneName = "";

  private TimeParser(String layout, String text) {
    this.layout = layout;
    this.text = text;
  }

  public static GoTime parse(String layout, String text) {
    TimeParser parser = new TimeParser(layout, text);
    try {
      parser.read();
      return parser.result();
    } catch (DateTimeException _) {
      throw parser.mismatch();
    }
  }

  private void read() {
    List<MatchResult> elements = Layout.ELEMENT.matcher(layout).results().toList();
    int done = 0;
    for (int i = 0; i < elements.size(); i++) {
      String element = elements.get(i).group();
      literal(layout.substring(done, elements.get(i).start()));
      element(element);
      done = elements.get(i).end();
      // Seconds may bring a fraction that the layout does not ask for.
      boolean fractionNext =
          i + 1 < elements.size() && Layout.isFraction(elements.get(i + 1).group());
      if ((element.equals("5") || element.equals("05")) && !fractionNext) {
        element(".9");
      }
    }
    literal(layout.substring(done));
    take("\\z");
  }

  /** A run of spaces matches any other. */
  private void literal(String expected) {
    String[] words = expected.split(" ", -1);
    for (int i = 0; i < words.length; i++) {
      if (i == 1 || (i > 1 && !words[i - 1].isEmpty())) {
        take(" ++|\\z");
      }
      if (!text.startsWith(words[i], at)) {
        throw mismatch();
      }
      at += words[i].length();
    }
  }

  private void element(String element) {
    String digits = element.startsWith("0") ? "\\d\\d" : "\\d\\d?";
    switch (element) {
      case "2006" -> year = number("\\d{4}", 0, 9999);
      case "06" -> year = 1969 + (number(digits, 0, 99) + 31) % 100;
      case "January", "Jan" -> month = 1 + name(Layout.MONTHS, element);
      case "Monday", "Mon" -> name(Layout.DAYS, element);
      case "1", "01" -> month = number(digits, 1, 12);
      case "2", "02" -> day = number(digits, 0, 31);
      case "_2" -> day = number(" ?" + digits, 0, 31);
      case "002" -> dayOfYear = number("\\d{3}", 1, 366);
      case "__2" -> dayOfYear = number(" {0,2}\\d{1,3}", 1, 366);
      case "15" -> hour = number(digits, 0, 23);
      case "3", "03" -> hour = number(digits, 0, 12);
      case "4", "04" -> minute = number(digits, 0, 59);
      case "5", "05" -> second = number(digits, 0, 59);
      case "PM" -> halfOfDay = take("[AP]M");
      case "pm" -> halfOfDay = take("[ap]m").toUpperCase(Locale.ROOT);
      case "MST" -> zoneName = take(ZONE_NAME);
      case String _ when Layout.isFraction(element) -> fraction(element);
      default -> offset(element);
    }
  }

  private void fraction(String element) {
    int start = at;
    if (element.endsWith("9")) {
      take("(?:[.,]\\d+)?");
    } else {
      take("[.,]");
      for (int digit = 1; digit < element.length(); digit++) {
        take("\\d");
      }
    }
    String found = text.substring(start, at);
    if (!found.isEmpty()) {
      nanos = Integer.parseInt((found + "00000000").substring(1, 10));
    }
  }

  private void offset(String element) {
    String shape = "[+-]" + element.substring(1).replaceAll("\\d", "\\\\d");
    String found = take(element.startsWith("Z") ? "Z|" + shape : shape);
    offset = found.equals("Z") ? 0 : ZoneOffset.of(found).getTotalSeconds();
  }

  private int name(List<String> names, String element) {
    for (int i = 0; i < names.size(); i++) {
      int length = element.length() == 3 ? 3 : names.get(i).length();
      if (text.regionMatches(true, at, names.get(i), 0, length)) {
        at += length;
        return i;
      }
    }
    throw mismatch();
  }

  private int number(String shape, int least, int most) {
    int number = Integer.parseInt(take(shape).strip());
    if (number < least || number > most) {
      throw mismatch();
    }
    return number;
  }

  private String take(String shape) {
    Matcher found =
        SHAPES.computeIfAbsent(shape, Pattern::compile).matcher(text).region(at, text.length());
    if (!found.lookingAt()) {
      throw mismatch();
    }
    at = found.end();
    return found.group();
  }

  private GoTime result() {
    LocalDate date =
        dayOfYear > 0
            ? LocalDate.ofYearDay(year, dayOfYear)
            : LocalDate.of(year, Math.max(1, month), day < 0 ? 1 : day);
    if ((month > 0 && month != date.getMonthValue()) || (day > 0 && day != date.getDayOfMonth())) {
      throw mismatch();
    }
    if (halfOfDay.equals("PM") && hour < 12) {
      hour += 12;
    } else if (halfOfDay.equals("AM") && hour == 12) {
      hour = 0;
    }
    int seconds = offset == null || zoneName.equals("UTC") ? 0 : offset;
    return new GoTime(
        date.atTime(hour, minute, second, nanos).atZone(ZoneOffset.ofTotalSeconds(seconds)),
        zoneName.isEmpty() && seconds == 0 ? "UTC" : zoneName);
  }

  private GoError mismatch() {
    return new GoError("cannot parse time " + Quoting.quote(text) + " as " + Quoting.quote(layout));
  }
}
