package dev.weir.engines.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** All that a render can learn from outside its templates and data. */
public interface Surroundings {
  Instant now();

  /**
   * The source of every random value of one file, keys and certificates included. It must be a
   * {@code SecureRandom} if the result is installed.
   */
  RandomGenerator random(String file);

  /**
   * The result of a random function, as texts. Surroundings that remember an earlier render may
   * give its result instead of a fresh one. A fresh list may do its work only when it is read.
   */
  default List<String> draw(Supplier<Draw> description, Supplier<List<String>> fresh) {
    return fresh.get();
  }

  /** Helm's {@code lookup}: an object, or the list if the name is empty; nothing if not found. */
  Optional<JsonNode> lookup(String apiVersion, String kind, String namespace, String name);

  /** No cluster, as in {@code helm template}. */
  static Surroundings offline(InstantSource clock, RandomGenerator random) {
    return new Offline(clock, _ -> random);
  }

  /**
   * No cluster, a clock that stands still and predictable random values, so that two renders can be
   * compared. Each file draws from its own sequence: a change to one leaves the others alone.
   */
  static Surroundings repeatable(Instant now, long seed) {
    return new Offline(InstantSource.fixed(now), file -> new Random(seed * 31 + file.hashCode()));
  }
}
