package dev.weir.features.notification;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.notification.Alert;
import dev.weir.api.notification.Provider;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Store;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import io.prometheus.client.Counter;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Takes events, and sees each to the Providers of the Alerts that match it. */
final class Dispatcher {
  private static final String FAILED = "NotificationDispatchFailed";

  private final Controllers controllers;
  private final Delivery delivery;
  private final Warnings warnings;
  private final Limits limits;
  private final Store<Alert> alertStore;
  private final Store<Provider> providers;
  private final Map<Key, AlertRules> alerts = new ConcurrentHashMap<>();
  private final Cache<String, Boolean> seen;
  private final Lanes<String> inbox;
  private final Lanes<Key> outboxes;
  private final Counter results;

  Dispatcher(
      Controllers controllers,
      Delivery delivery,
      Warnings warnings,
      Limits limits,
      Duration rateLimit) {
    this.controllers = controllers;
    this.delivery = delivery;
    this.warnings = warnings;
    this.limits = limits;
    this.alertStore = controllers.store(Alert.KIND);
    this.providers = controllers.store(Provider.KIND);
    this.seen = Caffeine.newBuilder().maximumSize(100_000).expireAfterWrite(rateLimit).build();
    this.inbox = new Lanes<>(limits.get(Limit.EVENT_BACKLOG_BYTES), controllers.log()::bug);
    this.outboxes = new Lanes<>(limits.get(Limit.EVENT_BACKLOG_BYTES), controllers.log()::bug);
    this.results =
        Counter.build("weir_notifications_total", "Events for Providers, by what became of them.")
            .labelNames("result")
            .register(controllers.metrics().registry());
    alertStore.onChange((key, alert) ->
        alert.ifPresentOrElse(each -> alerts.put(key, rulesOf(each)), () -> alerts.remove(key)));
  }

  private AlertRules rulesOf(Alert alert) {
    return new AlertRules(alert, (reason, message) -> warn(alert, reason, message));
  }

  /** Returns at once: false if the rate limit refuses the event as a repeat. */
  boolean offer(Notice notice) {
    if (seen.asMap().putIfAbsent(notice.identity(), true) != null) {
      return false;
    }
    long bytes = notice.bytes();
    results.labels("dropped").inc(inbox.add("all", bytes, () -> route(notice, bytes)));
    return true;
  }

  private void route(Notice notice, long bytes) {
    try {
      alertStore.awaitFirstList();
    } catch (WeirException e) {
      results.labels("dropped").inc();
      controllers
          .log()
          .error("dropped an event of " + notice.subject(), WeirException.messageOf(e));
      return;
    }
    for (AlertRules rules : alerts.values()) {
      if (rules.concerns(notice) && mayHear(rules.alert(), notice)) {
        Key provider = providerOf(rules.alert());
        int dropped = outboxes.add(provider, bytes, () -> send(notice, rules));
        if (dropped > 0) {
          results.labels("dropped").inc(dropped);
          String subject = "dropped the oldest events for Provider '%s'".formatted(provider);
          warn(
              rules.alert(),
              FAILED,
              WeirException.messageOf(limits.exceeded(Limit.EVENT_BACKLOG_BYTES, subject)));
        }
      }
    }
  }

  private boolean mayHear(Alert alert, Notice notice) {
    String namespace = notice.subject().key().namespace();
    boolean allowed = controllers.settings().mayRefer(alert.metadata().namespace(), namespace);
    if (!allowed) {
      warn(
          alert,
          FAILED,
          "events of the namespace '%s' are refused: cross-namespace references have been blocked"
              .formatted(namespace));
    }
    return allowed;
  }

  private void send(Notice notice, AlertRules rules) {
    Alert alert = rules.alert();
    if (!rules.passes(notice, () -> labelsOf(notice.subject(), alert))) {
      return;
    }
    Key key = providerOf(alert);
    try {
      Provider provider =
          providers
              .get(key)
              .orElseThrow(() -> new WeirException("not found" + providers.hintFor(key)));
      if (!provider.spec().suspend() && ProviderType.of(provider.spec()).wants(notice)) {
        delivery.send(provider, rules.message(notice));
        results.labels("sent").inc();
      }
    } catch (WeirException e) {
      results.labels("failed").inc();
      warn(
          alert,
          FAILED,
          "failed to send an event of %s to Provider '%s': %s"
              .formatted(notice.subject(), key, e.getMessage()));
    }
  }

  private Optional<Map<String, String>> labelsOf(Notice.Subject subject, Alert alert) {
    if (subject.labels().isPresent()) {
      return subject.labels();
    }
    KubeClient kube = controllers.kube();
    try {
      ResourceType type = kube.discovery().require(subject.apiVersion(), subject.kind());
      JsonNode live =
          kube.get(type.ref(subject.key().namespace(), subject.key().name()))
              .orElseThrow(() -> new WeirException("not found"));
      return Optional.of(KubeJson.textsOf(live.at("/metadata/labels")));
    } catch (WeirException e) {
      warn(
          alert,
          "SourceFetchFailed",
          "cannot read the labels of %s: %s".formatted(subject, e.getMessage()));
      return Optional.empty();
    }
  }

  private static Key providerOf(Alert alert) {
    return new Key(alert.metadata().namespace(), alert.spec().providerRef().name());
  }

  private void warn(Alert alert, String reason, String message) {
    warnings.about(Alert.KIND, alert.metadata(), reason, message);
  }
}
