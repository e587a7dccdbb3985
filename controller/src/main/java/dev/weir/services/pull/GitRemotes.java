package dev.weir.services.pull;

import dev.weir.api.meta.GoDuration;
import dev.weir.api.source.GitRepositorySpec;
import dev.weir.clients.git.GitRemote;
import dev.weir.clients.github.GitHubApp;
import dev.weir.clients.github.GitHubTokens;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Route;
import dev.weir.clients.http.SecretData;
import dev.weir.clients.http.Urls;
import dev.weir.services.runtime.Failure;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import java.util.Optional;

/** Turns a GitRepository's URL, provider and Secrets into access to its server. */
public record GitRemotes(GitHubTokens gitHubTokens) {
  private static final String BAD_PROVIDER = "InvalidProviderConfiguration";

  public static boolean isGitHubApp(GitRepositorySpec spec) {
    return "github".equals(spec.provider());
  }

  public GitRemote of(GitRepositorySpec spec, Secrets secrets, Scrubber scrubber) {
    Route route = secrets.route(null, spec.proxySecretRef());
    if (isGitHubApp(spec)) {
      return secrets
          .read(spec.secretRef(), data -> asGitHubApp(spec, data, route, scrubber))
          .orElseThrow(() ->
              Failure.stall(
                  BAD_PROVIDER,
                  "spec.provider 'github' needs a secretRef with the keys of a GitHub App"));
    }
    return secrets
        .read(spec.secretRef(), data -> remoteOf(spec.url(), data, route))
        .orElseGet(() -> remoteOf(spec.url(), SecretData.EMPTY, route));
  }

  private GitRemote asGitHubApp(
      GitRepositorySpec spec, SecretData secret, Route route, Scrubber scrubber) {
    if (!Urls.isHttp(spec.url())) {
      throw new WeirException("a GitHub App needs an https URL");
    }
    Route secured = GitRemote.from(spec.url(), secret, route).route();
    GitHubApp app = GitHubApp.from(secret, GitHubApp.PUBLIC_API);
    // Asking now makes a refusal a failure of authentication, and not of Git.
    scrubber.hide(
        gitHubTokens.token(app, secured, Deadline.after(GoDuration.parse(spec.timeout()))));
    return new GitRemote(
        spec.url(), gitHubTokens.gitLogin(app, secured), Optional.empty(), secured);
  }

  private static GitRemote remoteOf(String url, SecretData secret, Route route) {
    if (GitHubApp.isIn(secret)) {
      throw Failure.retry(
          BAD_PROVIDER, "the Secret has the keys of a GitHub App: set spec.provider to 'github'");
    }
    if (url.startsWith("ssh:") && !(secret.has("identity") && secret.has("known_hosts"))) {
      throw new WeirException("an ssh URL needs a secretRef with 'identity' and 'known_hosts'");
    }
    return GitRemote.from(url, secret, route);
  }
}
