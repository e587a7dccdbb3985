package dev.weir.features.notification;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.notification.Provider;
import dev.weir.clients.github.GitHubApp;
import dev.weir.clients.github.GitHubTokens;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.time.Duration;

/** Sets the statuses of commits, unless they say so already: GitHub takes only 1000 of a name. */
final class CommitStatuses {
  private record Place(String providerUid, Forge.Repository repository, String sha, String name) {}

  private final GitHubTokens tokens;
  private final Limits limits;

  /** Every good run repeats its status, which would use up the forge's rate limit. */
  private final Cache<Place, CommitStatus> known =
      Caffeine.newBuilder().maximumSize(20_000).expireAfterWrite(Duration.ofDays(1)).build();

  CommitStatuses(GitHubTokens tokens, Limits limits) {
    this.tokens = tokens;
    this.limits = limits;
  }

  void set(Forge forge, Message message, RetryingSender sender) {
    Provider provider = sender.destination().provider();
    Forge.Repository repository = forge.repository(sender.destination().address());
    CommitStatus status = CommitStatus.of(message, provider, limits);
    Place place = new Place(provider.metadata().uid(), repository, status.sha(), status.name());
    if (status.equals(known.getIfPresent(place))) {
      return;
    }
    // A request that fails may still have been carried out.
    known.invalidate(place);
    String token = token(forge, repository, sender);
    JsonNode listed =
        Bodies.json(sender.send(forge.authorized(forge.list(repository, status), token)))
            .orElseThrow(() -> new WeirException("the list of statuses is not JSON"));
    if (!forge.isListed(status, listed)) {
      sender.send(forge.authorized(forge.create(repository, status), token));
    }
    known.put(place, status);
  }

  private String token(Forge forge, Forge.Repository repository, RetryingSender sender) {
    Destination to = sender.destination();
    if (forge == Forge.GITHUB && to.token().isEmpty() && GitHubApp.isIn(to.secret())) {
      return tokens.token(
          GitHubApp.from(to.secret(), repository.api()), to.route(), sender.deadline());
    }
    // A Secret for Git, which has the token as its password, may serve here too.
    String password = to.secret().text("password").strip();
    return to.token().isEmpty() && !password.isEmpty() ? password : to.requireToken();
  }
}
