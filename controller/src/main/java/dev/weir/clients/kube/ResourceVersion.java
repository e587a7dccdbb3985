package dev.weir.clients.kube;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * The version of an object or a list. The API server's own are whole numbers of any length that
 * rise with each write. An aggregated API may use any text, and two of those have no order: neither
 * is before the other.
 */
public record ResourceVersion(String text) {
  /** Of an object that has never been stored. It is before every other version. */
  public static final ResourceVersion NONE = new ResourceVersion("");

  public static ResourceVersion of(JsonNode object) {
    String text = object.path("metadata").path("resourceVersion").asText("");
    return text.equals("0") ? NONE : new ResourceVersion(text);
  }

  public boolean isNone() {
    return text.isEmpty();
  }

  public boolean isNumber() {
    return !isNone() && text.charAt(0) != '0' && text.chars().allMatch(c -> c >= '0' && c <= '9');
  }

  /** Whether this one is known to be the older. */
  public boolean isBefore(ResourceVersion other) {
    if (!isNumber() || !other.isNumber()) {
      return isNone() && !other.isNone();
    }
    return text.length() == other.text.length()
        ? text.compareTo(other.text) < 0
        : text.length() < other.text.length();
  }

  /** Whether this one is newer, or differs and has no order. */
  public boolean mayFollow(ResourceVersion other) {
    return !equals(other) && !isBefore(other);
  }
}
