package dev.weir.clients.oci;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.weir.clients.http.Response;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One way to log in that a server offers. The scheme and the parameters' names are lower-case. */
record Challenge(String scheme, Map<String, String> parameters) {
  /**
   * A scheme, or a parameter. Unlike RFC 9110 it takes a URL with no quotes, as registries send.
   */
  private static final Pattern WORD =
      Pattern.compile("([\\w-]+)(?:\\s*=\\s*(?:\"((?:[^\"\\\\]|\\\\.)*)\"|([^\\s,]*)))?");

  static List<Challenge> of(Response response) {
    return parse(response.headers().getOrDefault("WWW-Authenticate", List.of()));
  }

  /** There may be several headers, and several challenges in each. */
  static List<Challenge> parse(List<String> headers) {
    List<Challenge> challenges = new ArrayList<>();
    for (String header : headers) {
      for (Matcher word = WORD.matcher(header); word.find(); ) {
        String name = word.group(1).toLowerCase(Locale.ROOT);
        String quoted = word.group(2);
        String value = quoted == null ? word.group(3) : quoted.replaceAll("\\\\(.)", "$1");
        if (value == null) {
          challenges.add(new Challenge(name, new HashMap<>()));
        } else if (!challenges.isEmpty()) {
          challenges.getLast().parameters().putIfAbsent(name, value);
        }
      }
    }
    return challenges;
  }

  /** The parameter's value, or the empty string. */
  String get(String name) {
    return parameters.getOrDefault(name, "");
  }
}
