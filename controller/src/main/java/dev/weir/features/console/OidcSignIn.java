package dev.weir.features.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.clients.kube.Caller;
import dev.weir.clients.kube.Impersonation;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.oidc.InvalidTokenException;
import dev.weir.clients.oidc.OidcClient;
import dev.weir.services.query.Viewer;
import dev.weir.services.runtime.Log;
import dev.weir.values.fault.WeirException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Sign-in at an OpenID Connect provider. A browser gets a session, and a script sends an ID token.
 * Either way the console then impersonates the token's user and groups.
 */
public final class OidcSignIn extends SignIn {
  private static final String SIGN_IN = "/auth/sign-in";
  private static final String CALLBACK = "/auth/callback";
  private static final String SESSION = "session";
  private static final String FAILURE = "failure";
  private static final Duration PENDING_LIFE = Duration.ofMinutes(15);
  private static final int MOST_PENDING = 3;
  private static final int LONGEST_FAILURE = 300;
  private static final long SESSION_BYTES = 32L << 20;

  /** What the administrator has chosen. */
  public record Settings(PublicUrl url, ClaimMapping claims, Duration sessionLife) {}

  record Challenge(String error, String signIn) {}

  private final Settings settings;
  private final PublicUrl url;
  private final OidcClient provider;
  private final KubeClient kube;
  private final Sessions sessions;
  private final Log log;

  /** {@code kube} is the console's own account, which may impersonate. */
  public OidcSignIn(
      Settings settings, OidcClient provider, KubeClient kube, InstantSource clock, Log log) {
    this.settings = settings;
    this.url = settings.url();
    this.provider = provider;
    this.kube = kube;
    this.sessions = new Sessions(settings.sessionLife(), SESSION_BYTES, clock);
    this.log = log;
  }

  @Override
  boolean serves(String host) {
    return url.isNamedBy(host);
  }

  @Override
  Optional<Viewer> viewerOf(Request request) {
    // A page may still send the key of a weir ui that once had this port. That is no JWT.
    return request
        .bearerToken()
        .filter(token -> token.contains("."))
        .map(this::bearerOf)
        .or(() ->
            sessions
                .find(cookie(request, SESSION))
                .map(found -> viewer(found.person(), found.caller())));
  }

  private Viewer bearerOf(String token) {
    Map<String, Object> claims;
    try {
      claims = provider.verify(token);
    } catch (WeirException e) {
      throw refused(e instanceof InvalidTokenException ? 401 : 503, e);
    }
    try {
      return viewer(settings.claims().of(claims), new Caller());
    } catch (WeirException e) {
      throw refused(401, e);
    }
  }

  private Refusal refused(int status, WeirException cause) {
    log.info("refused a bearer token: " + WeirException.messageOf(cause));
    return new Refusal(status, WeirException.messageOf(cause));
  }

  private Viewer viewer(Impersonation person, Caller caller) {
    return new Viewer(
        person.user(), kube.impersonating(person.user(), person.groups()).onBehalfOf(caller));
  }

  @Override
  Response challenge() {
    return Response.json(
            401, new Challenge("Sign in to see the cluster with your own rights.", SIGN_IN))
        .with("WWW-Authenticate", "Bearer");
  }

  @Override
  Response answer(Request request) {
    return switch (request.method() + " " + request.path()) {
      case "GET " + SIGN_IN -> begin(request);
      case "GET " + CALLBACK -> finish(request);
      case "GET /auth/failure" -> lastFailure(request);
      case "POST /auth/sign-out" -> signOut(request);
      default -> throw new Refusal(404, "there is no such page");
    };
  }

  private Response begin(Request request) {
    PendingSignIn pending = new PendingSignIn(OidcClient.Attempt.random(), request.parameter("to"));
    Response response;
    try {
      response = redirect(provider.begin(pending.attempt(), url.resolve(CALLBACK)).toString());
    } catch (WeirException e) {
      return failed(pending.returnTo(), WeirException.messageOf(e));
    }
    // Abandoned sign-ins would pile up until a proxy refused the header.
    List<String> earlier =
        url.cookiesIn(request.header("Cookie")).keySet().stream()
            .filter(name -> name.matches(PendingSignIn.COOKIE + "[\\w-]+"))
            .toList();
    for (String name : earlier.reversed().stream().skip(MOST_PENDING - 1).toList()) {
      response = removing(name, response);
    }
    // Lax, since the provider's site sends the browser back.
    return response.with(
        "Set-Cookie", url.cookie(pending.cookieName(), pending.cookieValue(), PENDING_LIFE, "Lax"));
  }

  private Response finish(Request request) {
    String state = request.parameter("state");
    return PendingSignIn.parse(state, cookie(request, PendingSignIn.COOKIE + state))
        .map(pending -> removing(pending.cookieName(), finish(pending, request)))
        .orElseGet(
            () -> failed("/", "this sign-in was begun in another browser, or over 15 minutes ago"));
  }

  private Response finish(PendingSignIn pending, Request request) {
    String query = Objects.requireNonNullElse(request.exchange().getRequestURI().getRawQuery(), "");
    try {
      Impersonation person =
          settings.claims().of(provider.finish(pending.attempt(), url.resolve(CALLBACK), query));
      String id = sessions.open(person);
      log.with("user", person.user())
          .with("groups", String.join(", ", person.groups()))
          .info("signed in");
      return redirect(pending.returnTo())
          .with("Set-Cookie", url.cookie(SESSION, id, settings.sessionLife(), "Strict"));
    } catch (WeirException e) {
      return failed(pending.returnTo(), WeirException.messageOf(e));
    }
  }

  /** The cause goes in a cookie: in the URL, any link could make the page say what it liked. */
  private Response failed(String returnTo, String cause) {
    log.error("a sign-in has failed", cause);
    String text =
        URLEncoder.encode(cause.substring(0, Math.min(cause.length(), LONGEST_FAILURE)), UTF_8);
    return redirect(returnTo)
        .with("Set-Cookie", url.cookie(FAILURE, text, Duration.ofMinutes(1), "Strict"));
  }

  /** Tells the page, once, why the last sign-in has failed. The text is empty if none has. */
  private Response lastFailure(Request request) {
    String text = cookie(request, FAILURE).replaceAll("%(?!\\p{XDigit}{2})", "");
    return removing(FAILURE, Response.error(200, URLDecoder.decode(text, UTF_8)));
  }

  private Response signOut(Request request) {
    sessions
        .close(cookie(request, SESSION))
        .ifPresent(ended -> log.with("user", ended.person().user()).info("signed out"));
    return removing(SESSION, Response.json(200, Map.of()));
  }

  private String cookie(Request request, String name) {
    return url.cookiesIn(request.header("Cookie")).getOrDefault(name, "");
  }

  private Response removing(String cookie, Response response) {
    return response.with("Set-Cookie", url.cookie(cookie, "", Duration.ZERO, "Lax"));
  }

  private static Response redirect(String location) {
    return Response.of(303, "text/plain", new byte[0]).with("Location", location);
  }
}
