package dev.weir.values.fault;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Words the API server's refusal of an object that used a Secret: which field, and why.
 *
 * <p>The server echoes what it refuses, in forms that no search can foresee: {@code 0731} comes
 * back as {@code 473}, and a webhook may say anything. So nothing is cut out of its text. A new
 * text is put together from the paths of fields and from phrases that are known to hold no value.
 *
 * @param mayBeSecret judges a map's key, or the name of a list's item, that a path holds
 */
public record RefusalWording(Predicate<String> mayBeSecret) {
  private static final int SHORTEST_PART = 6;
  private static final String NOTE =
      " (the server's full answer is left out, since it may quote a Secret)";

  /** Whole answers that name objects and users, and quote no field. */
  private static final Pattern HARMLESS =
      anyOf(
          "\\S+ \"[^\"]*\" (?:not found|already exists)",
          "\\S+ (?:\"[^\"]*\" )?is forbidden: User \"[^\"]*\" cannot \\w+ resource .*",
          "\\S+ (?:\"[^\"]*\" )?is forbidden: unable to create new content in namespace .*",
          "Operation cannot be fulfilled on \\S+ \"[^\"]*\": (?:the object has been modified|Precondition failed|StorageError).*",
          "Internal error occurred: failed calling webhook \"[^\"]*\": failed to call webhook: Post \".*",
          "error looking up service account \\S+ serviceaccount \"[^\"]*\" not found",
          "the server could not find the requested resource",
          "the API server answered \\d+",
          "etcdserver: [a-z ,]+",
          "Unauthorized");

  /** Who refused, if that was not the server's own validation. */
  private static final Pattern ADMISSION =
      anyOf(
          "admission webhook \"[\\w.-]+\" denied the request",
          "failed calling webhook \"[\\w.-]+\"",
          "ValidatingAdmissionPolicy '[\\w.-]+'(?: with binding '[\\w.-]+')? denied request",
          "policy '[\\w.-]+' with binding '[\\w.-]+' denied request",
          "violates PodSecurity \"[\\w.:]+\"",
          "(?:exceeded|failed) quota: [a-z0-9.-]+");

  /** The kinds of fault in a field. A cause's message begins with one. */
  private static final Pattern FAULT =
      anyOf(
          "(?:Invalid|Unsupported|Required|Duplicate) value",
          "Forbidden|Not found|Too long|Too many|Internal error");

  /** Kubernetes' own explanations. What varies in them comes from a schema, not from the object. */
  private static final Pattern EXPLANATION =
      anyOf(
          "supported values: \"[\\w./ -]*\"(?:, \"[\\w./ -]*\"){0,50}$",
          "(?:should match|must match the regular expression|regex used for validation is) '[^']*'",
          "must consist of (?:lower case )?alphanumeric characters(?:(?:,| or) '[-_.]')*",
          "must start and end with an alphanumeric character",
          "must be between -?\\d+ and \\d+",
          "(?:must|should) be (?:greater|less) than (?:or equal to )?(?:zero|-?[\\d.]+\\b|\\w+ (?:limit|request))",
          "(?:must|should|may) (?:be|have|not be) (?:no more than|more than|at most|at least) \\d+ (?:characters|chars|bytes|items|properties)",
          "must be of type [a-z0-9,-]+",
          "must be a valid (?:IP address|CIDR|port number|percent string)",
          "must be (?:an integer|an absolute path|a relative path|unique|specified)",
          "must contain at least one letter",
          "(?:may not|must) be (?:used|specified|set) when `\\w+` is (?:not empty|'[A-Z]\\w+')",
          "may not specify more than 1 (?:volume|handler) type",
          "`selector` does not match template `labels`",
          "provided (?:port|IP) is (?:already allocated|not in the valid range)",
          "(?:field )?is immutable(?: when `immutable` is set)?",
          "may not change once set|cannot change roleRef",
          "updates to statefulset spec for fields other than [\\w', ]+ are forbidden",
          "pod updates may not change fields",
          "is attempting to grant RBAC permissions not currently held",
          "illegal base64 data|unable to parse quantity's suffix|Request entity too large",
          "cannot unmarshal (?:string|number|bool|array|object)",
          "into Go struct field [\\w.]+ of type [\\w.\\[\\]]+",
          "expected (?:string|boolean|list|map|numeric \\(int or float\\)|any scalar)",
          "field not declared in schema|duplicate entries|omits (?:all key fields|key field \"\\w+\")");

  /** One fault of a manifest that does not fit its schema. The server gives no causes for these. */
  private static final Pattern SCHEMA_FAULT =
      Pattern.compile(
          "(?m)(?:^\\s*|\\): )(\\.\\S.*?): ((?:expected |field not declared|duplicate entries|element \\d).*)");

  /** {@code .name}, {@code [0]}, {@code [tls.crt]} or {@code [name="web",port=80]}. */
  private static final Pattern STEP =
      Pattern.compile(
          "\\G(?:(\\.|^)([\\w/-]+)|\\[([\\w./-]*|(?:,?\\w+=(?:\"[\\w./-]*\"|\\d+)){1,5})])(?=[.\\[]|$)");

  private static final Pattern LAST_NAME = Pattern.compile("](\\.[a-z][a-zA-Z]*)$");

  private static Pattern anyOf(String... alternatives) {
    return Pattern.compile(String.join("|", alternatives));
  }

  /** Whether an answer may be shown as it is, whatever the object holds. */
  public static boolean isHarmless(String message) {
    return HARMLESS.matcher(message).matches();
  }

  /**
   * What to say in place of the server's message.
   *
   * @param causes those of the server's status, each with a {@code field} and a {@code message}
   */
  public String of(String message, List<JsonNode> causes) {
    if (isHarmless(message)) {
      return message;
    }
    List<String> faults = new ArrayList<>();
    ADMISSION.matcher(message).results().limit(1).map(MatchResult::group).forEach(faults::add);
    for (JsonNode cause : causes) {
      String field = cause.path("field").asText("");
      if (!field.isEmpty()) {
        String where = field.equals("<nil>") ? "the object" : pathOf(field);
        faults.add(where + ": " + reasonOf(cause.path("message").asText("")));
      }
    }
    if (faults.isEmpty()) {
      schemaFaultsIn(message)
          .forEach(fault -> faults.add(pathOf(fault) + ": " + reasonOf(fault.group(2))));
    }
    if (faults.isEmpty()) {
      faults.add(reasonOf(message));
    }
    return faults.stream().distinct().collect(Collectors.joining("; ", "", NOTE));
  }

  /** The same for the message and for each part of it that may be quoted alone, by their text. */
  public Map<String, String> replacements(String message, List<JsonNode> causes) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (JsonNode cause : causes) {
      String text = cause.path("message").asText("");
      String field = cause.path("field").asText("");
      texts.putIfAbsent(text.strip(), reasonOf(text));
      texts.putIfAbsent(field, pathOf(field));
    }
    schemaFaultsIn(message).forEach(fault -> texts.putIfAbsent(fault.group(1), pathOf(fault)));
    // A part of a few letters would be found in every other word.
    texts.keySet().removeIf(text -> text.length() < SHORTEST_PART);
    texts.put(message.strip(), of(message, causes));
    return texts;
  }

  private static Stream<MatchResult> schemaFaultsIn(String message) {
    return message.contains("typed patch object")
        ? SCHEMA_FAULT.matcher(message).results()
        : Stream.empty();
  }

  private static String reasonOf(String text) {
    Optional<String> fault =
        FAULT
            .matcher(text)
            .results()
            .limit(1)
            .filter(at -> at.start() == 0)
            .map(MatchResult::group)
            .findAny();
    String explanation =
        EXPLANATION
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .distinct()
            .collect(Collectors.joining(", "));
    return explanation.isEmpty()
        ? fault.orElse("refused")
        : fault.map(kind -> kind + ": ").orElse("") + explanation;
  }

  /** The name of a field that no schema has came from the object, as a map's key does. */
  private String pathOf(MatchResult fault) {
    String path = pathOf(fault.group(1));
    int dot = path.lastIndexOf('.');
    return fault.group(2).startsWith("field not declared") && !path.endsWith("]") && dot >= 0
        ? path.substring(0, dot + 1) + shown(path.substring(dot + 1))
        : path;
  }

  private String pathOf(String field) {
    StringBuilder path = new StringBuilder();
    int end = 0;
    for (Matcher step = STEP.matcher(field); step.find(); end = step.end()) {
      String name = step.group(2);
      if (name == null) {
        path.append('[').append(itemOf(step.group(3))).append(']');
      } else {
        path.append(step.group(1)).append(name.matches("[a-z][a-zA-Z]*") ? name : shown(name));
      }
    }
    if (end < field.length()) {
      // The rest holds a value that is no plain name, so only its last field is told.
      Matcher last = LAST_NAME.matcher(field.substring(end));
      path.append('[').append(Scrubber.MASK).append(']').append(last.find() ? last.group(1) : "");
    }
    return path.toString();
  }

  private String itemOf(String selector) {
    if (selector.matches("\\d{0,3}")) {
      return selector;
    }
    if (!selector.contains("=")) {
      return shown(selector);
    }
    Matcher name = Pattern.compile("[a-zA-Z]+=\"([\\w./-]+)\"").matcher(selector);
    return name.matches() && shown(name.group(1)).equals(name.group(1)) ? selector : Scrubber.MASK;
  }

  /** A number is never shown, since it may be a Secret's value in another base. */
  private String shown(String key) {
    return key.matches("[-+.e\\d]*") || mayBeSecret.test(key) ? Scrubber.MASK : key;
  }
}
