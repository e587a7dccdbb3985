package dev.weir.features.notification;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.http.Request;
import dev.weir.clients.http.Urls;
import dev.weir.clients.kube.KubeJson;
import dev.weir.values.fault.WeirException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The requests for chat services. Each puts the text where that service reads no markup. */
final class Chats {
  private static final int SLACK_TEXT = 3000;
  private static final int SLACK_PREVIEW = 500;
  private static final int DISCORD_DESCRIPTION = 4096;
  private static final int DISCORD_USERNAME = 80;
  private static final int TELEGRAM_TEXT = 4096;

  /** With the card around them, these stay under 28 KB in UTF-8 and in UTF-16. */
  private static final int TEAMS_TEXT = 4000;

  private static final int TEAMS_BLOCKS = 50;

  private Chats() {}

  static Request slack(Message message, Destination to) {
    String title = ChatText.title(message.notice());
    // Notifications show this text, in which Slack reads links and mentions even with no mrkdwn.
    String preview =
        (title + "\n" + ChatText.body(message, SLACK_PREVIEW))
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;");
    ObjectNode json =
        KubeJson.object()
            .put("text", preview)
            .put("mrkdwn", false)
            .put("unfurl_links", false)
            .put("unfurl_media", false);
    putUnlessEmpty(json, "channel", to.channel());
    putUnlessEmpty(json, "username", to.username(message.notice()));
    ArrayNode blocks = json.putArray("blocks");
    for (String text : List.of(title, ChatText.body(message, SLACK_TEXT))) {
      blocks
          .addObject()
          .put("type", "section")
          .putObject("text")
          .put("type", "plain_text")
          .put("text", text)
          .put("emoji", false);
    }
    return RetryingSender.post(to.url(), json)
        .header("Content-Type", "application/json; charset=utf-8")
        .authorization(to.token().isEmpty() ? "" : "Bearer " + to.token());
  }

  /** Slack's Web API refuses with the status 200. An incoming webhook's answer is not JSON. */
  static void requireSlackSuccess(byte[] answer) {
    JsonNode json = Bodies.json(answer).orElseGet(KubeJson::object);
    if (!json.path("ok").asBoolean(true)) {
      String code = json.path("error").asText();
      throw new WeirException(
          "Slack refused it" + (code.matches("[a-z_]{1,60}") ? ": " + code : ""));
    }
  }

  static Request discord(Message message, Destination to) {
    Notice notice = message.notice();
    String fenced = "```\n%s\n```";
    ObjectNode json = KubeJson.object();
    putUnlessEmpty(json, "username", ChatText.cut(to.username(notice), DISCORD_USERNAME));
    json.putObject("allowed_mentions").putArray("parse");
    json.putArray("embeds")
        .addObject()
        .put("title", ChatText.title(notice))
        .put(
            "description",
            fenced.formatted(ChatText.body(message, DISCORD_DESCRIPTION - fenced.length())))
        .put("color", notice.isError() ? 0xd03030 : 0x30a050);
    // An address may name the Slack-compatible endpoint, which cannot turn mentions off.
    String url = to.url().replaceFirst("/slack/?(?=\\?|$)", "");
    return RetryingSender.post(Urls.withParameter(url, "wait", "true"), json);
  }

  static Request teams(Message message, Destination to) {
    ObjectNode json = KubeJson.object().put("type", "message");
    ObjectNode card =
        json.putArray("attachments")
            .addObject()
            .put("contentType", "application/vnd.microsoft.card.adaptive")
            .putObject("content")
            .put("$schema", "http://adaptivecards.io/schemas/adaptive-card.json")
            .put("type", "AdaptiveCard")
            .put("version", "1.2");
    ArrayNode blocks = card.putArray("body");
    addTextRun(blocks, ChatText.title(message.notice()))
        .put("weight", "bolder")
        .put("color", message.notice().isError() ? "attention" : "default");
    for (String line : ChatText.body(message, TEAMS_TEXT).split("\n+", TEAMS_BLOCKS)) {
      addTextRun(blocks, line);
    }
    return RetryingSender.post(to.url(), json);
  }

  /** A TextBlock would read Markdown. */
  private static ObjectNode addTextRun(ArrayNode blocks, String text) {
    return blocks
        .addObject()
        .put("type", "RichTextBlock")
        .putArray("inlines")
        .addObject()
        .put("type", "TextRun")
        .put("text", text);
  }

  static Request telegram(Message message, Destination to) {
    Matcher channel = Pattern.compile("([^:]+)(?::(\\d{1,18}))?").matcher(to.channel());
    if (!channel.matches()) {
      throw new WeirException(
          "spec.channel must be a chat's id or @name, with :<topic id> for a topic");
    }
    if (!to.requireToken().matches("[\\w:-]+")) {
      throw new WeirException("the Secret's 'token' is not the token of a Telegram bot");
    }
    String title = ChatText.title(message.notice());
    String body = ChatText.body(message, TELEGRAM_TEXT - title.length() - 1);
    ObjectNode json =
        KubeJson.object().put("chat_id", channel.group(1)).put("text", title + "\n" + body);
    if (channel.group(2) != null) {
      json.put("message_thread_id", Long.parseLong(channel.group(2)));
    }
    ArrayNode entities = json.putArray("entities");
    entities.addObject().put("type", "code").put("offset", 0).put("length", title.length());
    entities
        .addObject()
        .put("type", "pre")
        .put("offset", title.length() + 1)
        .put("length", body.length());
    json.putObject("link_preview_options").put("is_disabled", true);
    String api = to.address().isEmpty() ? "https://api.telegram.org" : to.url();
    return RetryingSender.post(
        api.replaceFirst("/+$", "") + "/bot" + to.token() + "/sendMessage", json);
  }

  private static void putUnlessEmpty(ObjectNode json, String field, String value) {
    if (!value.isEmpty()) {
      json.put(field, value);
    }
  }
}
