package dev.weir.engines.release;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.engines.chart.Document;
import dev.weir.engines.chart.Hook;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.manifest.SecretValue;
import dev.weir.values.yaml.YamlWriter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Keeps what a chart generates only at its install, when the install is rendered a second time.
 *
 * <p>A chart may draw a password in an install hook, or {@code if .Release.IsInstall} and at
 * upgrades look it up or leave its Secret out. The first attempt's database may already have that
 * password. So a field keeps its earlier value if it is random and an upgrade would not have
 * changed it. Any other random field that quotes such a value, as a URL quotes a password, follows
 * it.
 */
public final class GeneratedValues {
  /** A shorter text may be part of another random value by chance. */
  private static final int SHORTEST_QUOTE = 5;

  private static final JsonNode MISSING = MissingNode.getInstance();

  /** The earlier text for each newly drawn one that gives way to it. */
  private final Map<String, String> kept = new LinkedHashMap<>();

  private GeneratedValues() {}

  /** One node as this render, its twin, an upgrade and the earlier attempt have it. */
  private record Versions(JsonNode value, JsonNode twin, JsonNode later, JsonNode old) {
    Versions at(String key) {
      return new Versions(value.path(key), twin.path(key), later.path(key), old.path(key));
    }

    Versions at(int index) {
      return new Versions(value.path(index), twin.path(index), later.path(index), old.path(index));
    }
  }

  /**
   * Gives the install with the earlier values.
   *
   * @param again another render as an install, which shows what is random
   * @param upgrade a render as an upgrade; empty if the chart refuses that
   * @param started the hooks that earlier attempts have run, newest first
   */
  public static ReleaseManifest keep(
      ReleaseManifest install,
      ReleaseManifest again,
      Optional<ReleaseManifest> upgrade,
      ReleasedObjects released,
      List<PlacedHook> started) {
    List<Versions> objects =
        objectsOf(
            install, again, upgrade.map(ReleaseManifest::documents).orElse(List.of()), released);
    List<Versions> hooks =
        hooksOf(install, again, upgrade.map(GeneratedValues::placed).orElse(List.of()), started);
    GeneratedValues values = new GeneratedValues();
    // A quote may come before the value that it quotes, so a first pass only learns what is kept.
    objects.forEach(values::merge);
    hooks.forEach(values::merge);
    return new ReleaseManifest(
        IntStream.range(0, objects.size())
            .mapToObj(i -> with(install.documents().get(i), values.merge(objects.get(i))))
            .toList(),
        IntStream.range(0, hooks.size())
            .mapToObj(i -> with(install.hooks().get(i), values.merge(hooks.get(i))))
            .toList(),
        install.warnings());
  }

  private static List<Versions> objectsOf(
      ReleaseManifest install,
      ReleaseManifest again,
      List<Document> upgrade,
      ReleasedObjects released) {
    Map<ObjectId, JsonNode> twins = byId(again.documents());
    Map<ObjectId, JsonNode> upgraded = byId(upgrade);
    return install.documents().stream()
        .map(Document::content)
        .map(object -> {
          ObjectId id = ObjectId.of(object);
          JsonNode twin = twins.getOrDefault(id, MISSING);
          JsonNode old = twin.equals(object) ? null : released.get(id).orElse(null);
          return new Versions(
              object, twin, upgraded.getOrDefault(id, MISSING), old == null ? MISSING : old);
        })
        .toList();
  }

  private static List<Versions> hooksOf(
      ReleaseManifest install,
      ReleaseManifest again,
      List<PlacedHook> upgrade,
      List<PlacedHook> started) {
    List<PlacedHook> hooks = placed(install);
    List<PlacedHook> twins = placed(again);
    return IntStream.range(0, hooks.size())
        .mapToObj(i -> {
          PlacedHook hook = hooks.get(i);
          List<Hook.Event> events = install.hooks().get(i).events();
          boolean runsAtUpgrades =
              events.contains(Hook.Event.PRE_UPGRADE) || events.contains(Hook.Event.POST_UPGRADE);
          JsonNode old = find(hook, hooks, started);
          return new Versions(
              hook.document().content(),
              find(hook, hooks, twins),
              runsAtUpgrades ? find(hook, hooks, upgrade) : old,
              old);
        })
        .toList();
  }

  /**
   * The same hook in another render: by its name, or else by its place if that one's name is gone.
   */
  private static JsonNode find(PlacedHook hook, List<PlacedHook> all, List<PlacedHook> others) {
    List<PlacedHook> named = others.stream().filter(hook::hasNameOf).toList();
    return named.stream()
        .filter(hook::hasEventsOf)
        .findFirst()
        .or(() -> named.stream().findFirst())
        .or(() ->
            others.stream()
                .filter(other -> other.place().equals(hook.place()))
                .filter(other -> all.stream().noneMatch(other::hasNameOf))
                .findFirst())
        .map(other -> other.document().content())
        .orElse(MISSING);
  }

  private JsonNode merge(Versions object) {
    boolean isSecret = ObjectId.of(object.value()).is("", "Secret");
    return merge(object, isSecret, false);
  }

  private JsonNode merge(Versions node, boolean isSecret, boolean isBase64) {
    if (node.value().equals(node.twin())) {
      return node.value();
    }
    if (node.value() instanceof ObjectNode map) {
      ObjectNode merged = map.objectNode();
      map.forEachEntry((key, _) ->
          merged.set(
              key, merge(node.at(key), isSecret, isBase64 || (isSecret && key.equals("data")))));
      return merged;
    }
    if (node.value().isArray()) {
      ArrayNode merged = JsonNodeFactory.instance.arrayNode();
      for (int i = 0; i < node.value().size(); i++) {
        merged.add(merge(node.at(i), isSecret, isBase64));
      }
      return merged;
    }
    return mergeValue(node, isSecret, isBase64);
  }

  private JsonNode mergeValue(Versions node, boolean isSecret, boolean isBase64) {
    String drawn = textOf(node.value(), isBase64);
    String twin = textOf(node.twin(), isBase64);
    String text = withKeptQuotes(drawn);
    boolean onlyQuotes = text.equals(withKeptQuotes(twin));
    boolean staysAtUpgrades =
        node.later().equals(node.old()) || (isSecret && node.later().isMissingNode());
    if (onlyQuotes) {
      // The text around the quotes may be new, such as the host of a URL.
      kept.replace(drawn, text);
      kept.replace(twin, text);
    } else if (node.twin().isValueNode() && node.old().isValueNode() && staysAtUpgrades) {
      kept.put(drawn, textOf(node.old(), isBase64));
      kept.put(twin, textOf(node.old(), isBase64));
      return node.old();
    } else if (drawn.length() >= SHORTEST_QUOTE) {
      text = kept.getOrDefault(drawn, text);
    }
    return text.equals(drawn) || !node.value().isTextual()
        ? node.value()
        : TextNode.valueOf(isBase64 ? SecretValue.encode(text, ISO_8859_1) : text);
  }

  /** Replaces the kept values that are a part of the text, and not all of it. */
  private String withKeptQuotes(String drawn) {
    String text = drawn;
    for (Map.Entry<String, String> entry : kept.entrySet()) {
      if (entry.getKey().length() >= SHORTEST_QUOTE && !entry.getKey().equals(drawn)) {
        text = text.replace(entry.getKey(), entry.getValue());
      }
    }
    return text;
  }

  private static String textOf(JsonNode value, boolean isBase64) {
    return isBase64 ? SecretValue.decode(value.asText(), ISO_8859_1) : value.asText();
  }

  private static Hook with(Hook hook, JsonNode content) {
    return new Hook(
        with(hook.document(), content),
        hook.events(),
        hook.weight(),
        hook.deletePolicies(),
        hook.outputLogPolicies());
  }

  private static Document with(Document document, JsonNode content) {
    return content.equals(document.content())
        ? document
        : new Document(
            document.source(),
            YamlWriter.STANDARD.write(content),
            document.kind(),
            ObjectId.of(content).name(),
            content);
  }

  private static List<PlacedHook> placed(ReleaseManifest manifest) {
    return PlacedHook.allOf(manifest.hooks().stream().map(Hook::document).toList());
  }

  private static Map<ObjectId, JsonNode> byId(List<Document> documents) {
    Map<ObjectId, JsonNode> bodies = new HashMap<>();
    documents.forEach(document -> bodies.put(ObjectId.of(document.content()), document.content()));
    return bodies;
  }
}
