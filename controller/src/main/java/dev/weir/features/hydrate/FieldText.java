package dev.weir.features.hydrate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.weir.features.hydrate.RandomCalls.Result;
import dev.weir.values.manifest.SecretValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The text of a field that shows random values as they were drawn, such as the password in {@code
 * postgres://app:PASSWORD@host}. Those can be read back, so they outlive a change of the host.
 *
 * @param text decoded, if the field is in base64
 * @param callIds for each span, the call of this run that filled it; none for an earlier output
 */
record FieldText(String text, Layout layout, List<String> callIds) {
  static final FieldText UNREADABLE = new FieldText("", Layout.NONE, List.of());

  /** The functions whose arguments are no secret, and so may be named in the lock. */
  private static final Pattern READABLE =
      Pattern.compile("rand(Alpha|AlphaNum|Numeric|Ascii|Bytes)|uuidv4|genPrivateKey");

  /** A shorter value could be mistaken for another. */
  private static final int SHORTEST = 6;

  /** Where the result of a call, such as {@code randAlphaNum 24}, stands in a text. */
  record Span(String call, int start, int end) {}

  /** What the lock knows of the text. The length tells whether an edit has moved the spans. */
  record Layout(boolean base64, int length, List<Span> spans) {
    static final Layout NONE = new Layout(false, 0, List.of());

    FieldText read(String field) {
      String text = base64 ? SecretValue.decode(field, ISO_8859_1) : field;
      return text.length() == length ? new FieldText(text, this, List.of()) : UNREADABLE;
    }
  }

  /** Compares a field of two renders. It is unreadable unless whole results are all that differ. */
  static FieldText of(
      String field, Map<String, Result> results, String other, Map<String, Result> otherResults) {
    return scan(false, field, results, other, otherResults)
        .or(() ->
            scan(
                true,
                SecretValue.decode(field, ISO_8859_1),
                results,
                SecretValue.decode(other, ISO_8859_1),
                otherResults))
        .orElse(UNREADABLE);
  }

  private static Optional<FieldText> scan(
      boolean base64,
      String text,
      Map<String, Result> results,
      String other,
      Map<String, Result> otherResults) {
    List<String> candidates =
        results.keySet().stream()
            .filter(id -> otherResults.containsKey(id) && isReadable(results, id))
            .toList();
    List<Span> spans = new ArrayList<>();
    List<String> ids = new ArrayList<>();
    int at = 0;
    int otherAt = 0;
    while (at < text.length()) {
      int i = at;
      int j = otherAt;
      Optional<String> found =
          candidates.stream()
              .filter(id -> text.startsWith(valueOf(results, id), i))
              .filter(id -> other.startsWith(valueOf(otherResults, id), j))
              .findFirst();
      if (found.isPresent()) {
        String id = found.get();
        at += valueOf(results, id).length();
        otherAt += valueOf(otherResults, id).length();
        spans.add(new Span(String.join(" ", requireNonNull(results.get(id)).draw().call()), i, at));
        ids.add(id);
      } else if (!text.regionMatches(at++, other, otherAt++, 1)) {
        return Optional.empty();
      }
    }
    return otherAt == other.length() && !spans.isEmpty()
        ? Optional.of(new FieldText(text, new Layout(base64, text.length(), spans), ids))
        : Optional.empty();
  }

  private static boolean isReadable(Map<String, Result> results, String id) {
    return READABLE.matcher(requireNonNull(results.get(id)).draw().call().getFirst()).matches()
        && valueOf(results, id).length() >= SHORTEST;
  }

  private static String valueOf(Map<String, Result> results, String id) {
    return requireNonNull(results.get(id)).texts().getFirst();
  }

  /**
   * The values that an earlier text of this field holds for our calls, by their ids. A value is
   * recognised by all the text that leads up to it; failing that by the word before it, or by being
   * the only one of its kind. None if a value would be dropped while another is drawn.
   */
  Map<String, String> valuesFrom(FieldText earlier) {
    Map<Integer, Integer> pairs = new HashMap<>();
    for (Clue clue : Clue.values()) {
      Map<String, List<Integer>> theirs = earlier.spansBy(clue);
      spansBy(clue)
          .forEach((key, ours) -> {
            List<Integer> old = theirs.getOrDefault(key, List.of());
            boolean certain = old.size() == ours.size() && (clue == Clue.LEAD || old.size() == 1);
            for (int i = 0; certain && i < old.size(); i++) {
              if (!pairs.containsValue(old.get(i))) {
                pairs.putIfAbsent(ours.get(i), old.get(i));
              }
            }
          });
    }
    Map<String, String> values = new HashMap<>();
    if (pairs.size() == Math.min(layout.spans().size(), earlier.layout.spans().size())) {
      pairs.forEach((ours, old) -> {
        Span span = earlier.layout.spans().get(old);
        values.put(callIds.get(ours), earlier.text.substring(span.start(), span.end()));
      });
    }
    return values;
  }

  private enum Clue {
    LEAD,
    WORD,
    CALL
  }

  private Map<String, List<Integer>> spansBy(Clue clue) {
    Map<String, List<Integer>> groups = new HashMap<>();
    int from = 0;
    for (int i = 0; i < layout.spans().size(); i++) {
      Span span = layout.spans().get(i);
      String lead = text.substring(from, span.start()).strip();
      String key =
          switch (clue) {
            case LEAD -> lead;
            case WORD -> List.of(("- " + lead).split("\\s+", -1)).getLast();
            case CALL -> "";
          };
      groups.computeIfAbsent(span.call() + "\n" + key, _ -> new ArrayList<>()).add(i);
      from = span.end();
    }
    return groups;
  }
}
