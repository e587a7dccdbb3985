package dev.weir.services.ownership;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.meta.Resource;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.desired.ConfigReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Remembers the outlook of each version of an owner, with all that went into it. When one commit
 * makes a thousand owners prune, each asks about all the others, so a repeat must cost next to
 * nothing.
 */
final class OutlookCache {
  private record Remembered(
      List<Object> inputs, Map<ObjectRef, Optional<JsonNode>> configs, Outlook outlook) {}

  private final Cache<Resource, Remembered> byOwner =
      Caffeine.newBuilder().weakKeys().softValues().build();

  /**
   * Gives the last outlook if the inputs and the configs that it read are the same.
   *
   * @param configs gives the data of a ConfigMap or Secret
   */
  Outlook get(
      Resource owner,
      List<Object> inputs,
      Function<ObjectRef, Optional<JsonNode>> configs,
      Function<ConfigReader, Outlook> look) {
    Remembered last = byOwner.getIfPresent(owner);
    if (last != null
        && last.inputs().equals(inputs)
        && last.configs().entrySet().stream()
            .allMatch(config -> configs.apply(config.getKey()).equals(config.getValue()))) {
      return last.outlook();
    }
    Map<ObjectRef, Optional<JsonNode>> read = new HashMap<>();
    Outlook outlook = look.apply(ConfigReader.of(ref -> read.computeIfAbsent(ref, configs)));
    // A wait can end with no change of the inputs, as when a download does.
    if (!(outlook instanceof Outlook.Waiting)) {
      byOwner.put(owner, new Remembered(inputs, read, outlook));
    }
    return outlook;
  }
}
