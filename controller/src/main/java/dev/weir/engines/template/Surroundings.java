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

  /** The answer to {@code lookup}. */
  @FunctionalInterface
  interface Lookup {
    Optional<JsonNode> find(String apiVersion, String kind, String namespace, String name);
  }

  /** The same clock and random values, with a cluster to look into. */
  default Surroundings lookingUp(Lookup cluster) {
    Surroundings others = this;
    return new Surroundings() {
      @Override
      public Instant now() {
        return others.now();
      }

      @Override
      public RandomGenerator random(String file) {
        return others.random(file);
      }

      @Override
      public Optional<JsonNode> lookup(
          String apiVersion, String kind, String namespace, String name) {
        return cluster.find(apiVersion, kind, namespace, name);
      }
    };
  }

  /**
   * The {@link #repeatable} surroundings of a diff, in which neither time nor chance shows as a
   * change. Rerolled, every random value and every part of a date is another.
   */
  static Surroundings forComparing(boolean rerolled) {
    return rerolled
        ? repeatable(Instant.parse("2031-02-05T01:01:01Z"), 1)
        : repeatable(Instant.parse("2030-01-01T00:00:00Z"), 0);
  }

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
