package dev.weir.clients.http;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/**
 * OkHttp's clients, with a pool of connections for each host and route. In one pool, hosts with the
 * same address and certificate would share an HTTP/2 connection, and a gateway that routes by SNI
 * would hand the second host's requests and credentials to the first.
 */
final class Clients {
  private record Key(boolean secure, Route route) {}

  private record HostKey(String host, Key key) {}

  /** Setting up TLS is slow, so the hosts of a route share that. */
  private final Cache<Key, OkHttpClient> byRoute = Caffeine.newBuilder().maximumSize(256).build();

  private final Cache<HostKey, OkHttpClient> byHost =
      Caffeine.newBuilder().maximumSize(1024).build();

  OkHttpClient of(HttpUrl url, Route route) {
    Key key = new Key(url.isHttps(), route);
    return byHost.get(
        new HostKey(url.host(), key),
        _ ->
            byRoute
                .get(key, Clients::newClient)
                .newBuilder()
                .connectionPool(new ConnectionPool(16, 1, TimeUnit.MINUTES))
                .build());
  }

  private static OkHttpClient newClient(Key key) {
    OkHttpClient.Builder client =
        new OkHttpClient.Builder()
            .followRedirects(false)
            .connectTimeout(Duration.ofSeconds(30))
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            // Finds a dead HTTP/2 connection, which every later call would otherwise share.
            .pingInterval(Duration.ofSeconds(30))
            .proxy(Proxy.NO_PROXY);
    Tls tls = key.route().tls();
    if (key.secure()) {
      Tls.Sockets sockets = tls.sockets();
      client.sslSocketFactory(sockets.factory(), sockets.trust());
      if (tls.skipVerification()) {
        client.hostnameVerifier((_, _) -> true);
      }
    } else {
      client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
    }
    key.route().proxy().ifPresent(proxy -> useProxy(client, proxy, tls));
    return client.build();
  }

  private static void useProxy(OkHttpClient.Builder client, ProxyServer proxy, Tls tls) {
    if (proxy.protocol() != ProxyServer.Protocol.HTTP) {
      client.socketFactory(new ProxySockets(proxy, tls));
    }
    if (proxy.protocol() == ProxyServer.Protocol.SOCKS5) {
      // The proxy looks the name up; this address only carries it to the socket.
      client.dns(host -> List.of(InetAddress.getByAddress(host, new byte[4])));
      return;
    }
    client.proxy(
        new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())));
    if (!proxy.username().isEmpty()) {
      String login = Urls.basic(proxy.username(), proxy.password());
      client.proxyAuthenticator((_, challenge) ->
          challenge.request().header("Proxy-Authorization") != null
              ? null
              : challenge.request().newBuilder().header("Proxy-Authorization", login).build());
    }
  }
}
