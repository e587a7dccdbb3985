package dev.weir.features.hydrate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.template.Draw;
import dev.weir.engines.template.Surroundings;
import dev.weir.engines.template.value.PinnedRandom;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * Answers and records the random calls of one render. A call's id, such as {@code uuidv4#2}, only
 * relates the renders of one run, which all have the same package. It is never stored.
 */
final class RandomCalls implements Surroundings {
  /** Changing it changes every digest in every lock. */
  private static final long STAND_IN_SEED = 1;

  private static final int TRIES_TO_DIFFER = 64;

  /** A call and what it returned, which is secret. */
  record Result(Draw draw, List<String> texts) {}

  private final Random random;
  private final Instant time;
  private final Instant today;
  private final Map<String, Result> given;
  private final Map<String, Result> avoided;
  private final Map<String, Result> results = new LinkedHashMap<>();
  private final Map<String, Integer> counts = new HashMap<>();
  private boolean drawing;
  private boolean askedForTime;

  private RandomCalls(
      Random random,
      Instant time,
      Instant today,
      Map<String, Result> given,
      Map<String, Result> avoided) {
    this.random = random;
    this.time = time;
    this.today = today;
    this.given = given;
    this.avoided = avoided;
  }

  /** Fixed results that depend on a call's function and arguments, and not on its place. */
  static RandomCalls standIns(Instant time) {
    return new RandomCalls(
        new PinnedRandom(STAND_IN_SEED), time, Instant.EPOCH, Map.of(), Map.of());
  }

  /**
   * Results from the system's secure source.
   *
   * @param time a template's {@code now}
   * @param today when a new certificate starts
   * @param given results to repeat, where the arguments are the same
   * @param avoided results not to repeat even by chance, as {@code randInt 0 2} would
   */
  static RandomCalls secure(
      Instant time, Instant today, Map<String, Result> given, Map<String, Result> avoided) {
    return new RandomCalls(new SecureRandom(), time, today, given, avoided);
  }

  Map<String, Result> results() {
    return results;
  }

  boolean askedForTime() {
    return askedForTime;
  }

  @Override
  public Instant now() {
    askedForTime |= !drawing;
    return drawing ? today : time;
  }

  @Override
  public RandomGenerator random(String file) {
    return random;
  }

  @Override
  public Optional<JsonNode> lookup(String apiVersion, String kind, String namespace, String name) {
    return Optional.empty();
  }

  @Override
  public List<String> draw(Supplier<Draw> description, Supplier<List<String>> fresh) {
    Draw draw = description.get();
    String function = draw.call().getFirst();
    String id = function + "#" + counts.merge(function, 1, Integer::sum);
    Result result = given.get(id);
    if (result == null || !result.draw().equals(draw)) {
      int tries = 0;
      do {
        result = new Result(draw, drawn(fresh));
      } while (result.equals(avoided.get(id)) && ++tries < TRIES_TO_DIFFER);
    }
    results.put(id, result);
    return result.texts();
  }

  private List<String> drawn(Supplier<List<String>> fresh) {
    if (!(random instanceof SecureRandom)) {
      random.setSeed(STAND_IN_SEED);
    }
    drawing = true;
    // Copying makes a key now that would otherwise be made when a template reads it.
    List<String> texts = List.copyOf(fresh.get());
    drawing = false;
    return texts;
  }
}
