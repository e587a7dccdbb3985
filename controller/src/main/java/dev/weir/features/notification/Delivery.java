package dev.weir.features.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.notification.Provider;
import dev.weir.clients.github.GitHubTokens;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Request;
import dev.weir.clients.kube.KubeJson;
import dev.weir.services.pull.Secrets;
import dev.weir.services.runtime.SpecDuration;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Sends one message to one Provider. Its errors hold no credential and no address. */
final class Delivery {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);

  private final Http http;
  private final SecretReader secrets;
  private final CommitStatuses statuses;
  private final Duration firstPause;

  Delivery(Http http, GitHubTokens tokens, SecretReader secrets, Duration firstPause) {
    this.http = http;
    this.secrets = secrets;
    this.statuses = new CommitStatuses(tokens, http.limits());
    this.firstPause = firstPause;
  }

  void send(Provider provider, Message message) {
    ProviderType type = ProviderType.of(provider.spec());
    Scrubber scrubber = new Scrubber();
    try {
      Destination to = Destination.of(provider, secretsOf(provider, scrubber), scrubber);
      send(
          type,
          message,
          new RetryingSender(http, to, Deadline.after(timeoutOf(provider)), firstPause));
    } catch (WeirException e) {
      // The path of a webhook is its password, also where the spec holds it or a redirect led.
      throw new WeirException(
          scrubber.scrub(
              WeirException.messageOf(e).replaceAll("(?i)https?://\\S*[^\\s:]", "its address")));
    }
  }

  private void send(ProviderType type, Message message, RetryingSender sender) {
    Destination to = sender.destination();
    switch (type) {
      case GENERIC -> sender.send(generic(message, to));
      case GENERIC_HMAC -> {
        String signature =
            Hmac.header(to.requireToken().getBytes(UTF_8), KubeJson.write(message.json()));
        sender.send(generic(message, to).header("X-Signature", signature));
      }
      case SLACK -> Chats.requireSlackSuccess(sender.send(Chats.slack(message, to)));
      case DISCORD -> sender.send(Chats.discord(message, to));
      case MSTEAMS -> sender.send(Chats.teams(message, to));
      case TELEGRAM -> sender.send(Chats.telegram(message, to));
      case ALERTMANAGER -> Alertmanager.fire(message, sender);
      case GITHUB -> statuses.set(Forge.GITHUB, message, sender);
      case GITLAB -> statuses.set(Forge.GITLAB, message, sender);
      case GITEA -> statuses.set(Forge.GITEA, message, sender);
    }
  }

  private static Request generic(Message message, Destination to) {
    return RetryingSender.post(to.url(), message.json())
        .header("Gotk-Component", message.notice().controller());
  }

  private Secrets secretsOf(Provider provider, Scrubber scrubber) {
    String namespace = provider.metadata().namespace();
    return new Secrets(
        namespace,
        name -> {
          Optional<Map<String, byte[]>> secret = secrets.read(new Key(namespace, name));
          secret.ifPresent(
              data -> data.values().forEach(value -> scrubber.hide(new String(value, UTF_8))));
          return secret;
        });
  }

  private static Duration timeoutOf(Provider provider) {
    String timeout = provider.spec().timeout();
    return timeout == null ? DEFAULT_TIMEOUT : SpecDuration.of("timeout", timeout);
  }
}
