package dev.weir.values.fault;

import java.util.ArrayList;
import java.util.List;

/** The first line of a message, which is all that {@code kubectl get} shows of a condition. */
public final class Headline {
  private static final int MOST_JOINED = 6;

  private Headline() {}

  public static String of(String message) {
    return withCause(message).lines().findFirst().orElse("");
  }

  /**
   * Moves the cause up, if the first line only announces it. A line does that when it ends with a
   * colon, and a further line also when it is a paragraph of its own, as Kyverno's heading is.
   */
  public static String withCause(String message) {
    if (message.indexOf('\n') < 0) {
      return message;
    }
    List<String> lines = new ArrayList<>(message.strip().lines().toList());
    for (int joined = 0; joined < MOST_JOINED && lines.size() > 1; joined++) {
      String first = lines.getFirst().stripTrailing();
      if (!first.endsWith(":") && !(joined > 0 && lines.get(1).isBlank())) {
        break;
      }
      while (lines.get(1).isBlank()) {
        lines.remove(1);
      }
      lines.set(0, first + " " + lines.remove(1).strip());
    }
    return String.join("\n", lines);
  }

  /** Adds to the end of the first line. */
  public static String append(String message, String text) {
    String whole = withCause(message);
    int end = whole.indexOf('\n');
    return end < 0 ? whole + text : whole.substring(0, end) + text + whole.substring(end);
  }
}
