package dev.weir.clients.git;

import dev.weir.clients.http.Login;
import dev.weir.clients.http.Mirrors;
import dev.weir.clients.http.Route;
import dev.weir.clients.http.SecretData;
import dev.weir.clients.http.Tls;
import dev.weir.clients.http.Urls;
import dev.weir.values.fault.WeirException;
import java.util.Optional;

/** A repository and all that gives access to it. Equal remotes share their fetches. */
public record GitRemote(String url, Login login, Optional<SshIdentity> ssh, Route route) {
  public static GitRemote anonymous(String url) {
    return from(url, SecretData.EMPTY, Route.DEFAULT);
  }

  /** Reads the Secret of a GitRepository; its TLS keys replace those of the route. */
  public static GitRemote from(String url, SecretData secret, Route route) {
    Tls tls = Tls.from(secret);
    Optional<SshIdentity> ssh = Optional.empty();
    if (secret.has("identity")) {
      ssh =
          Optional.of(
              new SshIdentity(
                  secret.text("identity"), secret.text("password"), secret.text("known_hosts")));
    }
    return new GitRemote(
        url,
        new Login.Fixed(authorization(url, secret)),
        ssh,
        tls.equals(Tls.SYSTEM) ? route : new Route(tls, route.proxy()));
  }

  private static String authorization(String url, SecretData secret) {
    if (!Urls.isHttp(url)) {
      return "";
    }
    if (secret.has("bearerToken")) {
      return "Bearer " + secret.text("bearerToken").strip();
    }
    // As in Flux, the URL fills in each half that the Secret lacks: Azure DevOps' URLs name a user.
    String username = secret.text("username");
    // Beside a key and with no user, the password is the key's passphrase, which no server may see.
    String password = username.isEmpty() && secret.has("identity") ? "" : secret.text("password");
    username = username.isEmpty() ? Urls.username(url) : username;
    if (username.isEmpty() && !password.isEmpty()) {
      throw new WeirException("'password' requires 'username' to be set, or a user in the URL");
    }
    password = password.isEmpty() ? Urls.password(url) : password;
    return (username + password).isEmpty() ? "" : Urls.basic(username, password);
  }

  /** Refuses every URL but http, https and ssh: JGit would also read the pod's own files. */
  public static String checkUrl(String url) {
    if (!Urls.isHttp(url) && !url.matches("ssh://([^/\\s]+@)?[\\w\\[][^/@\\s]*/\\S+")) {
      throw new WeirException(
          "\"%s\" is not a Git URL: write it as https://host/path or ssh://user@host/path"
              .formatted(Urls.display(url)));
    }
    return url;
  }

  /** Another repository. An SSH key may serve anywhere, since using it does not reveal it. */
  GitRemote sibling(String otherUrl) {
    Login shared = Urls.mayShareCredentials(url, otherUrl) ? login : Login.NONE;
    // A user with no password, as in Azure DevOps' URLs, does not replace a login that has one.
    boolean hasOwn = shared.equals(Login.NONE) || !Urls.password(otherUrl).isEmpty();
    return new GitRemote(otherUrl, hasOwn ? loginIn(otherUrl).orElse(shared) : shared, ssh, route);
  }

  GitRemote mirrored(Mirrors mirrors) {
    String target = mirrors.rewrite(url);
    Login kept = mirrors.keepsCredentials(url) ? login : Login.NONE;
    return new GitRemote(
        Urls.withoutCredentials(target),
        kept.equals(Login.NONE) ? loginIn(target).orElse(kept) : kept,
        ssh,
        route);
  }

  private static Optional<Login> loginIn(String url) {
    return Urls.embeddedAuthorization(url).map(Login.Fixed::new);
  }

  @Override
  public String toString() {
    return Urls.display(url);
  }
}
