package dev.weir.clients.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.values.fault.WeirException;
import java.util.Base64;
import java.util.Optional;
import okhttp3.HttpUrl;

/** HTTP URLs, and which of them may share credentials. */
public final class Urls {
  private Urls() {}

  public static boolean isHttp(String url) {
    return url.matches("(?is)https?://[^/].*") && HttpUrl.parse(url) != null;
  }

  /** Whether nobody on the network can read a request to it: it is https, or on loopback. */
  public static boolean isSecure(String url) {
    return isHttp(url)
        && (parse(url).isHttps() || host(url).matches("localhost|127\\.0\\.0\\.1|::1"));
  }

  /** Whether credentials meant for one URL may go to another: same server, no loss of TLS. */
  public static boolean mayShareCredentials(String from, String to) {
    HttpUrl a = HttpUrl.parse(from);
    HttpUrl b = HttpUrl.parse(to);
    if (a == null || b == null || !a.host().equals(b.host())) {
      return false;
    }
    return a.isHttps() == b.isHttps()
        ? a.port() == b.port()
        : b.isHttps() && a.port() == 80 && b.port() == 443;
  }

  /** The value of an {@code Authorization} header. */
  public static String basic(String username, String password) {
    return "Basic "
        + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
  }

  /** The {@code Authorization} that the user information in a URL stands for. */
  public static Optional<String> embeddedAuthorization(String url) {
    return Optional.ofNullable(HttpUrl.parse(url))
        .filter(parsed -> !(parsed.username() + parsed.password()).isEmpty())
        .map(parsed -> basic(parsed.username(), parsed.password()));
  }

  /** The user name in an HTTP URL, or the empty string. */
  public static String username(String url) {
    return parse(url).username();
  }

  /** The password in an HTTP URL, or the empty string. */
  public static String password(String url) {
    return parse(url).password();
  }

  /** Drops the user information from an HTTP URL, and leaves any other as it is. */
  public static String withoutCredentials(String url) {
    return url.replaceFirst("(?i)^(https?://)[^/?#]*@", "$1");
  }

  /** The URL for a message: no user information, and no query, which may hold a signature. */
  public static String display(String url) {
    return url.replaceFirst("://(?!git@)[^/]*@", "://").replaceFirst("(?s)[?#].*", "");
  }

  /** Follows a link, absolute or relative, from a URL. */
  public static String resolve(String base, String link) {
    HttpUrl resolved = parse(base).resolve(link);
    if (resolved == null) {
      throw new WeirException("\"%s\" is not an http or https URL".formatted(display(link)));
    }
    return resolved.toString();
  }

  public static String host(String url) {
    return parse(url).host();
  }

  public static String withParameter(String url, String name, String value) {
    return parse(url).newBuilder().addQueryParameter(name, value).toString();
  }

  static HttpUrl parse(String url) {
    HttpUrl parsed = HttpUrl.parse(url);
    if (parsed == null) {
      throw new WeirException("\"%s\" is not an http or https URL".formatted(display(url)));
    }
    return parsed;
  }

  /**
   * A repository's URL without its scheme, login and ".git", so that its spellings compare equal.
   */
  public static String repositoryOf(String url) {
    return url.replaceFirst("^\\w+://([^/]*@)?", "").replaceFirst("(\\.git)?/*$", "");
  }
}
