package dev.weir.clients.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.clients.http.Urls;
import dev.weir.values.fault.WeirException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Answers a registry's challenges with one login. */
record Authorizer(Session.Key key, Http http) {
  /** What the protocol assumes of a token that does not say how long it lasts. */
  private static final long DEFAULT_SECONDS = 60;

  private static final Duration LONGEST = Duration.ofDays(1);

  /** The value of {@code Authorization}, and for how long it is good. */
  record Answer(String header, Duration lifetime) {
    @Override
    public String toString() {
      return "Answer";
    }
  }

  /** The challenges that this login can answer, in the registry's order. */
  List<Challenge> usable(List<Challenge> offered) {
    boolean hasSecret = !(key.login().basic() + key.login().registryToken()).isEmpty();
    List<Challenge> usable =
        offered.stream()
            .filter(one -> isBearer(one) || (hasSecret && one.scheme().equals("basic")))
            .limit(3)
            .toList();
    // Some proxies answer 401 and name no scheme.
    return usable.isEmpty() && hasSecret ? Challenge.parse(List.of("Basic")) : usable;
  }

  /**
   * @param scheme the registry's: only one that speaks plain HTTP may have such a token service
   */
  Answer answer(Challenge challenge, String scheme, Deadline deadline) {
    Login login = key.login();
    if (!login.registryToken().isEmpty()) {
      return new Answer("Bearer " + login.registryToken(), LONGEST);
    }
    if (!isBearer(challenge)) {
      return new Answer(login.basic(), LONGEST);
    }
    String realm = challenge.get("realm");
    if (!realm.startsWith("https://") && !realm.startsWith(scheme + "://")) {
      throw new WeirException(
          "%s: the registry's token service \"%s\" is not an https URL"
              .formatted(key.name(), Urls.display(realm)));
    }
    try (Response response = http.send(tokenRequest(challenge).via(key.route()), deadline)) {
      JsonNode json = Registry.json(key.requireSuccess(response, "a token"), "the token");
      String token = json.path("token").asText();
      long seconds = json.path("expires_in").asLong();
      return new Answer(
          "Bearer " + (token.isEmpty() ? json.path("access_token").asText() : token),
          Duration.ofSeconds(
              seconds > 0 ? Math.min(seconds, LONGEST.toSeconds()) : DEFAULT_SECONDS));
    }
  }

  private Request tokenRequest(Challenge challenge) {
    Login login = key.login();
    // Behind a proxy, a registry knows the repository by another name, which its challenge gives.
    // That comes first, since some token services read only one scope.
    List<String> scopes =
        Stream.concat(
                Stream.of(challenge.get("scope").split(" ")),
                Stream.of("repository:" + key.name().path() + ":pull"))
            .filter(scope -> !scope.isEmpty())
            .distinct()
            .toList();
    if (!login.identityToken().isEmpty()) {
      return Request.post(
          challenge.get("realm"),
          "application/x-www-form-urlencoded",
          "grant_type=refresh_token&client_id=weir&scope=%s&service=%s&refresh_token=%s"
              .formatted(
                  encode(String.join(" ", scopes)),
                  encode(challenge.get("service")),
                  encode(login.identityToken()))
              .getBytes(UTF_8));
    }
    String url = challenge.get("realm");
    for (String scope : scopes) {
      url = Urls.withParameter(url, "scope", scope);
    }
    return Request.get(Urls.withParameter(url, "service", challenge.get("service")))
        .authorization(login.basic());
  }

  private static boolean isBearer(Challenge challenge) {
    return challenge.scheme().equals("bearer");
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
