package dev.weir.api.policy;

import dev.weir.api.schema.Default;
import dev.weir.api.schema.Doc;
import dev.weir.api.schema.OneOf;
import dev.weir.api.schema.Required;
import dev.weir.api.schema.Size;
import org.jspecify.annotations.Nullable;

/** A time in which changes may go, or may not: by a schedule and a duration, or by two dates. */
public record Window(
    @Doc(
            "How long the window lasts from each start, such as 8h, by the wall clock of its time zone.")
        @Nullable String duration,
    @Doc("When the window begins, such as 2027-12-20 or 2027-12-20T18:00.") @Nullable String from,
    @Doc("Why the window is there. A change that waits shows it.") @Size(max = 500) String reason,
    @Doc("A cron expression of five fields for each start of the window.")
        @Nullable String schedule,
    @Doc("The time zone of the schedule or the dates, such as Europe/Berlin.") @Default("UTC")
        String timeZone,
    @Doc("Changes go only inside an Allow window, if there is one, and never inside a Deny window.")
        @Required
        @OneOf({Window.ALLOW, Window.DENY})
        String type,
    @Doc("When the window ends. A date without a time includes that day.") @Nullable String until) {
  public static final String ALLOW = "Allow";
  public static final String DENY = "Deny";
}
