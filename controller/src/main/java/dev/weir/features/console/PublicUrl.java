package dev.weir.features.console;

import dev.weir.clients.http.Urls;
import dev.weir.values.fault.WeirException;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The address at which people open the console, and the cookies that belong to it.
 *
 * @param authority the host, and the port unless it is the scheme's own
 */
public record PublicUrl(boolean isHttps, String authority) {
  private static final Pattern FORM =
      Pattern.compile("(https?)://((?:[a-z0-9.-]+|\\[[0-9a-f:]+])(?::\\d{1,5})?)/?");

  public static PublicUrl parse(String url) {
    Matcher parts = FORM.matcher(url.toLowerCase(Locale.ROOT));
    if (!parts.matches() || !Urls.isSecure(url)) {
      throw new WeirException(
          "the console's URL must be like https://weir.example.com, with no path, or like http://localhost:8080 for a port forward");
    }
    boolean isHttps = parts.group(1).equals("https");
    return new PublicUrl(isHttps, withoutUsualPort(parts.group(2), isHttps));
  }

  private static String withoutUsualPort(String authority, boolean isHttps) {
    return authority.replaceFirst(isHttps ? ":443$" : ":80$", "");
  }

  boolean isNamedBy(String hostHeader) {
    return withoutUsualPort(hostHeader.toLowerCase(Locale.ROOT), isHttps).equals(authority);
  }

  URI resolve(String path) {
    return URI.create((isHttps ? "https://" : "http://") + authority + path);
  }

  /** The value of a {@code Set-Cookie} header. No life removes the cookie. */
  String cookie(String name, String value, Duration life, String sameSite) {
    return "%s%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=%s%s"
        .formatted(prefix(), name, value, life.toSeconds(), sameSite, isHttps ? "; Secure" : "");
  }

  /** The console's cookies in a {@code Cookie} header, the oldest first. */
  Map<String, String> cookiesIn(String header) {
    Map<String, String> cookies = new LinkedHashMap<>();
    for (String pair : header.split(";", -1)) {
      String[] parts = pair.strip().split("=", 2);
      if (parts.length == 2 && parts[0].startsWith(prefix())) {
        cookies.putIfAbsent(parts[0].substring(prefix().length()), parts[1]);
      }
    }
    return cookies;
  }

  /** A browser lets no other host of the domain set a cookie whose name has {@code __Host-}. */
  private String prefix() {
    return isHttps ? "__Host-weir-" : "weir-";
  }
}
