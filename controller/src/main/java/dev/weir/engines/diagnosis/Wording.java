package dev.weir.engines.diagnosis;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes out of Kubernetes' messages what changes from one attempt to the next. */
final class Wording {
  private static final Pattern BLANKS = Pattern.compile("[\\s\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");
  private static final Pattern VOLATILE =
      Pattern.compile(
          "\\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\\b|\\b[0-9a-f]{32,64}\\b"
              + "|\\b\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z?|\\b\\d{1,3}(?:\\.\\d{1,3}){3}:\\d+(?=->)");
  private static final Pattern NODES = Pattern.compile("^0/\\d+ nodes are available: ");

  private Wording() {}

  static String oneLine(String text) {
    return BLANKS.matcher(text).replaceAll(" ").strip();
  }

  /** Without UIDs, request and container ids, times and source ports. */
  static String steady(String text) {
    return VOLATILE.matcher(text).replaceAll("...");
  }

  /** Also without the name of the pod, which its successor will not have. */
  static String steady(String text, String pod) {
    String name = Pattern.quote(pod);
    return steady(
        text.replaceAll(" \\(pod: \"[^\"]*\", container: [^)]*\\)", "")
            .replaceAll("(?i)(?<=pod) \"?" + name + "(?![\\w-])\"?", ""));
  }

  /** The first group of the pattern's first match. */
  static Optional<String> find(Pattern pattern, String text) {
    Matcher matcher = pattern.matcher(text);
    return matcher.find() ? Optional.of(matcher.group(1)) : Optional.empty();
  }

  /**
   * The scheduler's reasons, without its counts of nodes and its remarks on preemption. A lack of
   * resources comes first, since it is about the nodes that the pod could otherwise use.
   */
  static String ofScheduler(String message) {
    String reasons = message.replaceFirst("\\.? (?:no new claims to deallocate|preemption:).*", "");
    if (!NODES.matcher(reasons).find()) {
      return steady(reasons);
    }
    return Arrays.stream(
            NODES.matcher(reasons).replaceFirst("").replaceFirst("[.,]+$", "").split(", (?=\\d)"))
        .map(reason -> reason.replaceFirst("^\\d+ ", ""))
        .sorted(
            Comparator.comparing((String reason) -> !reason.startsWith("Insufficient"))
                .thenComparing(Comparator.naturalOrder()))
        .collect(Collectors.joining(", "));
  }

  /** Why the API server refused a controller's pod, without the pod's name and a quota's use. */
  static String ofRefusal(String message) {
    return steady(
        message
            .replaceFirst("^(?:Error creating: |[cC]reate .*? failed error: )", "")
            .replaceFirst("^(?:pods|Pod) \"[^\"]*\" is (?:forbidden|invalid): ", "")
            .replaceFirst(", used: \\S+(?=, limited: )", "")
            .replaceAll("(?<=Pod/)([a-z0-9-]+/)[a-z0-9.-]+", "$1..."));
  }
}
