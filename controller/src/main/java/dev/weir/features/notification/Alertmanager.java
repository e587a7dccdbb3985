package dev.weir.features.notification;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.http.Request;
import dev.weir.clients.kube.KubeJson;
import java.util.Locale;

/** The request that fires an alert in Prometheus's Alertmanager. */
final class Alertmanager {
  private Alertmanager() {}

  static Request request(Message message, Destination to) {
    Notice notice = message.notice();
    ArrayNode alerts = KubeJson.array();
    ObjectNode alert = alerts.addObject().put("startsAt", notice.timestamp());
    ObjectNode annotations = alert.putObject("annotations").put("message", notice.message());
    ObjectNode labels = alert.putObject("labels");
    message
        .metadata()
        .forEach((key, value) ->
            (key.equals("summary") ? annotations : labels).put(labelName(key), value));
    labels
        .put("alertname", "Flux" + notice.subject().kind() + titleCase(notice.reason()))
        .put("severity", notice.severity())
        .put("reason", notice.reason())
        .put("kind", notice.subject().kind())
        .put("name", notice.subject().key().name())
        .put("namespace", notice.subject().key().namespace())
        .put("reportingcontroller", notice.controller());
    return RetryingSender.post(to.url(), alerts).authorization(to.authorization());
  }

  /** One name such as {@code app-version} makes an older Alertmanager refuse the whole alert. */
  private static String labelName(String key) {
    return key.replaceAll("\\W", "_").replaceFirst("^(?=\\d|$)", "_");
  }

  private static String titleCase(String reason) {
    return reason.isEmpty()
        ? ""
        : reason.substring(0, 1).toUpperCase(Locale.ROOT) + reason.substring(1);
  }
}
