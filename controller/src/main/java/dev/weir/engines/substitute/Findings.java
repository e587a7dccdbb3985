package dev.weir.engines.substitute;

import dev.weir.values.fault.Hints;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Gathers the faults of a whole build, so that one commit can mend them all. */
final class Findings {
  /** A status has room for a few kilobytes, so later variables are listed by name alone. */
  private static final int MOST_PLACES = 25;

  private final Set<String> defined;
  private final Scrubber scrubber;
  private final Consumer<String> warnings;
  private final Set<String> malformed = new LinkedHashSet<>();
  private final Map<String, String> firstUseOfUnset = new LinkedHashMap<>();
  private Optional<String> conflict = Optional.empty();

  Findings(Set<String> defined, Scrubber scrubber, Consumer<String> warnings) {
    this.scrubber = scrubber;
    this.defined = defined;
    this.warnings = warnings;
  }

  void warn(String place, String message) {
    warnings.accept(place + ": " + message);
  }

  void conflict(String place, String message) {
    conflict = conflict.or(() -> Optional.of(place + ": " + message));
  }

  /** Whether the text holds a decrypted value, no part of which may then be quoted. */
  boolean isSecret(String text) {
    return !scrubber.scrub(text).equals(text);
  }

  void malformed(String place, Supplier<String> message) {
    if (malformed.size() < MOST_PLACES) {
      malformed.add(place + ": " + message.get());
    }
  }

  boolean isNew(String unsetVariable) {
    return !firstUseOfUnset.containsKey(unsetVariable);
  }

  void unset(String place, String variable) {
    firstUseOfUnset.putIfAbsent(variable, place);
  }

  void failIfAny() {
    List<String> lines = new ArrayList<>(malformed);
    List<String> unset = List.copyOf(firstUseOfUnset.keySet());
    int shown = Math.min(MOST_PLACES, unset.size());
    for (String name : unset.subList(0, shown)) {
      lines.add(
          "%s: variable not set (strict mode): \"%s\"%s"
              .formatted(firstUseOfUnset.get(name), name, Hints.didYouMean(name, defined)));
    }
    if (shown < unset.size()) {
      lines.add("also not set: " + String.join(", ", unset.subList(shown, unset.size())));
    }
    if (!lines.isEmpty()) {
      throw new WeirException(
          String.join("\n", lines)
              + "\n  "
              + (unset.isEmpty()
                  ? ""
                  : "set variables in spec.postBuild or give a default, ${name:=text}; ")
              + "to keep ${...} as it is, write $${...} or annotate the object with "
              + Substitution.SWITCH
              + ": disabled");
    }
    // Last, because unset variables make keys the same too.
    if (conflict.isPresent()) {
      throw new WeirException(conflict.get());
    }
  }
}
