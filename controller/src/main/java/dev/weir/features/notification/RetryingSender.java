package dev.weir.features.notification;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Pause;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** Makes the requests of one delivery, with retries, until its deadline. */
record RetryingSender(Http http, Destination destination, Deadline deadline, Duration firstPause) {
  private static final int MOST_RETRIES = 4;

  /** A connector of Teams says this, with the status 200, in place of a 429. */
  private static final String TEAMS_THROTTLES = "Microsoft Teams endpoint returned HTTP error 429";

  /** A failure that may pass. */
  private static final class RetryableException extends WeirException {
    final Optional<Duration> retryAfter;

    RetryableException(String message, Optional<Duration> retryAfter) {
      super(message);
      this.retryAfter = retryAfter;
    }
  }

  /** The server understood the request, and refuses its content. */
  static final class InvalidRequestException extends WeirException {
    InvalidRequestException(String message) {
      super(message);
    }
  }

  static Request post(String url, JsonNode body) {
    return Request.post(url, "application/json", KubeJson.write(body));
  }

  /** Gives the body of the answer, which has a status of 2xx. */
  byte[] send(Request request) {
    destination.headers().forEach(request::header);
    request.via(destination.route()).withoutRetries();
    for (int retries = 0; ; retries++) {
      try {
        return attempt(request);
      } catch (RetryableException failure) {
        Duration pause = failure.retryAfter.orElse(firstPause.multipliedBy(1L << retries));
        if (retries == MOST_RETRIES || pause.compareTo(deadline.remaining()) >= 0) {
          throw failure;
        }
        Pause.take(pause);
      }
    }
  }

  private byte[] attempt(Request request) {
    try (Response response = connect(request)) {
      int status = response.status();
      // GitHub throttles with a 403, and GitLab answers 409 while it sets another status.
      if (status == 429
          || status == 409
          || status >= 500
          || (status == 403 && response.retryAfter().isPresent())) {
        throw new RetryableException(response.describe(), response.retryAfter());
      }
      if (status == 400 || status == 422) {
        throw new InvalidRequestException(response.describe());
      }
      if (response.requireSuccess().excerpt().contains(TEAMS_THROTTLES)) {
        throw new RetryableException(TEAMS_THROTTLES, Optional.empty());
      }
      return response.bytes(Limit.WEBHOOK_BYTES);
    }
  }

  private Response connect(Request request) {
    try {
      return http.send(request, deadline);
    } catch (WeirException e) {
      if (e.getCause() instanceof IOException cause && !(cause instanceof SSLException)) {
        throw new RetryableException(WeirException.messageOf(e), Optional.empty());
      }
      throw e;
    }
  }
}
