package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.ObjectId;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tells from the API server's refusal of an object that another must be written before it. */
public final class PrerequisiteRule {
  private static final String RBAC = "rbac.authorization.k8s.io";
  private static final Pattern MISSING =
      Pattern.compile("not found|does not exist|doesn't exist|was found");
  private static final Pattern OUT_OF_RANGE =
      Pattern.compile("(usage|ratio) per (Container|Pod|PersistentVolumeClaim)|failed quota");

  private PrerequisiteRule() {}

  /** Whether writing the manifest {@code other} may end this refusal of a manifest. */
  public static boolean needs(JsonNode manifest, String refusal, JsonNode other) {
    ObjectId id = ObjectId.of(manifest);
    ObjectId otherId = ObjectId.of(other);
    if (id.equals(otherId)
        || !(otherId.namespace().isEmpty() || otherId.namespace().equals(id.namespace()))) {
      return false;
    }
    if (isBinding(otherId)) {
      return grantsRightsTo(refusal, other);
    }
    if (isBinding(id) && otherId.group().equals(RBAC)) {
      // One who may not bind every role may bind only one that exists, and grants no more than they
      // have.
      return manifest.at("/roleRef/kind").asText().equals(otherId.kind())
          && manifest.at("/roleRef/name").asText().equals(otherId.name())
          && (MISSING.matcher(refusal).find() || refusal.contains("attempting to grant"));
    }
    if (otherId.is("", "ResourceQuota")) {
      return refusal.contains(" quota: ") && mentions(refusal, otherId.name());
    }
    if (otherId.is("", "LimitRange")) {
      return OUT_OF_RANGE.matcher(refusal).find();
    }
    return mentions(refusal, otherId.name())
        && MISSING.matcher(refusal).find()
        && refusal.toLowerCase(Locale.ROOT).contains(otherId.kind().toLowerCase(Locale.ROOT));
  }

  /** A tenant that may bind a role can give itself the rights for its other objects. */
  private static boolean grantsRightsTo(String refusal, JsonNode binding) {
    return binding
        .path("subjects")
        .valueStream()
        .map(subject ->
            "User \"system:serviceaccount:%s:%s\" cannot"
                .formatted(
                    subject.path("namespace").asText(ObjectId.of(binding).namespace()),
                    subject.path("name").asText()))
        .anyMatch(refusal::contains);
  }

  private static boolean isBinding(ObjectId id) {
    return id.group().equals(RBAC) && id.kind().endsWith("RoleBinding");
  }

  private static boolean mentions(String text, String name) {
    return text.contains(name)
        && Pattern.compile("(?<![\\w.-])" + Pattern.quote(name) + "(?![\\w-])")
            .matcher(text)
            .find();
  }
}
