package dev.weir.features.notification;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Event;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Key;
import dev.weir.values.tree.Digests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Reports what goes wrong outside a run, as a Warning event and a line in the log. */
final class Warnings {
  private final Controllers controllers;

  /** A Provider that is down would otherwise cost a request to the API server for each event. */
  private final Cache<List<String>, Boolean> recent =
      Caffeine.newBuilder().maximumSize(4096).expireAfterWrite(Duration.ofMinutes(1)).build();

  Warnings(Controllers controllers) {
    this.controllers = controllers;
  }

  void about(ApiKind<?> kind, ObjectMeta object, String reason, String message) {
    if (recent.asMap().putIfAbsent(List.of(object.uid(), reason, Digests.sha256(message)), true)
        != null) {
      return;
    }
    Scrubber scrubber = new Scrubber();
    controllers.log().about(kind, Key.of(object), scrubber).error(reason, message);
    controllers
        .events()
        .emit(
            new Event(
                kind,
                object,
                Notifications.CONTROLLER,
                Event.Severity.ERROR,
                reason,
                scrubber.scrub(message),
                Map.of(),
                Instant.now()));
  }
}
