package dev.weir.clients.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.AuthenticationResponse;
import com.nimbusds.openid.connect.sdk.AuthenticationResponseParser;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenClaimsVerifier;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.WeirException;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Signs people in at an OpenID Connect provider, by the authorization code flow with PKCE. */
public final class OidcClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final int SKEW_SECONDS = 300;

  /**
   * How the provider knows this client.
   *
   * @param secret asked for at each sign-in, so that it can be rotated
   * @param scopes beside {@code openid}; if empty, the usual ones
   */
  public record Settings(
      String issuer, String clientId, Supplier<String> secret, List<String> scopes) {}

  /** The random values of one sign-in. Only the browser that began it may have all three. */
  public record Attempt(String state, String nonce, String verifier) {
    public static Attempt random() {
      return new Attempt(
          new State().getValue(), new Nonce().getValue(), new CodeVerifier().getValue());
    }
  }

  private final Settings settings;
  private final ClientID client;
  private final Http http;
  private final ProviderMetadata metadata;
  private final IdTokens tokens;

  public OidcClient(Settings settings, Http http, InstantSource clock) {
    this.settings = settings;
    this.client = new ClientID(settings.clientId());
    this.http = http;
    this.metadata = new ProviderMetadata(settings.issuer(), http, clock);
    this.tokens = new IdTokens(http, clock);
  }

  /** Throws unless the provider has described itself. */
  public void requireProvider() {
    metadata.get();
  }

  /** Where to send the browser. */
  public URI begin(Attempt attempt, URI callback) {
    OIDCProviderMetadata provider = metadata.get();
    return new AuthenticationRequest.Builder(ResponseType.CODE, scope(provider), client, callback)
        .endpointURI(provider.getAuthorizationEndpointURI())
        .state(new State(attempt.state()))
        .nonce(new Nonce(attempt.nonce()))
        .codeChallenge(new CodeVerifier(attempt.verifier()), CodeChallengeMethod.S256)
        .build()
        .toURI();
  }

  /** Some providers give groups only for the scope {@code groups}, and others refuse that scope. */
  private Scope scope(OIDCProviderMetadata provider) {
    Scope scope = new Scope("openid");
    (settings.scopes().isEmpty() ? List.of("email", "profile") : settings.scopes())
        .forEach(scope::add);
    if (settings.scopes().isEmpty()
        && provider.getScopes() != null
        && provider.getScopes().contains("groups")) {
      scope.add("groups");
    }
    return scope;
  }

  /** The verified claims of whoever has come back to {@code callback} with this query. */
  public Map<String, Object> finish(Attempt attempt, URI callback, String rawQuery) {
    try {
      AuthenticationResponse answer =
          AuthenticationResponseParser.parse(URI.create(callback + "?" + rawQuery));
      if (!new State(attempt.state()).equals(answer.getState())
          || (answer.getIssuer() != null
              && !answer.getIssuer().getValue().equals(settings.issuer()))) {
        throw new WeirException("the answer is for another sign-in, or from another provider");
      }
      if (!answer.indicatesSuccess()) {
        throw refusal("the sign-in", answer.toErrorResponse().getErrorObject());
      }
      if (answer.toSuccessResponse().getAuthorizationCode() == null) {
        throw new WeirException("the provider's answer has no code");
      }
      AuthorizationCodeGrant grant =
          new AuthorizationCodeGrant(
              answer.toSuccessResponse().getAuthorizationCode(),
              callback,
              new CodeVerifier(attempt.verifier()));
      return verify(redeem(grant), new Nonce(attempt.nonce()));
    } catch (ParseException _) {
      // The library's message may quote a token.
      throw new WeirException("the provider's answer does not follow OpenID Connect");
    } catch (InvalidTokenException e) {
      throw new WeirException("the provider's ID token " + e.problem(), e);
    }
  }

  /** The claims of an ID token for this client. See {@link IdTokens#verify} for its failures. */
  public Map<String, Object> verify(String idToken) {
    return verify(idToken, null);
  }

  private Map<String, Object> verify(String idToken, @Nullable Nonce nonce) {
    IdToken token = new IdToken(idToken);
    OIDCProviderMetadata provider = metadata.get();
    Issuer issuer =
        new Issuer(List.of(settings.issuer()), Optional.of(provider.getJWKSetURI().toString()));
    try {
      JWTClaimsSet claims =
          JWTClaimsSet.parse(new String(tokens.verify(token, issuer, settings.clientId()), UTF_8));
      new IDTokenClaimsVerifier(provider.getIssuer(), client, nonce, SKEW_SECONDS)
          .verify(claims, null);
      return claims.getClaims();
    } catch (java.text.ParseException | BadJWTException _) {
      throw new InvalidTokenException("lacks a valid 'sub', 'iat', 'azp' or 'nonce'");
    }
  }

  private String redeem(AuthorizationCodeGrant grant) throws ParseException {
    OIDCProviderMetadata provider = metadata.get();
    TokenResponse answer =
        OIDCTokenResponseParser.parse(
            send(
                new TokenRequest.Builder(
                        provider.getTokenEndpointURI(), credentials(provider), grant)
                    .build()
                    .toHTTPRequest()));
    if (!answer.indicatesSuccess()) {
      throw refusal("to give an ID token", answer.toErrorResponse().getErrorObject());
    }
    return Optional.ofNullable(((OIDCTokenResponse) answer).getOIDCTokens().getIDTokenString())
        .orElseThrow(() -> new WeirException("the provider has given no ID token"));
  }

  private ClientAuthentication credentials(OIDCProviderMetadata provider) {
    Secret secret = new Secret(settings.secret().get());
    List<ClientAuthenticationMethod> methods = provider.getTokenEndpointAuthMethods();
    return methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
        ? new ClientSecretBasic(client, secret)
        : new ClientSecretPost(client, secret);
  }

  /** Not by the library's own client, which knows nothing of Weir's CAs, proxies and limits. */
  private HTTPResponse send(HTTPRequest form) {
    Request request =
        Request.post(
                form.getURI().toString(),
                "application/x-www-form-urlencoded",
                form.getBody().getBytes(UTF_8))
            .header("Accept", "application/json")
            .authorization(Objects.requireNonNullElse(form.getAuthorization(), ""))
            .withoutRedirects()
            .withoutRetries();
    try (Response response = http.send(request, Deadline.after(TIMEOUT))) {
      HTTPResponse answer = new HTTPResponse(response.status());
      response.header("Content-Type").ifPresent(type -> answer.setHeader("Content-Type", type));
      answer.setBody(new String(response.bytes(Limit.WEBHOOK_BYTES), UTF_8));
      return answer;
    }
  }

  private static WeirException refusal(String what, ErrorObject error) {
    return new WeirException(
        "the provider has refused %s: %s%s"
            .formatted(
                what,
                Objects.requireNonNullElse(error.getCode(), "HTTP " + error.getHTTPStatusCode()),
                error.getDescription() == null ? "" : " (" + error.getDescription() + ")"));
  }
}
