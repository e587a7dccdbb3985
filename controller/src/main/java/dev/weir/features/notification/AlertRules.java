package dev.weir.features.notification;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.weir.api.notification.Alert;
import dev.weir.api.notification.AlertSpec;
import dev.weir.api.notification.EventSource;
import dev.weir.values.manifest.Key;
import dev.weir.values.pattern.Re2;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Which events one Alert sends, and with what metadata. */
final class AlertRules {
  private final Alert alert;
  private final BiConsumer<String, String> warn;
  private final Map<String, Optional<Pattern>> patterns = new ConcurrentHashMap<>();

  /** {@code warn} takes the reason and the message of a fault that does not stop the event. */
  AlertRules(Alert alert, BiConsumer<String, String> warn) {
    this.alert = alert;
    this.warn = warn;
  }

  Alert alert() {
    return alert;
  }

  /** The cheap part of the match, which needs neither the object's labels nor a pattern. */
  boolean concerns(Notice notice) {
    return !alert.spec().suspend()
        && (notice.isError() || !alert.spec().eventSeverity().equals("error"))
        && !sourcesOf(notice).isEmpty();
  }

  /** The rest of the match. The labels are asked for only if they matter. */
  boolean passes(Notice notice, Supplier<Optional<Map<String, String>>> labels) {
    AlertSpec spec = alert.spec();
    return (spec.inclusionList().isEmpty()
            || anyFound("inclusionList", spec.inclusionList(), notice.message()))
        && !anyFound("exclusionList", spec.exclusionList(), notice.message())
        && hasLabels(sourcesOf(notice), labels);
  }

  private List<EventSource> sourcesOf(Notice notice) {
    Key own = Key.of(alert.metadata());
    Key object = notice.subject().key();
    return alert.spec().eventSources().stream()
        .filter(source -> source.kind().equals(notice.subject().kind()))
        .filter(source ->
            own.resolve(
                    source.namespace(), source.name().equals("*") ? object.name() : source.name())
                .equals(object))
        .toList();
  }

  private static boolean hasLabels(
      List<EventSource> sources, Supplier<Optional<Map<String, String>>> labels) {
    return sources.stream().anyMatch(source -> source.matchLabels().isEmpty())
        || labels
            .get()
            .filter(found ->
                sources.stream()
                    .anyMatch(
                        source -> found.entrySet().containsAll(source.matchLabels().entrySet())))
            .isPresent();
  }

  private boolean anyFound(String field, List<String> expressions, String message) {
    return expressions.stream()
        .flatMap(text -> patterns.computeIfAbsent(text, _ -> compile(field, text)).stream())
        .anyMatch(pattern -> pattern.matcher(message).find());
  }

  private Optional<Pattern> compile(String field, String text) {
    try {
      return Optional.of(Re2.compile(text));
    } catch (PatternSyntaxException e) {
      warn.accept(
          "InvalidConfig", "spec.%s: skipped '%s': %s".formatted(field, text, e.getDescription()));
      return Optional.empty();
    }
  }

  Message message(Notice notice) {
    String summary = Objects.toString(alert.spec().summary(), "");
    Map<String, String> reported = new TreeMap<>(notice.reported());
    reported.remove("token");
    Map<String, String> merged = new TreeMap<>();
    Set<String> clashes = new TreeSet<>();
    for (Map<String, String> layer :
        List.of(
            notice.annotated(),
            alert.spec().eventMetadata(),
            summary.isEmpty() ? Map.<String, String>of() : Map.of("summary", summary),
            reported)) {
      layer.forEach((key, value) -> {
        if (merged.put(key, value) != null) {
          clashes.add(key);
        }
      });
    }
    if (!clashes.isEmpty()) {
      warn.accept(
          "MetadataAppendFailed",
          "the metadata keys %s of %s are set twice; the controller wins over spec.summary, spec.eventMetadata and annotations, in that order"
              .formatted(clashes, notice.subject()));
    }
    return new Message(notice, alert, merged);
  }
}
