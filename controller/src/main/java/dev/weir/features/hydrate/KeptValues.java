package dev.weir.features.hydrate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.chart.ReleaseInfo;
import dev.weir.engines.template.Draw;
import dev.weir.engines.template.Surroundings;
import dev.weir.values.tree.Digests;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * Gives the charts of one package the random values and the time that they got in the last run, and
 * secure new ones for calls that are new.
 *
 * <p>A call is recognised by its site: the release, the calling lines, and how often those have
 * run. A new version of a chart may edit those lines. So a value whose site is gone passes to a new
 * site of the same purpose: the same function, arguments, file and items of ranges. Only a whole
 * render shows which sites are gone, so the package is then rendered again.
 */
final class KeptValues {
  /** A certificate is issued anew in the last of this many parts of its life. */
  private static final int PARTS_OF_LIFE = 10;

  private record Value(String purpose, List<String> result, Optional<Instant> renewal) {}

  private final SecureRandom random = new SecureRandom();
  private final Instant now;
  private final Instant firstRun;
  private final Map<String, Value> earlier = new LinkedHashMap<>();
  private final Map<String, Value> used = new LinkedHashMap<>();
  private final Map<String, Integer> calls = new HashMap<>();
  private boolean drawing;
  private boolean askedForTime;

  /** {@code kept} is the {@link #json} of the last run, or empty to begin anew. */
  KeptValues(JsonNode kept, Instant now) {
    this.now = now.truncatedTo(ChronoUnit.SECONDS);
    this.firstRun = timeAt(kept, "time").orElse(this.now);
    kept.path("values")
        .forEachEntry((site, value) ->
            earlier.put(
                site,
                new Value(
                    value.path("purpose").asText(),
                    value.path("result").valueStream().map(JsonNode::asText).toList(),
                    timeAt(value, "renewal"))));
    earlier.values().removeIf(value -> value.renewal().filter(now::isAfter).isPresent());
  }

  static Optional<Instant> timeAt(JsonNode map, String field) {
    return map.has(field) ? Optional.of(Instant.parse(map.path(field).asText())) : Optional.empty();
  }

  /** Calls {@code render}, more than once if values must pass to other sites. */
  <T> T supplyTo(Function<Function<ReleaseInfo, Surroundings>, T> render) {
    T result;
    do {
      used.clear();
      calls.clear();
      result = render.apply(Release::new);
    } while (passOnUnused());
    return result;
  }

  private boolean passOnUnused() {
    boolean passed = false;
    for (Map.Entry<String, Value> call : used.entrySet()) {
      if (earlier.containsKey(call.getKey())) {
        continue;
      }
      Optional<Map.Entry<String, Value>> unused =
          earlier.entrySet().stream()
              .filter(old -> !used.containsKey(old.getKey()))
              .filter(old -> old.getValue().purpose().equals(call.getValue().purpose()))
              .findFirst()
              .map(Map.Entry::copyOf);
      unused.ifPresent(old -> earlier.remove(old.getKey()));
      earlier.put(call.getKey(), unused.map(Map.Entry::getValue).orElse(call.getValue()));
      passed |= unused.isPresent();
    }
    return passed;
  }

  boolean gaveRandomValues() {
    return !used.isEmpty();
  }

  boolean gaveNothing() {
    return used.isEmpty() && !askedForTime;
  }

  /** When the first of the certificates is due. */
  Optional<Instant> renewal() {
    return used.values().stream()
        .flatMap(value -> value.renewal().stream())
        .min(Instant::compareTo);
  }

  /** What the last render was given. It is secret. */
  ObjectNode json() {
    ObjectNode json = KubeJson.object().put("time", firstRun.toString());
    ObjectNode values = json.putObject("values");
    used.forEach((site, value) -> {
      ObjectNode entry = values.putObject(site).put("purpose", value.purpose());
      value.result().forEach(entry.putArray("result")::add);
      value.renewal().ifPresent(time -> entry.put("renewal", time.toString()));
    });
    return json;
  }

  private static String digestOf(List<List<String>> parts) {
    ArrayNode all = KubeJson.array();
    parts.forEach(part -> part.forEach(all.addArray()::add));
    return Digests.sha256(all.toString());
  }

  private final class Release implements Surroundings {
    private final ReleaseInfo release;

    Release(ReleaseInfo release) {
      this.release = release;
    }

    /** A new certificate starts today, while a template's {@code now} stands still. */
    @Override
    public Instant now() {
      askedForTime = true;
      return drawing ? now : firstRun;
    }

    @Override
    public RandomGenerator random(String file) {
      return random;
    }

    @Override
    public Optional<JsonNode> lookup(
        String apiVersion, String kind, String namespace, String name) {
      return Optional.empty();
    }

    @Override
    public List<String> draw(Supplier<Draw> description, Supplier<List<String>> fresh) {
      Draw draw = description.get();
      String purpose = digestOf(List.of(draw.call(), List.of(draw.file()), draw.items()));
      String place =
          digestOf(List.of(List.of(purpose, release.namespace(), release.name()), draw.site()));
      String site = place + "#" + calls.merge(place, 1, Integer::sum);
      Value value = earlier.get(site);
      if (value == null) {
        drawing = true;
        value = new Value(purpose, fresh.get(), draw.lifetime().flatMap(this::renewalOf));
        drawing = false;
      }
      used.put(site, value);
      return value.result();
    }

    private Optional<Instant> renewalOf(Duration life) {
      return Optional.of(now.plus(life).minus(life.dividedBy(PARTS_OF_LIFE)))
          .filter(_ -> life.isPositive());
    }
  }
}
