package dev.weir.engines.template.functions;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What a function may ask of the render that calls it. */
public interface Context {
  String include(String name, @Nullable Object dot);

  String tpl(String text, @Nullable Object dot);

  Instant now();

  /** For use within {@link #draw} alone. */
  RandomGenerator random();

  /** The result of a call that is random: that of {@code fresh}, or of an earlier render. */
  List<String> draw(
      Supplier<List<String>> call, Optional<Duration> lifetime, Supplier<List<String>> fresh);

  Optional<JsonNode> lookup(String apiVersion, String kind, String namespace, String name);

  Budget budget();
}
