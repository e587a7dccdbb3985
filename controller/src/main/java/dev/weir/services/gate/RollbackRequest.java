package dev.weir.services.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code weir rollback} asks of an owner, as JSON in an annotation. The controller answers
 * with a Hold that shows the plan, and carries the plan out once the request names its token.
 *
 * @param at when it was made
 * @param to a revision, or the start of its hash; empty for the last healthy one
 * @param confirmed the token of the plan that the user has agreed to; empty until then
 */
public record RollbackRequest(String id, String at, String by, String to, String confirmed) {
  public static final String ANNOTATION = "weir.dev/rollback";

  /** The reason of the Hold that answers it. */
  public static final String REASON = "RollbackRequested";

  /** A request that a killed command has left behind must not act days later. */
  private static final Duration LIFE = Duration.ofMinutes(15);

  /** The request that an annotation holds, unless it is out of date or is none. */
  public static Optional<RollbackRequest> of(@Nullable String annotation, Instant now) {
    try {
      return Optional.ofNullable(annotation)
          .map(text -> ApiJson.decode(KubeJson.read(text.getBytes(UTF_8)), RollbackRequest.class))
          .filter(request ->
              Duration.between(Instant.parse(request.at), now).abs().compareTo(LIFE) < 0);
    } catch (WeirException | IllegalArgumentException | DateTimeParseException _) {
      return Optional.empty();
    }
  }

  public Instant end() {
    return Instant.parse(at).plus(LIFE);
  }

  public String text() {
    return ApiJson.encode(this).toString();
  }
}
