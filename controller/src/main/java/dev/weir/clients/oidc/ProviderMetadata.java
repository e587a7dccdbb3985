package dev.weir.clients.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.clients.http.Urls;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.WeirException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * A provider's discovery document. Anyone can begin a sign-in, so one fetch runs at a time and a
 * failure is the answer for a while. The last good document outlasts an outage.
 */
final class ProviderMetadata {
  private static final Duration LIFETIME = Duration.ofHours(1);
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private final String issuer;
  private final Http http;
  private final InstantSource clock;
  private Instant nextFetch = Instant.MIN;
  private @Nullable OIDCProviderMetadata known;
  private String failure = "";

  ProviderMetadata(String issuer, Http http, InstantSource clock) {
    this.issuer = issuer;
    this.http = http;
    this.clock = clock;
  }

  synchronized OIDCProviderMetadata get() {
    if (!clock.instant().isBefore(nextFetch)) {
      try {
        known = fetch();
      } catch (WeirException e) {
        failure = WeirException.messageOf(e);
      }
      nextFetch = clock.instant().plus(known == null ? PAUSE : LIFETIME);
    }
    if (known == null) {
      throw new WeirException("cannot use the OIDC provider: " + failure);
    }
    return known;
  }

  private OIDCProviderMetadata fetch() {
    String url = issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration";
    OIDCProviderMetadata metadata;
    try (Response response =
        http.send(Request.get(url).withoutRetries(), Deadline.after(TIMEOUT))) {
      metadata =
          OIDCProviderMetadata.parse(
              new String(response.requireSuccess().bytes(Limit.WEBHOOK_BYTES), UTF_8));
    } catch (ParseException e) {
      throw new WeirException(Urls.display(url) + " is not an OpenID discovery document", e);
    }
    if (!metadata.getIssuer().getValue().equals(issuer)) {
      throw new WeirException(
          "it calls itself %s, not %s; the two must be equal, a final slash too"
              .formatted(metadata.getIssuer(), issuer));
    }
    requireSecure("authorization_endpoint", metadata.getAuthorizationEndpointURI());
    requireSecure("token_endpoint", metadata.getTokenEndpointURI());
    requireSecure("jwks_uri", metadata.getJWKSetURI());
    return metadata;
  }

  private static void requireSecure(String field, @Nullable URI endpoint) {
    if (endpoint == null || !Urls.isSecure(endpoint.toString())) {
      throw new WeirException("its discovery document has no https address as '" + field + "'");
    }
  }
}
