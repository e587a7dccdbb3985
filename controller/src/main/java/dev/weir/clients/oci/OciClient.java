package dev.weir.clients.oci;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.ProxySettings;
import dev.weir.clients.http.Route;
import dev.weir.clients.http.Tls;
import java.time.Duration;
import java.util.List;

/** Opens repositories in registries, through their mirrors if they have any. */
public final class OciClient {
  private final Http http;
  private final Ticker ticker;
  private final Cache<Session.Key, Session> sessions =
      Caffeine.newBuilder().maximumSize(4096).expireAfterAccess(Duration.ofHours(1)).build();

  public OciClient(Http http) {
    this(http, Ticker.systemTicker());
  }

  OciClient(Http http, Ticker ticker) {
    this.http = http;
    this.ticker = ticker;
  }

  /** Sends nothing yet. The deadline is for all that is done with the repository. */
  public Registry open(String url, RegistryAccess access, Deadline deadline) {
    OciName original = OciName.parse(url);
    String target = http.mirrors().rewrite(url);
    OciName name = OciName.parse(target.replaceFirst("^https?://", "oci://"));
    Login login =
        access
            .logins()
            .of(name)
            .or(() -> access.logins().of(original).filter(_ -> http.mirrors().passCredentials()))
            .orElse(Login.ANONYMOUS);
    Route route = access.route();
    if (access.insecure() && route.tls().equals(Tls.SYSTEM)) {
      route = new Route(Tls.UNVERIFIED, route.proxy());
    }
    Session.Key key = new Session.Key(name, schemes(target, name, access), login, route);
    return new Registry(
        sessions.get(key, _ -> new Session(key, http, ticker)), http.limits(), deadline);
  }

  /** As in Flux, a registry on this machine may speak plain HTTP. A mirror may name its scheme. */
  private static List<String> schemes(String target, OciName name, RegistryAccess access) {
    if (!target.startsWith("oci://")) {
      return List.of(target.substring(0, target.indexOf(':')));
    }
    boolean local = ProxySettings.isLoopback(name.host().replaceFirst(":\\d+$", ""));
    return access.insecure() || local ? List.of("https", "http") : List.of("https");
  }
}
