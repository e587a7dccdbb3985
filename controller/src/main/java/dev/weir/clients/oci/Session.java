package dev.weir.clients.oci;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.clients.http.Route;
import dev.weir.clients.http.Urls;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** What one login has learnt of one repository: its scheme, and a token while it lasts. */
final class Session {
  /** How registries refuse a token. ECR Public answers an expired one with 400. */
  private static final Set<Integer> REFUSALS = Set.of(400, 401, 403);

  /** The schemes are in the order to try them. */
  record Key(OciName name, List<String> schemes, Login login, Route route) {
    /** Says in the user's terms why {@code what} could not be had. */
    Response requireSuccess(Response response, String what) {
      if (response.status() / 100 == 2) {
        return response;
      }
      String reason =
          switch (response.status()) {
            case 401, 403 ->
                login.equals(Login.ANONYMOUS)
                    ? "access denied, and there are no credentials for " + name.host()
                    : "access denied with the credentials for " + login.scope();
            case 404 -> "not found";
            case 429 -> "too many requests";
            default -> "the request failed";
          };
      throw new WeirException(
          "cannot get %s of %s: %s (%s)".formatted(what, name, reason, response.describe()));
    }
  }

  private record Held(Authorizer.Answer answer, long askedAt) {}

  /** One request, which may have to be sent several times. */
  private record Call(String path, Function<String, Request> request, Deadline deadline) {}

  private final Key key;
  private final Http http;
  private final Ticker ticker;
  private final Authorizer authorizer;
  private volatile String scheme;
  private volatile boolean hasAnswered;
  private volatile @Nullable Held held;

  Session(Key key, Http http, Ticker ticker) {
    this.key = key;
    this.http = http;
    this.ticker = ticker;
    this.authorizer = new Authorizer(key, http);
    this.scheme = key.schemes().getFirst();
  }

  Key key() {
    return key;
  }

  /** Sends a request for a path of the registry, and again if the registry asks for a login. */
  Response send(String path, Function<String, Request> request, Deadline deadline) {
    Call call = new Call(path, request, deadline);
    String authorization = authorization();
    Response response = sendOverAnyScheme(call, authorization);
    if (!authorization.isEmpty() && isRefusal(response, call)) {
      held = null;
      if (response.status() != 401 || Challenge.of(response).isEmpty()) {
        // Only a request with no token is sure to be told how to get one.
        response.close();
        response = sendOver(scheme, call, "");
      }
    }
    return response.status() == 401 && isRefusal(response, call) ? logIn(call, response) : response;
  }

  /** A token is given up after nine tenths of its life, so that it does not end on the way. */
  private String authorization() {
    Held now = held;
    return now != null && ticker.read() - now.askedAt() < now.answer().lifetime().toNanos() / 10 * 9
        ? now.answer().header()
        : "";
  }

  /** A challenge from where a redirect led must not draw out the credentials. */
  private boolean isRefusal(Response response, Call call) {
    return REFUSALS.contains(response.status())
        && Urls.mayShareCredentials(url(scheme, call.path()), response.url());
  }

  /** Answers one challenge after another, until the registry accepts an answer. */
  private Response logIn(Call call, Response refusal) {
    List<Challenge> challenges = authorizer.usable(Challenge.of(refusal));
    Response response = refusal;
    for (int i = 0; i < challenges.size() && isRefusal(response, call); i++) {
      response.close();
      long askedAt = ticker.read();
      Authorizer.Answer answer;
      try {
        answer = authorizer.answer(challenges.get(i), scheme, call.deadline());
      } catch (WeirException e) {
        if (i + 1 == challenges.size()) {
          throw e;
        }
        continue;
      }
      response = sendOver(scheme, call, answer.header());
      held = response.status() == 401 ? null : new Held(answer, askedAt);
    }
    return response;
  }

  private Response sendOverAnyScheme(Call call, String authorization) {
    String first = scheme;
    String other = first.equals("https") ? "http" : "https";
    if (!key.schemes().contains(other)) {
      return sendOver(first, call, authorization);
    }
    Response response;
    try {
      response = sendOver(first, call, authorization);
    } catch (WeirException failure) {
      if (isDistrust(failure)) {
        throw failure;
      }
      Optional<String> problem = whyNoRegistry(other, call.deadline());
      if (problem.isPresent()) {
        throw failure.withContext("and " + problem.get());
      }
      return changeTo(other, call);
    }
    // Port 443 may belong to an ingress that does not know the registry, and answers all with 404.
    // Where a registry has answered, a 5xx is a passing fault, and no reason to go on without TLS.
    boolean isRegistry = response.status() / 100 == 2 || response.status() == 401;
    hasAnswered |= isRegistry;
    if (isRegistry
        || response.status() == 429
        || (hasAnswered && response.status() / 100 == 5)
        || whyNoRegistry(first, call.deadline()).isEmpty()
        || whyNoRegistry(other, call.deadline()).isPresent()) {
      return response;
    }
    response.close();
    return changeTo(other, call);
  }

  /** What was given over one scheme is not sent over another that has not asked for it. */
  private Response changeTo(String other, Call call) {
    held = null;
    scheme = other;
    return sendOver(other, call, "");
  }

  /** A certificate that fails its check is no reason to go on without TLS. */
  private boolean isDistrust(WeirException failure) {
    return !key.route().tls().skipVerification()
        && (failure.getCause() instanceof SSLHandshakeException
            || failure.getCause() instanceof SSLPeerUnverifiedException);
  }

  /** Empty if a registry answers over this scheme. It is asked with no credentials. */
  private Optional<String> whyNoRegistry(String scheme, Deadline deadline) {
    Call root = new Call("/v2/", url -> Request.get(url).withoutRetries(), deadline);
    try (Response response = sendOver(scheme, root, "")) {
      // Port 80 mostly just leads to port 443.
      boolean ledToTls = scheme.equals("http") && response.url().startsWith(url("https", "/"));
      return (response.status() == 200 || response.status() == 401) && !ledToTls
          ? Optional.empty()
          : Optional.of(response.describe());
    } catch (WeirException e) {
      return Optional.of(WeirException.messageOf(e));
    }
  }

  private Response sendOver(String scheme, Call call, String authorization) {
    Request request = call.request().apply(url(scheme, call.path()));
    return http.send(request.authorization(authorization).via(key.route()), call.deadline());
  }

  private String url(String scheme, String path) {
    return scheme + "://" + key.name().host() + path;
  }
}
