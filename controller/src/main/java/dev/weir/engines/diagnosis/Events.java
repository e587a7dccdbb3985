package dev.weir.engines.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.health.Observed;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Events of one object, read only if a rule asks for them. */
final class Events {
  /**
   * @param container empty unless it is about one container of a pod
   */
  record Event(String reason, String message, String container, Instant last) {}

  private final Evidence evidence;
  private final JsonNode object;
  private @Nullable List<Event> newestFirst;

  Events(Evidence evidence, JsonNode object) {
    this.evidence = evidence;
    this.object = object;
  }

  Optional<Event> latest(String... reasons) {
    return all(reasons).findFirst();
  }

  /** The newest first. */
  Stream<Event> all(String... reasons) {
    if (newestFirst == null) {
      newestFirst =
          evidence.eventsOf(object).stream()
              .map(Observed::new)
              .map(Events::read)
              .sorted(Comparator.comparing(Event::last).reversed().thenComparing(Event::message))
              .toList();
    }
    return newestFirst.stream().filter(event -> List.of(reasons).contains(event.reason()));
  }

  private static Event read(Observed event) {
    return new Event(
        event.text("/reason"),
        event.text("/message").replace("(combined from similar events): ", ""),
        event.text("/involvedObject/fieldPath").replaceAll("^.*\\{|}$", ""),
        Stream.of("/lastTimestamp", "/eventTime", "/series/lastObservedTime")
            .map(event::time)
            .max(Comparator.naturalOrder())
            .orElseThrow());
  }
}
