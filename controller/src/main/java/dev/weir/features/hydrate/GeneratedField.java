package dev.weir.features.hydrate;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * A field of the output that depends on a random call.
 *
 * @param object its object's index in each {@link PackageRender}
 * @param digest of its value with stand-ins
 * @param earlier the same field of the same object in the last run, if the lock lists it
 */
record GeneratedField(int object, String pointer, String digest, Optional<Earlier> earlier) {
  /** {@code text} is unreadable if the file is encrypted. */
  record Earlier(Lock.FieldEntry entry, JsonNode value, FieldText text) {}

  JsonNode valueIn(PackageRender render) {
    return render.body(object).at(pointer);
  }

  FieldText textIn(PackageRender render, PackageRender standIns) {
    return FieldText.of(
        valueIn(render).asText(),
        render.calls().results(),
        valueIn(standIns).asText(),
        standIns.calls().results());
  }

  /** The results that the field had in the last run, by the ids of this run's calls. */
  Map<String, String> earlierResults(PackageRender render, PackageRender standIns) {
    return earlier.map(old -> textIn(render, standIns).valuesFrom(old.text())).orElse(Map.of());
  }

  /** Whether the chart still makes it in the same way, and no certificate in it is due. */
  boolean isUpToDate(Instant now) {
    return earlier
        .map(Earlier::entry)
        .filter(old -> old.digest().equals(digest) && old.renewal().filter(now::isAfter).isEmpty())
        .isPresent();
  }

  static boolean isAnnotation(String pointer) {
    return pointer.contains("/metadata/annotations/");
  }

  /** A checksum only has to change, so it need not agree with the fields that it sums up. */
  boolean isChecksum(PackageRender render) {
    return isAnnotation(pointer) && valueIn(render).asText().matches("[0-9a-f]{40,}");
  }
}
