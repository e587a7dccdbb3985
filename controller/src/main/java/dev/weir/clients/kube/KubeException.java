package dev.weir.clients.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.engines.plan.ExclusiveValues;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The API server's refusal, or the failure to reach it. Its message may echo a Secret's value. The
 * run's scrubber then replaces it, so quote it, or a cause's message, only whole and unchanged.
 */
public final class KubeException extends WeirException {
  private final int code;
  private final transient JsonNode status;

  KubeException(int code, JsonNode status) {
    super(status.path("message").asText("the API server answered " + code));
    this.code = code;
    this.status = status;
  }

  KubeException(String server, IOException cause) {
    super("cannot reach the API server at " + server + ": " + messageOf(cause), cause);
    this.code = 0;
    this.status = MissingNode.getInstance();
  }

  /** Sums up the server's refusals of several requests. */
  public static KubeException forbidden(String message) {
    return new KubeException(403, KubeJson.object().put("message", message));
  }

  /** The refusal that a failure is, or was caused by. */
  public static Optional<KubeException> behind(Throwable failure) {
    return behind(failure, KubeException.class);
  }

  /** The HTTP status; 0 if there was no answer. */
  public int code() {
    return code;
  }

  /** Such as {@code Invalid} or {@code Forbidden}; may be empty. */
  public String reason() {
    return status.path("reason").asText("");
  }

  /** For {@code Invalid}: one entry a fault, each with a {@code field} and a {@code message}. */
  public List<JsonNode> causes() {
    return status.path("details").path("causes").valueStream().toList();
  }

  public boolean isNotFound() {
    return code == 404;
  }

  public boolean isForbidden() {
    return code() == 403;
  }

  public boolean isConflict() {
    return code == 409;
  }

  /**
   * Whether the same request may succeed once something else has happened, such as a namespace, a
   * right or a webhook's server coming. A manifest that breaks its schema is a 500.
   */
  public boolean isTransient() {
    // Another owner may be about to free a node port, an IP or an Ingress's host.
    return (code != 400 && code != 422 && !messageOf(this).contains("typed patch object"))
        || ExclusiveValues.isTaken(messageOf(this));
  }
}
