package dev.weir.clients.helmrepo;

import dev.weir.clients.http.Content;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Response;
import dev.weir.clients.http.Route;
import dev.weir.clients.http.SecretData;
import dev.weir.clients.http.Urls;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.WeirException;

/**
 * A repository and all that gives access to it.
 *
 * @param authorization the HTTP header, or empty
 * @param passCredentials whether it also goes to other hosts that the index names
 */
public record HelmRemote(String url, String authorization, boolean passCredentials, Route route) {
  public static HelmRemote anonymous(String url) {
    return new HelmRemote(url, "", false, Route.DEFAULT);
  }

  /** The header for a Secret's {@code username} and {@code password}; empty if it has neither. */
  public static String authorizationOf(SecretData secret) {
    String username = secret.text("username");
    String password = secret.text("password");
    if (username.isEmpty() != password.isEmpty()) {
      throw new WeirException("'username' and 'password' must be set together");
    }
    return username.isEmpty() ? "" : Urls.basic(username, password);
  }

  /** Asks for the index. The status is 304 if it still has the given ETag, and else a success. */
  public Response index(Http http, String etag, Deadline deadline) {
    Response response = http.send(get(http, "index.yaml").header("If-None-Match", etag), deadline);
    return response.status() == 304 && !etag.isEmpty() ? response : response.requireSuccess();
  }

  public byte[] download(Http http, HelmIndex.Entry entry, Deadline deadline) {
    try (Response response =
        http.send(get(http, entry.url()).expecting(Content.GZIPPED), deadline)) {
      return response.requireSuccess().bytes(Limit.CHART_ARCHIVE_BYTES);
    }
  }

  /** A relative link keeps the repository's query, which may be its token. */
  private Request get(Http http, String link) {
    String[] parts = url.split("\\?", 2);
    String target = Urls.resolve(parts[0].replaceFirst("/*$", "/"), link);
    boolean own = Urls.mayShareCredentials(url, target);
    if (parts.length == 2 && own && !Urls.isHttp(link) && !target.contains("?")) {
      target += "?" + parts[1];
    }
    String login =
        authorization.isEmpty() ? Urls.embeddedAuthorization(url).orElse("") : authorization;
    return http.mirroredGet(target, own || passCredentials ? login : "").via(route);
  }

  @Override
  public String toString() {
    return Urls.display(url);
  }
}
