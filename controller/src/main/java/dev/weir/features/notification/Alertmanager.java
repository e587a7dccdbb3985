package dev.weir.features.notification;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.http.Request;
import dev.weir.clients.kube.KubeJson;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The request that fires an alert in Prometheus's Alertmanager. */
final class Alertmanager {
  /** From its first letter on. As in Unicode, a dot, colon or apostrophe may join two letters. */
  private static final Pattern WORD =
      Pattern.compile("(\\p{L})((?:[\\p{L}\\p{N}_]|(?<=\\p{L})[.:'](?=\\p{L}))*+)");

  private Alertmanager() {}

  /**
   * Labels have the names that Flux gives them, which routes and silences match. Alertmanager
   * before 0.27 refuses the whole alert for one such as {@code app-version}, and then gets {@code
   * app_version}.
   */
  static void fire(Message message, RetryingSender sender) {
    try {
      sender.send(request(message, sender.destination(), key -> key));
    } catch (RetryingSender.InvalidRequestException e) {
      if (message.metadata().keySet().stream().allMatch(key -> classicName(key).equals(key))) {
        throw e;
      }
      sender.send(request(message, sender.destination(), Alertmanager::classicName));
    }
  }

  private static Request request(Message message, Destination to, UnaryOperator<String> labelName) {
    Notice notice = message.notice();
    ArrayNode alerts = KubeJson.array();
    ObjectNode alert =
        alerts.addObject().put("status", "firing").put("startsAt", notice.timestamp());
    ObjectNode annotations = alert.putObject("annotations").put("message", notice.message());
    ObjectNode labels = alert.putObject("labels");
    message
        .metadata()
        .forEach((key, value) ->
            (key.equals("summary") ? annotations : labels).put(labelName.apply(key), value));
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

  private static String classicName(String key) {
    return key.replaceAll("\\W", "_").replaceFirst("^(?=\\d|$)", "_");
  }

  /** As Flux does it: {@code BuildFailed} is one word, and so becomes {@code Buildfailed}. */
  static String titleCase(String reason) {
    return WORD.matcher(reason)
        .replaceAll(word ->
            word.group(1).toUpperCase(Locale.ROOT) + word.group(2).toLowerCase(Locale.ROOT));
  }
}
