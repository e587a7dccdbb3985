package dev.weir.values.tree;

import java.util.stream.IntStream;

/**
 * Shell patterns for one name: {@code *}, {@code ?}, {@code [a-z]}, {@code [!a-z]} and backslash
 * escapes. No pattern takes longer than its length times the name's.
 */
public final class Glob {
  private static final int NO_MATCH = -1;

  private Glob() {}

  /** Matches name by name, so that no wildcard takes a slash. */
  public static boolean matchesPath(String pattern, String path) {
    String[] patterns = pattern.split("/", -1);
    String[] names = path.split("/", -1);
    return patterns.length == names.length
        && IntStream.range(0, names.length).allMatch(i -> matches(patterns[i], names[i]));
  }

  public static boolean matches(String pattern, String name) {
    if (endsOtherwise(pattern, name)) {
      return false;
    }
    int p = 0;
    int n = 0;
    int afterStar = NO_MATCH;
    int starEnd = 0;
    while (n < name.length()) {
      if (pattern.startsWith("*", p)) {
        afterStar = ++p;
        starEnd = n;
        continue;
      }
      int character = name.codePointAt(n);
      int next = p < pattern.length() ? step(pattern, p, character) : NO_MATCH;
      if (next != NO_MATCH) {
        p = next;
        n += Character.charCount(character);
      } else if (afterStar != NO_MATCH) {
        starEnd += Character.charCount(name.codePointAt(starEnd));
        n = starEnd;
        p = afterStar;
      } else {
        return false;
      }
    }
    while (pattern.startsWith("*", p)) {
      p++;
    }
    return p == pattern.length();
  }

  /** A pattern that ends in a plain character matches only names that end in the same. */
  private static boolean endsOtherwise(String pattern, String name) {
    if (pattern.isEmpty() || name.isEmpty()) {
      return false;
    }
    char last = pattern.charAt(pattern.length() - 1);
    return last != name.charAt(name.length() - 1) && last != '*' && last != '?' && last != ']';
  }

  /** Where the pattern goes on if its element at {@code p} takes the character. */
  private static int step(String pattern, int p, int character) {
    return switch (pattern.charAt(p)) {
      case '?' -> p + 1;
      case '[' -> stepOverClass(pattern, p + 1, character);
      default -> literal(pattern, p) == character ? afterLiteral(pattern, p) : NO_MATCH;
    };
  }

  private static int stepOverClass(String pattern, int start, int character) {
    boolean negated = pattern.startsWith("!", start) || pattern.startsWith("^", start);
    int first = negated ? start + 1 : start;
    boolean found = false;
    int p = first;
    while (p < pattern.length()) {
      if (pattern.charAt(p) == ']' && p > first) {
        return found != negated ? p + 1 : NO_MATCH;
      }
      int low = literal(pattern, p);
      int high = low;
      p = afterLiteral(pattern, p);
      if (pattern.startsWith("-", p) && p + 1 < pattern.length() && pattern.charAt(p + 1) != ']') {
        high = literal(pattern, p + 1);
        p = afterLiteral(pattern, p + 1);
      }
      found |= low <= character && character <= high;
    }
    return NO_MATCH;
  }

  private static int literal(String pattern, int p) {
    return pattern.codePointAt(skipEscape(pattern, p));
  }

  private static int afterLiteral(String pattern, int p) {
    return skipEscape(pattern, p) + Character.charCount(literal(pattern, p));
  }

  private static int skipEscape(String pattern, int p) {
    return pattern.charAt(p) == '\\' && p + 1 < pattern.length() ? p + 1 : p;
  }
}
