package dev.weir.engines.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.SecretValue;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells what may stem from a Secret in revisions that Helm has stored. They cannot be rendered with
 * {@link Decoys}, since their subcharts are not stored, and their Secrets may be long gone.
 *
 * <p>So if a Secret may have gone into one of them, a value is shown only if it is a name or an
 * image, or if each of its words is known to be public: it is written in the chart, or in the
 * HelmRelease's plain values. An encoded or hashed secret is no such word.
 *
 * <p>Teach it all revisions and all their objects first, and then ask.
 */
public final class StoredSecrets {
  /** What a reader needs most, and what no chart fills with an encoded value. */
  private static final Pattern TELLING =
      Pattern.compile(
          "/apiVersion|/kind|/metadata/name(space)?|/spec/replicas|.*/\\d+/(name|image)"
              + "|.*/labels/(helm.sh~1chart|app.kubernetes.io~1version)|/metadata/annotations/helm.sh~1.*");

  /** Values that end up in names and images, which whoever sees the objects knows anyway. */
  private static final Pattern NAMING =
      Pattern.compile("(?i).*(image|image/(tag|repository|registry|digest)|nameOverride)");

  private static final Pattern CREDENTIAL = Pattern.compile("(?i).*(pass|secret|token|key)[^/]*");
  private static final Pattern DIGEST = Pattern.compile("(?<!@sha256:)\\b\\p{XDigit}{32,}");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

  private final Map<String, String> plain = new HashMap<>();
  private final boolean arePlain;
  private final boolean usesSecrets;
  private final Scrubber secrets;
  private final Set<String> words = new HashSet<>();
  private boolean isRestricted;
  private boolean hasSecretObjects;

  /**
   * Starts from the HelmRelease as it is now.
   *
   * @param open its values that are known to be no secret, by their JSON pointers
   * @param arePlain false if a parent may have put a secret into its values or patches
   * @param usesSecrets whether it or an owner above it reads Secrets or decrypts
   * @param known has the values of those Secrets, which no name or image may show. It learns more
   */
  public StoredSecrets(
      Map<String, JsonNode> open, boolean arePlain, boolean usesSecrets, Scrubber known) {
    this.secrets = known;
    open.forEach((pointer, value) -> plain.put(pointer, textOf(value)));
    this.arePlain = arePlain;
    this.usesSecrets = usesSecrets || !arePlain;
  }

  public static boolean isTelling(String pointer) {
    return TELLING.matcher(pointer).matches();
  }

  /** The scalars of some values, by their JSON pointers. */
  public static Map<String, JsonNode> leavesOf(JsonNode values) {
    return SecretPointers.ofValues(values).stream()
        .collect(Collectors.toMap(pointer -> pointer, values::at));
  }

  /** Takes Helm's record, and whether Weir has noted in it that a Secret went into it. */
  public void learnRevision(JsonNode release, boolean usedSecret) {
    JsonNode chart = release.path("chart");
    List<String> templates =
        chart
            .path("templates")
            .valueStream()
            .map(file -> SecretValue.decode(file.path("data").asText(), UTF_8))
            .toList();
    templates.forEach(this::learnWords);
    List<String> names =
        List.of(release.path("name").asText(), release.path("namespace").asText(), "Helm");
    names.forEach(this::learnWords);
    Stream.of("metadata", "values")
        .flatMap(part -> leavesOf(chart.path(part)).values().stream())
        .forEach(leaf -> learnWords(textOf(leaf)));
    boolean isStrict =
        usesSecrets
            || usedSecret
            || templates.stream()
                .anyMatch(text -> text.contains("lookup ") && text.contains("Secret"));
    isRestricted |= isStrict;
    leavesOf(release.path("config"))
        .forEach((pointer, value) -> {
          String text = textOf(value);
          if (isSwitchOrCount(value) || text.isBlank() || names.contains(text)) {
            return;
          }
          if (text.equals(textOf(chart.path("values").at(pointer)))
              || isOpen(pointer, text, isStrict)) {
            learnWords(text);
          } else {
            secrets.hide(text);
            isRestricted = true;
          }
        });
  }

  /**
   * Flux does not note that a revision used a Secret. So even where none is in sight, an old value
   * is suspect if nothing sets it now, or if it is named like a credential.
   */
  private boolean isOpen(String pointer, String text, boolean isStrict) {
    if (arePlain && plain.containsValue(text)) {
      return true;
    }
    return !plain.getOrDefault(pointer, "").isBlank()
        && (isStrict ? NAMING.matcher(pointer).matches() : !CREDENTIAL.matcher(pointer).matches());
  }

  /** A chart may draw a password, and repeat it or its checksum outside the Secret. */
  public void learnObject(JsonNode object) {
    if (object.path("kind").asText().equals("Secret")) {
      hasSecretObjects = true;
      secrets.hideValuesOf(object);
    }
  }

  /** The {@link SecretPointers} of what is not to be shown of an object. */
  public List<String> in(JsonNode object) {
    Stream<String> unknown =
        SecretPointers.ofValues(object).stream()
            .filter(pointer -> !isTelling(pointer) && isSuspect(object.at(pointer)));
    return Stream.concat(unknown, SecretPointers.known(object, secrets).stream())
        .distinct()
        .toList();
  }

  private boolean isSuspect(JsonNode value) {
    String text = textOf(value);
    return isRestricted
        ? !isSwitchOrCount(value) && !wordsOf(text).allMatch(words::contains)
        : hasSecretObjects && DIGEST.matcher(text).find();
  }

  private void learnWords(String text) {
    wordsOf(text).forEach(words::add);
  }

  private static Stream<String> wordsOf(String text) {
    return WORD.matcher(text).results().map(MatchResult::group);
  }

  private static boolean isSwitchOrCount(JsonNode value) {
    return value.isBoolean()
        || value.isNull()
        || (value.isNumber() && Math.abs(value.doubleValue()) < 100);
  }

  /** Helm reads every number as a float. */
  private static String textOf(JsonNode value) {
    return value.isNumber() && Double.isFinite(value.doubleValue())
        ? value.decimalValue().stripTrailingZeros().toPlainString()
        : value.asText();
  }
}
