package dev.weir.engines.diff;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Scrubber;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Says in a form that can be stored which parts of an object stem from a Secret, so that it can be
 * masked when the Secret has long changed. A JSON pointer stands for the value at that place. With
 * {@code /~key} after it, which leads to no value, it stands for the entry's key.
 */
public final class SecretPointers {
  private static final String KEY = "/~key";

  private SecretPointers() {}

  /** Where an object differs from its twin, which was made from {@link Decoys}. */
  public static List<String> between(JsonNode real, JsonNode decoy, Scrubber scrubber) {
    List<String> pointers = new ArrayList<>();
    compare(JsonPointer.empty(), real, decoy, scrubber, pointers);
    return pointers;
  }

  private static void compare(
      JsonPointer at, JsonNode real, JsonNode decoy, Scrubber scrubber, List<String> pointers) {
    if (real.equals(decoy)) {
      return;
    }
    if (real instanceof ObjectNode map && decoy.isObject()) {
      boolean renamed = decoy.propertyStream().anyMatch(entry -> !map.has(entry.getKey()));
      map.forEachEntry((key, value) -> {
        if (!decoy.has(key) && (renamed || scrubber.overlapsSecret(key))) {
          pointers.addAll(ofEntry(at.appendProperty(key)));
        } else {
          compare(at.appendProperty(key), value, decoy.path(key), scrubber, pointers);
        }
      });
    } else if (real.isArray() && decoy.isArray()) {
      IntStream.range(0, real.size())
          .forEach(i -> compare(at.appendIndex(i), real.get(i), decoy.path(i), scrubber, pointers));
    } else {
      pointers.add(at.toString());
    }
  }

  private static List<String> ofEntry(JsonPointer entry) {
    return List.of(entry.toString(), entry + KEY);
  }

  /** The keys and the scalars whose text is secret. */
  public static List<String> where(JsonNode object, Predicate<String> isSecret) {
    List<String> pointers = new ArrayList<>();
    search(JsonPointer.empty(), object, isSecret, isSecret, pointers);
    return pointers;
  }

  /**
   * What holds a value that the scrubber knows. An object stays recognisable if its name is such a
   * value, as when a Secret's user name is that of its application.
   */
  public static List<String> known(JsonNode object, Scrubber scrubber) {
    return where(object, scrubber::mayBeIn).stream()
        .filter(pointer -> !pointer.matches("/(apiVersion|kind|metadata(/name(space)?)?)(/~key)?"))
        .toList();
  }

  /** All scalars. */
  public static List<String> ofValues(JsonNode object) {
    List<String> pointers = new ArrayList<>();
    search(JsonPointer.empty(), object, _ -> false, _ -> true, pointers);
    return pointers;
  }

  private static void search(
      JsonPointer at,
      JsonNode node,
      Predicate<String> isSecretKey,
      Predicate<String> isSecret,
      List<String> pointers) {
    if (node instanceof ObjectNode map) {
      map.forEachEntry((key, value) -> {
        if (isSecretKey.test(key)) {
          pointers.addAll(ofEntry(at.appendProperty(key)));
        } else {
          search(at.appendProperty(key), value, isSecretKey, isSecret, pointers);
        }
      });
    } else if (node.isArray()) {
      IntStream.range(0, node.size())
          .forEach(i -> search(at.appendIndex(i), node.get(i), isSecretKey, isSecret, pointers));
    } else if (isSecret.test(node.asText())) {
      pointers.add(at.toString());
    }
  }

  /** A copy that has a {@link Masked} at each of the places. */
  public static JsonNode mask(JsonNode object, Collection<String> pointers) {
    return pointers.isEmpty() ? object : mask(JsonPointer.empty(), object, Set.copyOf(pointers));
  }

  private static JsonNode mask(JsonPointer at, JsonNode node, Set<String> pointers) {
    if (pointers.contains(at.toString())) {
      return Masked.of(node);
    }
    if (node instanceof ObjectNode map) {
      ObjectNode copy = map.objectNode();
      map.forEachEntry((key, value) -> {
        JsonPointer below = at.appendProperty(key);
        if (pointers.contains(below + KEY)) {
          // The key is part of what is compared, so that another key shows as a change.
          copy.set(
              Masking.unused(Scrubber.MASK, copy), Masked.of(map.objectNode().set(key, value)));
        } else {
          copy.set(key, mask(below, value, pointers));
        }
      });
      return copy;
    }
    if (node instanceof ArrayNode list) {
      return list.arrayNode()
          .addAll(
              IntStream.range(0, list.size())
                  .mapToObj(i -> mask(at.appendIndex(i), list.get(i), pointers))
                  .toList());
    }
    return node;
  }
}
