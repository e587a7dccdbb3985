package dev.weir.engines.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.policy.OwnerSelector;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The owners that a policy selects. Whatever cannot be read matches everything in the policy's
 * reach, so that a slip of the pen holds too much and never too little.
 *
 * @param entries empty if they cannot be read
 */
record Selection(List<OwnerSelector> entries, String namespace, boolean clusterWide) {
  static Selection of(JsonNode owners, Key policy, String weirNamespace) {
    List<OwnerSelector> entries = new ArrayList<>();
    try {
      if (owners.isArray()) {
        owners.forEach(entry -> entries.add(ApiJson.decode(entry, OwnerSelector.class)));
      }
    } catch (IllegalArgumentException e) {
      // Decoding the whole spec reports it.
      entries.clear();
    }
    String namespace = policy.namespace();
    return new Selection(
        List.copyOf(entries), namespace, !namespace.isEmpty() && namespace.equals(weirNamespace));
  }

  void check() {
    if (entries.isEmpty()) {
      throw new PolicyProblem("spec.owners", "list at least one selector, such as {name: apps}");
    }
    for (int i = 0; i < entries.size(); i++) {
      String path = "spec.owners[" + i + "]";
      String other = entries.get(i).namespace();
      checkPattern(entries.get(i).name(), path + ".name");
      checkPattern(other, path + ".namespace");
      if (!clusterWide && other != null && !other.isEmpty() && !other.equals(namespace)) {
        throw new PolicyProblem(
            path + ".namespace",
            "a policy in %s cannot select owners in \"%s\"; leave the field out, or move the policy to Weir's namespace"
                .formatted(namespace, other));
      }
    }
  }

  private static void checkPattern(@Nullable String pattern, String field) {
    if (pattern != null && !isReadable(pattern)) {
      throw new PolicyProblem(
          field, "\"" + pattern + "\" is no name; write a name, or the start of one followed by *");
    }
  }

  boolean selects(ObjectId owner, Map<String, String> labels) {
    if (!clusterWide && (namespace.isEmpty() || !namespace.equals(owner.namespace()))) {
      return false;
    }
    return entries.isEmpty() || entries.stream().anyMatch(entry -> matches(entry, owner, labels));
  }

  private boolean matches(OwnerSelector entry, ObjectId owner, Map<String, String> labels) {
    String kind = entry.kind();
    return (kind == null || kind.isEmpty() || kind.equalsIgnoreCase(owner.kind()))
        && matches(entry.name(), owner.name())
        && (!clusterWide || matches(entry.namespace(), owner.namespace()))
        && labels.entrySet().containsAll(entry.matchLabels().entrySet());
  }

  private static boolean matches(@Nullable String pattern, String text) {
    if (pattern == null || pattern.isEmpty() || !isReadable(pattern)) {
      return true;
    }
    return pattern.endsWith("*")
        ? text.startsWith(pattern.substring(0, pattern.length() - 1))
        : text.equals(pattern);
  }

  /** Owners' names have only these characters, so anything else could never match. */
  private static boolean isReadable(String pattern) {
    return pattern
        .chars()
        .limit(pattern.length() - (pattern.endsWith("*") ? 1 : 0))
        .allMatch(c -> (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '.');
  }
}
