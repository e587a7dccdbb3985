package dev.weir.engines.gate;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/**
 * When policies let changes go. A policy is open outside all its Deny windows and, if it has Allow
 * windows, inside one of those. One that cannot be read has no windows: its {@link Policy#problem}
 * is what holds a change.
 */
public final class Windows {
  /** How often one search may consult a window. Each time costs some 50 µs. */
  private static final int BUDGET = 20_000;

  private static final int MOST_NAMED = 3;

  private final IdentityHashMap<TimeWindow, Period.State> known = new IdentityHashMap<>();
  private int spent;

  private Windows() {}

  /** One for each policy that is closed now. Its {@code until} is when that policy opens. */
  public static List<Wait> waits(List<Policy> policies, Instant now) {
    List<Wait> waits = new ArrayList<>();
    for (Policy policy : policies) {
      Windows search = new Windows();
      if (search.closedUntil(policy, now).isAfter(now)) {
        String cause = search.cause(policy, now);
        waits.add(
            new Wait(
                WaitReason.OUTSIDE_WINDOW,
                policy.key().toString(),
                cause,
                search.firstOpen(List.of(policy), now)));
      }
    }
    return waits;
  }

  /** The first moment from the given one on when all are open; empty if the search finds none. */
  public static Optional<Instant> nextOpen(List<Policy> policies, Instant from) {
    return new Windows().firstOpen(policies, from);
  }

  /** The first moment from the given one on when it is closed; empty if the search finds none. */
  public static Optional<Instant> nextClose(Policy policy, Instant from) {
    Windows search = new Windows();
    Instant time = from;
    while (!time.equals(Instant.MAX) && search.spent < BUDGET) {
      if (search.closedUntil(policy, time).isAfter(time)) {
        return Optional.of(time);
      }
      time = search.openUntil(policy, time);
    }
    return Optional.empty();
  }

  /** Each of a policy's windows in words, such as {@code Deny: Christmas (2027-12-20 to ...)}. */
  public static List<String> describe(Policy policy) {
    return policy.windows().stream()
        .map(window -> (window.allows() ? "Allow: " : "Deny: ") + window.description())
        .toList();
  }

  private Optional<Instant> firstOpen(List<Policy> policies, Instant from) {
    Instant time = from;
    while (!time.equals(Instant.MAX) && spent < BUDGET) {
      Instant next = time;
      for (Policy policy : policies) {
        next = later(next, closedUntil(policy, time));
      }
      if (next.equals(time)) {
        return Optional.of(time);
      }
      time = next;
    }
    return Optional.empty();
  }

  /** A moment before which the policy stays closed; the given one if it is open. */
  private Instant closedUntil(Policy policy, Instant time) {
    List<Period.State> allowed = states(policy, true, time);
    Instant until =
        allowed.isEmpty() || allowed.stream().anyMatch(Period.State::inside)
            ? time
            : firstChange(allowed);
    return later(until, lastEnd(states(policy, false, time), time));
  }

  /** For a policy that is open, a later moment before which it stays so. */
  private Instant openUntil(Policy policy, Instant time) {
    List<Period.State> allowed = states(policy, true, time);
    Instant ends = allowed.isEmpty() ? Instant.MAX : lastEnd(allowed, time);
    Instant denied = firstChange(states(policy, false, time));
    return denied.isBefore(ends) ? denied : ends;
  }

  private String cause(Policy policy, Instant now) {
    List<TimeWindow> denying =
        policy.windows().stream().filter(w -> !w.allows() && state(w, now).inside()).toList();
    return denying.isEmpty()
        ? "it is outside the allowed times: "
            + named(policy.windows().stream().filter(TimeWindow::allows).toList())
        : "changes are frozen: " + named(denying);
  }

  private static String named(List<TimeWindow> windows) {
    return windows.stream().limit(MOST_NAMED).map(TimeWindow::description).collect(joining(", "))
        + (windows.size() > MOST_NAMED ? " and " + (windows.size() - MOST_NAMED) + " more" : "");
  }

  private List<Period.State> states(Policy policy, boolean allows, Instant time) {
    return policy.windows().stream()
        .filter(window -> window.allows() == allows)
        .map(window -> state(window, time))
        .toList();
  }

  /** A search only goes forward, so an answer holds until the moment that it names. */
  private Period.State state(TimeWindow window, Instant time) {
    Period.State state = known.get(window);
    if (state == null || !time.isBefore(state.until())) {
      spent++;
      state = window.period().at(time);
      known.put(window, state);
    }
    return state;
  }

  private static Instant firstChange(List<Period.State> states) {
    return states.stream()
        .map(Period.State::until)
        .min(Comparator.naturalOrder())
        .orElse(Instant.MAX);
  }

  private static Instant lastEnd(List<Period.State> states, Instant otherwise) {
    return states.stream()
        .filter(Period.State::inside)
        .map(Period.State::until)
        .reduce(otherwise, Windows::later);
  }

  private static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }
}
