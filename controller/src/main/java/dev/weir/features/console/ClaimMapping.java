package dev.weir.features.console;

import dev.weir.clients.kube.Impersonation;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns the claims of an ID token into a user and groups of Kubernetes, as kube-apiserver does.
 * Whatever the prefixes, it gives no name that is empty or that Kubernetes reserves.
 *
 * @param onlyGroups the groups that count, with their prefix; empty for all
 */
public record ClaimMapping(
    String usernameClaim,
    String usernamePrefix,
    String groupsClaim,
    String groupsPrefix,
    Set<String> onlyGroups) {
  private static final String RESERVED = "system:";
  private static final int LONGEST_NAME = 512;
  private static final int MOST_GROUPS = 1000;

  public ClaimMapping {
    if (usernamePrefix.startsWith(RESERVED) || groupsPrefix.startsWith(RESERVED)) {
      throw new WeirException("a prefix may not begin with system:, which Kubernetes reserves");
    }
  }

  Impersonation of(Map<String, Object> claims) {
    return new Impersonation(userOf(claims), groupsOf(claims));
  }

  private String userOf(Map<String, Object> claims) {
    if (!(claims.get(usernameClaim) instanceof String name) || name.isEmpty()) {
      throw new WeirException("the ID token has no text as its claim '" + usernameClaim + "'");
    }
    // Like kube-apiserver, we take the word of a provider that has no such claim.
    if (usernameClaim.equals("email")
        && !String.valueOf(claims.getOrDefault("email_verified", true)).equals("true")) {
      throw new WeirException("the provider has not verified your email address");
    }
    if (!isUsable(usernamePrefix + name)) {
      throw new WeirException(
          "your user name begins with system:, is too long, or has control characters or a space at an end");
    }
    return usernamePrefix + name;
  }

  /**
   * A group that cannot be used is left out, which only takes rights away. To refuse it would let
   * whoever may name a group lock its members out.
   */
  private List<String> groupsOf(Map<String, Object> claims) {
    Object claim = claims.get(groupsClaim);
    List<?> given = claim instanceof List<?> list ? list : Stream.ofNullable(claim).toList();
    List<String> groups =
        given.stream()
            .filter(group -> group instanceof String name && !name.isEmpty())
            .map(group -> groupsPrefix + group)
            .filter(
                group -> isUsable(group) && (onlyGroups.isEmpty() || onlyGroups.contains(group)))
            .toList();
    if (groups.size() > MOST_GROUPS) {
      throw new WeirException(
          "you are in more than %d groups; --oidc-group can name those that count"
              .formatted(MOST_GROUPS));
    }
    return groups;
  }

  private static boolean isUsable(String name) {
    return !name.startsWith(RESERVED)
        && name.length() <= LONGEST_NAME
        && Impersonation.isSendable(name);
  }
}
