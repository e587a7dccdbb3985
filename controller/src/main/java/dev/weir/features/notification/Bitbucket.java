package dev.weir.features.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Urls;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.WeirException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The build statuses of one commit in Bitbucket Cloud or Data Center. A status replaces the one of
 * the same key.
 *
 * @param existing where the status of this key is read
 * @param builds where it is posted
 */
record Bitbucket(String existing, String builds, ObjectNode build) {
  private static final int LONGEST_NAME = 255;

  static void setInCloud(CommitStatus status, RetryingSender sender) {
    Destination to = sender.destination();
    cloud(to.address(), status).set(cloudAuthorization(to.requireToken()), sender);
  }

  static void setInServer(CommitStatus status, RetryingSender sender) {
    Destination to = sender.destination();
    if (to.authorization().isEmpty()) {
      throw new WeirException(
          "it needs a secretRef with the key 'token', or 'username' and 'password'");
    }
    server(to.address(), status).set(to.authorization(), sender);
  }

  static Bitbucket cloud(String address, CommitStatus status) {
    RepositoryAddress repository = RepositoryAddress.parse(address);
    // The token of another server must not go to the cloud.
    if (!Urls.host(repository.server()).matches("(.+\\.)?bitbucket\\.org")) {
      throw new WeirException("its address is not of bitbucket.org: use the type bitbucketserver");
    }
    if (!repository.path().matches("[\\w.-]+/[\\w.-]+")) {
      throw new WeirException(RepositoryAddress.NO_REPOSITORY);
    }
    String builds =
        "https://api.bitbucket.org/2.0/repositories/%s/commit/%s/statuses/build"
            .formatted(repository.path(), status.sha());
    return new Bitbucket(
        builds + "/" + keyOf(status),
        builds,
        build(status, status.object(), "https://bitbucket.org"));
  }

  /** {@code user:password}, or else an access token. */
  static String cloudAuthorization(String token) {
    int colon = token.indexOf(':');
    return colon < 0
        ? "Bearer " + token
        : Urls.basic(token.substring(0, colon), token.substring(colon + 1));
  }

  private static Bitbucket server(String address, CommitStatus status) {
    RepositoryAddress repository = RepositoryAddress.parse(address);
    Matcher path = Pattern.compile("(.*)/scm/([^/]+)/([^/]+)").matcher("/" + repository.path());
    if (!path.matches()) {
      throw new WeirException(
          "its address must be an HTTP clone URL, which ends in /scm/<project>/<repository>");
    }
    String builds =
        "%s%s/rest/api/latest/projects/%s/repos/%s/commits/%s/builds"
            .formatted(
                repository.server(), path.group(1), path.group(2), path.group(3), status.sha());
    // Its pages show the name and not the description.
    String name = "%s [%s]".formatted(status.object(), status.description());
    return new Bitbucket(
        builds + "?key=" + keyOf(status),
        builds,
        build(status, name, Urls.withoutCredentials(address)));
  }

  private static ObjectNode build(CommitStatus status, String name, String link) {
    return KubeJson.object()
        .put("key", keyOf(status))
        .put("state", status.state().choose("SUCCESSFUL", "INPROGRESS", "FAILED"))
        .put("name", ChatText.cut(name, LONGEST_NAME))
        .put("description", status.description())
        .put("url", link);
  }

  /** A key has at most 40 characters. This one is Flux's. */
  private static String keyOf(CommitStatus status) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-1").digest(status.name().getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("the JVM lacks SHA-1", e);
    }
  }

  private void set(String authorization, RetryingSender sender) {
    JsonNode found = sender.find(Request.get(existing).authorization(authorization));
    if (!Stream.of("state", "name", "description")
        .allMatch(field -> found.path(field).equals(build.path(field)))) {
      sender.send(
          RetryingSender.post(builds, build)
              .authorization(authorization)
              // Data Center otherwise may take the request for a forged one of a browser.
              .header("X-Atlassian-Token", "no-check")
              .header("X-Requested-With", "XMLHttpRequest"));
    }
  }
}
