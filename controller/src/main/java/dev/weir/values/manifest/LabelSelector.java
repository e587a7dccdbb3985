package dev.weir.values.manifest;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.fault.WeirException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Kubernetes label selector. One with no requirements selects everything. */
public record LabelSelector(List<Requirement> requirements) {
  public static final LabelSelector EVERYTHING = new LabelSelector(List.of());

  private static final String NAME = "[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?";
  private static final Pattern KEY =
      Pattern.compile("([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?" + NAME);
  private static final Pattern VALUE = Pattern.compile("(" + NAME + ")?");
  private static final Pattern INTEGER = Pattern.compile("-?[0-9]{1,19}");
  private static final Pattern TERM =
      Pattern.compile(
          "\\s*+(?:!\\s*+(?<absent>[^\\s,()=!<>]++)|(?<key>[^\\s,()=!<>]++)\\s*+"
              + "(?:(?<sign>==|!=|[=<>])\\s*+(?<value>[^\\s,()=!<>]*+)"
              + "|(?<word>in|notin)\\s*+\\((?<values>[^()]*+)\\))?)\\s*+(?:,(?!\\s*$)|$)");

  public LabelSelector {
    requirements = List.copyOf(requirements);
  }

  public enum Operator {
    IN,
    NOT_IN,
    EXISTS,
    DOES_NOT_EXIST,
    GREATER,
    LESS
  }

  /** One condition on one key. */
  public record Requirement(String key, Operator operator, List<String> values) {
    public Requirement {
      values = List.copyOf(values);
      if (!KEY.matcher(key).matches()) {
        throw new WeirException("selector: \"%s\" is not a valid label key".formatted(key));
      }
      boolean numeric = operator == Operator.GREATER || operator == Operator.LESS;
      for (String value : values) {
        if (!(numeric ? INTEGER : VALUE).matcher(value).matches()) {
          throw new WeirException(
              "selector: \"%s\" is not a valid value for %s".formatted(value, key));
        }
      }
      boolean takesValues = operator != Operator.EXISTS && operator != Operator.DOES_NOT_EXIST;
      if (takesValues == values.isEmpty()) {
        throw new WeirException(
            "selector: the operator on %s %s values"
                .formatted(key, takesValues ? "needs" : "takes no"));
      }
    }

    boolean accepts(@Nullable String value) {
      if (value == null) {
        return operator == Operator.NOT_IN || operator == Operator.DOES_NOT_EXIST;
      }
      return switch (operator) {
        case IN -> values.contains(value);
        case NOT_IN -> !values.contains(value);
        case EXISTS -> true;
        case DOES_NOT_EXIST -> false;
        case GREATER, LESS ->
            INTEGER.matcher(value).matches()
                && new BigInteger(value).compareTo(new BigInteger(values.getFirst()))
                    == (operator == Operator.GREATER ? 1 : -1);
      };
    }

    @Override
    public String toString() {
      String list = String.join(",", values);
      return switch (operator) {
        case IN -> key + (values.size() == 1 ? "=" + list : " in (" + list + ")");
        case NOT_IN -> key + (values.size() == 1 ? "!=" + list : " notin (" + list + ")");
        case EXISTS -> key;
        case DOES_NOT_EXIST -> "!" + key;
        case GREATER -> key + ">" + list;
        case LESS -> key + "<" + list;
      };
    }
  }

  /** The form of {@code kubectl -l}, such as {@code tier=web,env in (dev,test),!legacy}. */
  public static LabelSelector parse(String text) {
    if (text.isBlank()) {
      return EVERYTHING;
    }
    List<Requirement> requirements = new ArrayList<>();
    Matcher term = TERM.matcher(text);
    for (int at = 0; at < text.length(); at = term.end()) {
      if (!term.region(at, text.length()).lookingAt()) {
        throw new WeirException(
            "selector \"%s\" cannot be read; write terms like a=b, a!=b, a in (b,c), a or !a, with commas between"
                .formatted(text));
      }
      requirements.add(requirement(term));
    }
    return new LabelSelector(requirements);
  }

  private static Requirement requirement(Matcher term) {
    if (term.group("absent") != null) {
      return new Requirement(term.group("absent"), Operator.DOES_NOT_EXIST, List.of());
    }
    String key = term.group("key");
    if (term.group("word") != null) {
      return new Requirement(
          key,
          term.group("word").equals("in") ? Operator.IN : Operator.NOT_IN,
          Arrays.stream(term.group("values").split(",", -1)).map(String::strip).toList());
    }
    if (term.group("sign") == null) {
      return new Requirement(key, Operator.EXISTS, List.of());
    }
    Operator operator =
        switch (term.group("sign")) {
          case "!=" -> Operator.NOT_IN;
          case ">" -> Operator.GREATER;
          case "<" -> Operator.LESS;
          default -> Operator.IN;
        };
    return new Requirement(key, operator, List.of(term.group("value")));
  }

  public static LabelSelector ofLabels(Map<String, String> matchLabels) {
    return new LabelSelector(
        matchLabels.entrySet().stream()
            .sorted(Map.Entry.comparingByKey())
            .map(label -> new Requirement(label.getKey(), Operator.IN, List.of(label.getValue())))
            .toList());
  }

  /** Narrows it to the objects that have this label too. */
  public LabelSelector and(String key, String value) {
    Requirement label = new Requirement(key, Operator.IN, List.of(value));
    return new LabelSelector(Stream.concat(requirements.stream(), Stream.of(label)).toList());
  }

  public boolean matches(Map<String, String> labels) {
    return requirements.stream().allMatch(each -> each.accepts(labels.get(each.key())));
  }

  /** Takes the map of labels or annotations itself, which may be missing. */
  public boolean matches(JsonNode labels) {
    for (Requirement requirement : requirements) {
      JsonNode value = labels.get(requirement.key());
      if (!requirement.accepts(value == null ? null : value.asText())) {
        return false;
      }
    }
    return true;
  }

  /** Whether some labels match both selectors. A numeric bound is taken to rule out none. */
  public boolean overlaps(LabelSelector other) {
    return Stream.concat(requirements.stream(), other.requirements.stream())
        .filter(each -> each.operator() != Operator.GREATER && each.operator() != Operator.LESS)
        .collect(Collectors.groupingBy(Requirement::key))
        .values()
        .stream()
        .allMatch(LabelSelector::canAllHold);
  }

  /** Tries no label, each value that is named, and one that none can name. */
  private static boolean canAllHold(List<Requirement> onOneKey) {
    return onOneKey.stream().allMatch(each -> each.accepts(null))
        || Stream.concat(onOneKey.stream().flatMap(each -> each.values().stream()), Stream.of("?"))
            .anyMatch(value -> onOneKey.stream().allMatch(each -> each.accepts(value)));
  }

  /** The form that {@link #parse} and the API server read. */
  @Override
  public String toString() {
    return requirements.stream().map(Requirement::toString).collect(joining(","));
  }
}
