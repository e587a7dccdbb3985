package dev.weir.services.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.Condition;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.Headline;
import dev.weir.values.fault.Scrubber;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The status that a run is drafting. It starts as the stored one, so what is not set stays. */
public final class Status {
  public static final String READY = "Ready";
  public static final String RECONCILING = "Reconciling";
  public static final String STALLED = "Stalled";
  public static final String PRUNE_HELD = "PruneHeld";
  public static final String SUSPECT = "Suspect";
  public static final String PAUSED = "Paused";
  public static final String CHANGE_HELD = "ChangeHeld";
  public static final String NOT_HEALED = "NotHealed";

  private static final int LONGEST_MESSAGE = 32768;
  private static final List<String> FIRST = List.of(STALLED, RECONCILING, READY);
  private static final Comparator<Condition> ORDER =
      Comparator.<Condition>comparingInt(condition ->
              FIRST.contains(condition.type()) ? FIRST.indexOf(condition.type()) : FIRST.size())
          .thenComparing(Comparator.comparingLong(Condition::observedGeneration).reversed())
          .thenComparing(Condition::type);

  private final ObjectNode fields;
  private final Map<String, Condition> conditions;
  private final Set<String> touched = new HashSet<>();
  private final long generation;
  private final Scrubber scrubber;

  Status(JsonNode stored, long generation, Scrubber scrubber) {
    this.fields = stored instanceof ObjectNode object ? object.deepCopy() : KubeJson.object();
    this.conditions = conditionsOf(stored);
    this.generation = generation;
    this.scrubber = scrubber;
  }

  /** The draft as it is now, which later changes leave alone. */
  Status copy() {
    Status copy = new Status(fields, generation, scrubber);
    copy.conditions.clear();
    copy.conditions.putAll(conditions);
    copy.touched.addAll(touched);
    return copy;
  }

  /** Sets a field to a value or a record; null or an empty list removes it. */
  public void set(String field, @Nullable Object value) {
    if (value == null || (value instanceof Collection<?> items && items.isEmpty())) {
      fields.remove(field);
    } else {
      fields.set(field, ApiJson.encode(value));
    }
  }

  /** A field of the draft so far; a missing node if it has none. */
  public JsonNode get(String field) {
    return fields.path(field);
  }

  /** The draft so far, without its conditions. It must not be changed. */
  JsonNode fields() {
    return fields;
  }

  /** The draft so far, as the kind's status record. */
  public <S> S as(Class<S> type) {
    return ApiJson.decode(draft(KubeJson.object(), Instant.now()), type);
  }

  public Optional<Condition> condition(String type) {
    return Optional.ofNullable(conditions.get(type));
  }

  public boolean isTrue(String type) {
    return condition(type).filter(condition -> condition.status().equals("True")).isPresent();
  }

  public void markTrue(String type, String reason, String message) {
    mark(type, "True", reason, message);
  }

  public void markFalse(String type, String reason, String message) {
    mark(type, "False", reason, message);
  }

  public void markUnknown(String type, String reason, String message) {
    mark(type, "Unknown", reason, message);
  }

  public void remove(String... types) {
    for (String type : types) {
      conditions.remove(type);
      touched.add(type);
    }
  }

  /** Ready=True, and nothing in progress or stalled. */
  public void ready(String reason, String message) {
    remove(RECONCILING, STALLED);
    markTrue(READY, reason, message);
  }

  /** Reconciling=True and Ready=Unknown. Users see it once the run publishes it. */
  public void progressing(String message) {
    markTrue(RECONCILING, "Progressing", message);
    markUnknown(READY, "Progressing", message);
  }

  /**
   * Puts before Ready's word of progress what holds that up; an empty text takes it away again.
   * Returns whether that has changed anything, which it does only after {@link #progressing}.
   */
  public boolean explainProgress(String cause) {
    Condition ready = conditions.get(READY);
    Condition reconciling = conditions.get(RECONCILING);
    if (ready == null || reconciling == null || !ready.reason().equals("Progressing")) {
      return false;
    }
    String progress = reconciling.message();
    markUnknown(READY, "Progressing", cause.isEmpty() ? progress : cause + "; " + progress);
    return !ready.equals(conditions.get(READY));
  }

  private void mark(String type, String status, String reason, String message) {
    if (type.equals(RECONCILING) || type.equals(STALLED)) {
      remove(RECONCILING, STALLED);
    }
    // A success names only a revision, which a Secret's value of "main" must not garble.
    String text = type.equals(READY) && status.equals("True") ? message : scrubber.scrub(message);
    if (status.equals("False") || type.equals(STALLED)) {
      text = Headline.withCause(text);
    }
    conditions.put(
        type, new Condition(type, status, reason, cut(text, LONGEST_MESSAGE), generation, ""));
    touched.add(type);
  }

  /** The status to store over the latest one, whose other writers' conditions are kept. */
  ObjectNode draft(JsonNode latest, Instant now) {
    Map<String, Condition> stored = conditionsOf(latest);
    Map<String, Condition> merged = new HashMap<>(conditions);
    merged.replaceAll((type, condition) ->
        touched.contains(type) ? dated(condition, stored.get(type), now) : condition);
    stored.forEach((type, condition) -> {
      if (!touched.contains(type)) {
        merged.put(type, condition);
      }
    });
    ObjectNode draft = fields.deepCopy();
    draft.remove("conditions");
    merged.values().stream()
        .sorted(ORDER)
        .forEach(condition ->
            draft
                .withArrayProperty("conditions")
                .add(((ObjectNode) ApiJson.encode(condition)).put("message", condition.message())));
    // Read back, so that its numbers compare equal to those of a stored status.
    return KubeJson.read(KubeJson.write(draft));
  }

  private static Condition dated(Condition condition, @Nullable Condition before, Instant now) {
    String since =
        before != null
                && before.status().equals(condition.status())
                && before.reason().equals(condition.reason())
                && before.message().equals(condition.message())
            ? before.lastTransitionTime()
            : now.truncatedTo(ChronoUnit.SECONDS).toString();
    return new Condition(
        condition.type(),
        condition.status(),
        condition.reason(),
        condition.message(),
        condition.observedGeneration(),
        since);
  }

  private static Map<String, Condition> conditionsOf(JsonNode status) {
    Map<String, Condition> byType = new HashMap<>();
    status
        .path("conditions")
        .forEach(
            json -> byType.put(json.path("type").asText(), ApiJson.decode(json, Condition.class)));
    return byType;
  }

  static String cut(String text, int longest) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length <= longest) {
      return text;
    }
    int end = longest - 3;
    while ((bytes[end] & 0xc0) == 0x80) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8) + "...";
  }
}
