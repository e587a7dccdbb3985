package dev.weir.features.hydrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.weir.engines.kpt.Listing;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.TreePath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The unified diff of one file, fit for the log of a CI job. */
final class FileDiff {
  private static final int CONTEXT = 3;

  /** Comparing costs the square of the number of lines that differ. */
  private static final long MOST_PAIRS = 25_000_000;

  private static final Pattern DOCUMENT_START = Pattern.compile("(?m)^(?=---)");

  // By text, since an old file need not be valid YAML. Hiding too much does no harm.
  private static final Pattern SECRET = Pattern.compile("\\bkind[\"']?\\s*:\\s*[\"']?Secret\\b");
  private static final Pattern DATA = Pattern.compile("\\b(data|stringData)[\"']?\\s*:");

  private FileDiff() {}

  static String of(Changes.Change change, @Nullable Blob old) {
    String before = text(old);
    String after = text(change.content());
    String from = change.exists() ? "a/" + change.path() : "/dev/null";
    String to = change.content() == null ? "/dev/null" : "b/" + change.path();
    String heading = "--- %s\n+++ %s\n".formatted(from, to);
    if (TreePath.name(change.path()).equals(Listing.LOCK)) {
      // Its digests would let a reader of the log test guesses of a weak password.
      return heading + "The lock differs\n";
    }
    if (before.contains("\0") || after.contains("\0")) {
      return heading + "Binary files differ\n";
    }
    List<String> left = masked(before, after, "before");
    List<String> right = masked(after, before, "after");
    if (left.equals(right)) {
      return heading + (before.equals(after) ? "" : "The line endings differ\n");
    }
    if (tooCostly(left, right)) {
      return heading + "Too many lines differ to show\n";
    }
    return String.join(
            "\n",
            UnifiedDiffUtils.generateUnifiedDiff(
                from, to, left, DiffUtils.diff(left, right), CONTEXT))
        + "\n";
  }

  private static boolean tooCostly(List<String> left, List<String> right) {
    Map<String, Integer> surplus = new HashMap<>();
    left.forEach(line -> surplus.merge(line, 1, Integer::sum));
    right.forEach(line -> surplus.merge(line, -1, Integer::sum));
    long differing = surplus.values().stream().mapToLong(count -> Math.abs((long) count)).sum();
    return differing * differing > MOST_PAIRS;
  }

  private static boolean holdsSecret(String text) {
    return SECRET.matcher(text).find() && DATA.matcher(text).find();
  }

  private static String text(@Nullable Blob blob) {
    return blob == null ? "" : new String(blob.bytes(), UTF_8);
  }

  private static List<String> masked(String text, String otherSide, String side) {
    Set<String> others = new HashSet<>(Arrays.asList(DOCUMENT_START.split(otherSide, -1)));
    List<String> lines = new ArrayList<>();
    for (String document : DOCUMENT_START.split(text, -1)) {
      if (holdsSecret(document)) {
        lines.add("# a Secret, not shown" + (others.contains(document) ? "" : " (" + side + ")"));
      } else {
        document.lines().forEach(lines::add);
      }
    }
    return lines;
  }
}
