package dev.weir.clients.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.values.fault.WeirException;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.credentials.ClientCertificateAuthentication;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Connects with what a tenant wrote. Only inline credentials are read, so nothing in it can run a
 * program or read a file of the pod; client-java's own loader would do both.
 */
public final class TenantKubeconfig {
  private static final List<String> REFUSED =
      List.of(
          "exec",
          "auth-provider",
          "tokenFile",
          "client-certificate",
          "client-key",
          "certificate-authority",
          "as",
          "as-uid",
          "as-groups");

  private TenantKubeconfig() {}

  /** Connects to the current context. */
  public static Connection connect(
      byte[] kubeconfig, boolean allowInsecureTls, Connection.Settings settings) {
    JsonNode config = parse(kubeconfig);
    JsonNode context = named(config, "context", config.path("current-context").asText());
    JsonNode cluster = named(config, "cluster", context.path("cluster").asText());
    JsonNode user = named(config, "user", context.path("user").asText());
    for (String field : REFUSED) {
      if (isSet(cluster.path(field)) || isSet(user.path(field))) {
        throw new WeirException(
            "\"" + field + "\" is not allowed: use an inline token or client certificate");
      }
    }
    boolean insecure = cluster.path("insecure-skip-tls-verify").asBoolean();
    if (insecure && !allowInsecureTls) {
      throw new WeirException(
          "\"insecure-skip-tls-verify\" needs --insecure-kubeconfig-tls: set certificate-authority-data instead");
    }
    ClientBuilder builder =
        builder(cluster.path("server").asText(), decode(cluster, "certificate-authority-data"))
            .setVerifyingSsl(!insecure);
    if (isSet(cluster.path("tls-server-name"))) {
      builder.setTlsServerName(cluster.path("tls-server-name").asText());
    }
    if (isSet(user.path("client-certificate-data"))) {
      builder.setAuthentication(
          new ClientCertificateAuthentication(
              decode(user, "client-certificate-data"), decode(user, "client-key-data")));
    }
    ApiClient client = build(builder);
    if (isSet(cluster.path("proxy-url"))) {
      client.setHttpClient(
          client
              .getHttpClient()
              .newBuilder()
              .proxy(proxy(cluster.path("proxy-url").asText()))
              .build());
    }
    String authorization = authorization(user);
    return new Connection(client, () -> authorization, settings);
  }

  /** Connects with a token that is asked for at each request, so that it can be renewed. */
  public static Connection connect(
      String server, byte[] caPem, Supplier<String> token, Connection.Settings settings) {
    return new Connection(build(builder(server, caPem)), () -> "Bearer " + token.get(), settings);
  }

  private static ClientBuilder builder(String server, byte[] caPem) {
    if (!server.matches("https?://\\S+")) {
      throw new WeirException("the server's address must be an http or https URL");
    }
    ClientBuilder builder =
        new ClientBuilder().setBasePath(server).setPingInterval(Connection.PING);
    return caPem.length == 0 ? builder : builder.setCertificateAuthority(caPem);
  }

  private static ApiClient build(ClientBuilder builder) {
    try {
      ApiClient client = builder.build();
      return client.setHttpClient(RemoteHttp.from(client.getHttpClient()).build());
    } catch (RuntimeException _) {
      throw new WeirException("a certificate or key in it is not valid PEM");
    }
  }

  private static String authorization(JsonNode user) {
    if (isSet(user.path("token"))) {
      return "Bearer " + user.path("token").asText().strip();
    }
    String pair = user.path("username").asText() + ":" + user.path("password").asText();
    return isSet(user.path("username"))
        ? "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8))
        : "";
  }

  private static Proxy proxy(String url) {
    Matcher parts = Pattern.compile("(http|socks5)://([^/@]+):(\\d{1,5})/?").matcher(url);
    if (!parts.matches()) {
      throw new WeirException("\"proxy-url\" must be http://host:port or socks5://host:port");
    }
    return new Proxy(
        parts.group(1).equals("http") ? Proxy.Type.HTTP : Proxy.Type.SOCKS,
        InetSocketAddress.createUnresolved(parts.group(2), Integer.parseInt(parts.group(3))));
  }

  private static JsonNode parse(byte[] kubeconfig) {
    try {
      return new YAMLMapper().readTree(kubeconfig);
    } catch (IOException _) {
      // The parser's message quotes the file, token and all.
      throw new WeirException("it is not valid YAML");
    }
  }

  private static JsonNode named(JsonNode config, String section, String name) {
    return config
        .path(section + "s")
        .valueStream()
        .filter(entry -> entry.path("name").asText().equals(name))
        .findFirst()
        .orElseThrow(() -> new WeirException("it has no " + section + " named \"" + name + "\""))
        .path(section);
  }

  private static boolean isSet(JsonNode value) {
    return !value.isEmpty() || !value.asText("").isEmpty();
  }

  private static byte[] decode(JsonNode parent, String field) {
    return Base64.getMimeDecoder().decode(parent.path(field).asText(""));
  }
}
