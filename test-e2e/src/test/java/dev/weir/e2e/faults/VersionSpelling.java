package dev.weir.e2e.faults;

import java.util.regex.Pattern;

/**
 * How a {@link Gateway} spells resource versions for Weir: the real number, padded, behind a
 * prefix.
 *
 * @param paths the requests whose answers are respelled
 */
record VersionSpelling(String prefix, String paths) {
  static final VersionSpelling AS_THEY_ARE = new VersionSpelling("none", "");
  private static final Pattern REAL = Pattern.compile("(\"resourceVersion\":\")(\\d+)");

  String fromServer(String uri, String json) {
    return !uri.matches(paths)
        ? json
        : REAL.matcher(json)
            .replaceAll(real -> "$1" + prefix + "%09d".formatted(Long.parseLong(real.group(2))));
  }

  String toServer(String json) {
    return json.replaceAll("\"" + prefix + "0*(\\d+)\"", "\"$1\"");
  }

  String inAddress(String uri) {
    return uri.replaceAll("=" + prefix + "0*(\\d+)", "=$1");
  }
}
