package dev.weir.values.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Removes Secret values and URL credentials from text. Whoever reads a secret tells the scrubber of
 * that run, and every message passes through it on its way to a log, event, status or diff.
 */
public final class Scrubber {
  public static final String MASK = "***";

  /** A shorter value is masked only as a whole word, or "a" would garble every message. */
  private static final int SHORTEST_FRAGMENT = 6;

  private static final Pattern YAML_SYNTAX = Pattern.compile("[\\s,\\[{'\"\\\\]|^0");
  private static final Pattern SEPARATORS = Pattern.compile("[\\s'\"\\\\]");

  private static final Pattern URL_CREDENTIALS = Pattern.compile("(?<=://)(?!git@)[^/\\s]+@");

  /**
   * Objects and files, as messages name them. A Secret's user name is often also its application's
   * name; masking that there would spoil the message, and give the value away.
   */
  private static final String NAMES =
      "(?<![^\\s'\"(\\[])(?:[A-Z][A-Za-z0-9]*+(?:/[a-z0-9.:-]++){1,2}|[\\w./-]{1,300}\\.(?:ya?ml|json)\\b)";

  private final Set<String> secrets = ConcurrentHashMap.newKeySet();
  private final Set<String> allowed = ConcurrentHashMap.newKeySet();
  private final Map<String, String> rewordings = new ConcurrentHashMap<>();

  /**
   * By an object's kind and name, with and without its namespace, the values of the variables that
   * were substituted in it.
   */
  private final Map<String, Set<String>> substituted = new ConcurrentHashMap<>();

  /** Those of them that an expression has changed, as {@code ${x:0:3}} does, with their object. */
  private final Set<List<String>> transformed = ConcurrentHashMap.newKeySet();

  private volatile boolean wentIntoAll;
  private final String publicNames;

  public Scrubber() {
    this.publicNames = NAMES;
  }

  /** For the messages of one object, whose own {@code namespace/name} is no secret either. */
  public Scrubber(String subject) {
    this.publicNames = NAMES + "|" + Pattern.quote(subject);
  }

  /** Hides a value in each form that a message may hold it. */
  public void hide(String value) {
    if (value.isBlank()) {
      return;
    }
    secrets.add(value.strip());
    // Substitution joins the lines of a variable.
    secrets.add(value.replace("\n", "").strip());
    secrets.add(new String(JsonStringEncoder.getInstance().quoteAsString(value)));
    secrets.add(Base64.getEncoder().encodeToString(value.getBytes(UTF_8)));
    value
        .lines()
        .map(String::strip)
        .filter(line -> line.length() >= SHORTEST_FRAGMENT)
        .forEach(secrets::add);
  }

  /** Hides all that another scrubber does. */
  public void include(Scrubber other) {
    secrets.addAll(other.secrets);
    transformed.addAll(other.transformed);
    other.substituted.forEach((object, values) -> substitutedIn(object).addAll(values));
  }

  /** Has each of these texts replaced whole, such as a refusal that may echo a Secret. */
  public void reword(Map<String, String> replacements) {
    rewordings.putAll(replacements);
  }

  /** Notes the values of an object's variables. Which of them are secret may be told later. */
  public void noteSubstituted(JsonNode object, Set<String> values) {
    for (String value : values) {
      substitutedIn(nameOf(object)).add(value.strip());
      substitutedIn(object.at("/metadata/namespace").asText() + "/" + nameOf(object))
          .add(value.strip());
    }
  }

  public void noteTransformed(JsonNode object, Set<String> values) {
    values.forEach(value -> transformed.add(List.of(nameOf(object), value.strip())));
  }

  /**
   * Tells which texts of an object hold a secret that was substituted in it. If a secret was
   * changed on its way, any text may.
   */
  public Predicate<String> substitutedTextsOf(JsonNode object) {
    List<String> values =
        substituted.getOrDefault(nameOf(object), Set.of()).stream()
            .filter(secrets::contains)
            .toList();
    if (values.stream().anyMatch(value -> transformed.contains(List.of(nameOf(object), value)))) {
      return _ -> true;
    }
    return text -> values.stream().anyMatch(value -> mayStemFrom(text, value));
  }

  /** A value that is read as YAML may be split into fields, or lose its quotes or its spelling. */
  private static boolean mayStemFrom(String text, String value) {
    String joined = value.replace("\n", "");
    return text.replace("\n", "").contains(joined)
        || (!text.isBlank()
            && YAML_SYNTAX.matcher(value).find()
            && SEPARATORS
                .matcher(joined)
                .replaceAll("")
                .contains(SEPARATORS.matcher(text).replaceAll("")));
  }

  /** Whether a secret was substituted in an object, whatever became of it there. */
  public boolean wentInto(JsonNode object) {
    return substituted.getOrDefault(nameOf(object), Set.of()).stream().anyMatch(secrets::contains);
  }

  /** Hides the secrets that a parent's build has substituted in this very object. */
  public void inherit(Scrubber parent, String kind, String namespace, String name) {
    parent.substituted.getOrDefault(namespace + "/" + kind + "/" + name, Set.of()).stream()
        .filter(parent.secrets::contains)
        .forEach(this::hide);
  }

  /** Notes that a chart was given a Secret, which its templates may have put anywhere. */
  public void noteWentIntoAll() {
    wentIntoAll = true;
  }

  public boolean wentIntoAll() {
    return wentIntoAll;
  }

  /** Whether some value of an object holds a secret unchanged, as a decrypted one is. */
  public boolean isFoundIn(JsonNode object) {
    return object.isValueNode()
        ? holdsSecret(object.asText().strip())
        : object.valueStream().anyMatch(this::isFoundIn);
  }

  /** Whether a text holds a secret, or something else that a message would be cleared of. */
  public boolean mayBeIn(String text) {
    return holdsSecret(text.strip()) || !scrub(text).equals(text);
  }

  /** Whether a name holds a secret, or is part of one. */
  public boolean overlapsSecret(String name) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    return holdsSecret(name)
        || secrets.stream()
            .anyMatch(
                secret -> secret.replace("\n", "").toLowerCase(Locale.ROOT).contains(lowerCase));
  }

  private boolean holdsSecret(String text) {
    return secrets.contains(text)
        || secrets.stream()
            .anyMatch(secret -> secret.length() >= SHORTEST_FRAGMENT && text.contains(secret));
  }

  private Set<String> substitutedIn(String object) {
    return substituted.computeIfAbsent(object, _ -> ConcurrentHashMap.newKeySet());
  }

  /** Without the namespace, which the server may drop. */
  private static String nameOf(JsonNode object) {
    return object.path("kind").asText() + "/" + object.at("/metadata/name").asText();
  }

  /**
   * Declares text, such as a release's name, that anyone may read. A secret that is part of it, as
   * the user name "postgres" may be, is not masked: the mask would only give it away.
   */
  public void allow(String text) {
    allowed.add(text);
  }

  /** Hides the values of an object if it is a Secret, even a malformed one. */
  public void hideValuesOf(JsonNode object) {
    if (!object.path("kind").asText().equals("Secret")) {
      return;
    }
    hideLeaves(object.path("stringData"));
    hideLeaves(object.path("data"));
    for (JsonNode value : object.path("data")) {
      try {
        hide(new String(Base64.getDecoder().decode(value.asText()), UTF_8));
      } catch (IllegalArgumentException _) {
        // Not base64, so the text as written, hidden above, is the only form there is.
      }
    }
  }

  private void hideLeaves(JsonNode node) {
    if (node.isValueNode() && !node.isNull()) {
      hide(node.asText());
    }
    node.forEach(this::hideLeaves);
  }

  public String scrub(String given) {
    String text = reworded(given);
    String result = URL_CREDENTIALS.matcher(text).replaceAll(Matcher.quoteReplacement(MASK + "@"));
    List<String> longestFirst =
        secrets.stream()
            .filter(text::contains)
            .filter(secret -> allowed.stream().noneMatch(open -> open.contains(secret)))
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    for (String secret : longestFirst) {
      result = mask(secret, result);
    }
    return result;
  }

  /** The longest first, since a refusal's causes are part of its message. */
  private String reworded(String text) {
    List<Map.Entry<String, String>> found =
        rewordings.entrySet().stream()
            .filter(entry -> text.contains(entry.getKey()))
            .sorted(Map.Entry.comparingByKey(Comparator.comparingInt(String::length).reversed()))
            .toList();
    String result = text;
    for (Map.Entry<String, String> entry : found) {
      result = result.replace(entry.getKey(), entry.getValue());
    }
    return result;
  }

  private String mask(String secret, String text) {
    List<MatchResult> names =
        secret.contains("/")
            ? List.of()
            : Pattern.compile(publicNames).matcher(text).results().toList();
    String quoted = Pattern.quote(secret);
    return Pattern.compile(
            secret.length() >= SHORTEST_FRAGMENT
                ? quoted
                : "(?<![\\w/.-])" + quoted + "(?![\\w/-])")
        .matcher(text)
        .replaceAll(found ->
            names.stream()
                    .anyMatch(name -> name.start() <= found.start() && found.end() <= name.end())
                ? "$0"
                : MASK);
  }
}
