package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Finds characters that look like a space, or like nothing, where YAML needs a real space. Text
 * pasted from a web page or a chat has them. To YAML they are letters, so an indented key lands at
 * the top level, and {@code false} becomes a string, which is true.
 *
 * <p>They are refused and not read as spaces: Helm and kustomize read them as letters, so either
 * result would surprise someone. In prose, in quotes and in a block they are text.
 */
public final class InvisibleBlanks {
  private static final String CHARACTERS =
      "\u00A0\u00AD\u1680\u180E\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A"
          + "\u200B\u200C\u200D\u200E\u200F\u202F\u205F\u2060\u2800\u3000\u3164\uFEFF";

  /** Stands for each of them in the patterns. YAML text cannot hold a control character. */
  private static final char MARK = 1;

  private static final Pattern IN_KEY = pattern("^_|_$|:_|^-_");
  private static final Pattern BEFORE_KEY_OR_ITEM = pattern("^_|^-_|^[!-~]+:_");
  private static final Pattern IN_VALUE =
      pattern(
          "^[_ ]*+[!-~]*+[_ ]*+$", // Around a single word, number or boolean.
          "^_[_ ]*+[\"'\\[{|>&*!#]", // Before what would have had a meaning.
          "\\s_++$", // On a line that looks empty.
          "\\s_[_ ]*+#|_#[_ ]", // Before a comment.
          "^[!-~]++\\s_[_ ]*+-[_ ]"); // Before the next item of a list.

  /** Where a scalar stands. */
  enum Position {
    KEY,
    /** After its key, on the same line. */
    VALUE,
    /** At the start of a line or of a list's item, where a key or an item may have been meant. */
    ALONE
  }

  private InvisibleBlanks() {}

  private static Pattern pattern(String... choices) {
    return Pattern.compile(String.join("|", choices).replace('_', MARK));
  }

  static boolean isBlank(int character) {
    return character > 0x7F && CHARACTERS.indexOf(character) >= 0;
  }

  /** Whether an unquoted scalar does not mean what it looks like. */
  static boolean misleads(String scalar, Position position) {
    if (firstIn(scalar) < 0) {
      return false;
    }
    StringBuilder marked = new StringBuilder();
    scalar.chars().forEach(each -> marked.append(isBlank(each) ? MARK : (char) each));
    return switch (position) {
      case KEY -> IN_KEY.matcher(marked).find();
      case VALUE -> IN_VALUE.matcher(marked).find();
      case ALONE -> IN_VALUE.matcher(marked).find() || BEFORE_KEY_OR_ITEM.matcher(marked).find();
    };
  }

  /** The index of the first, or -1. */
  static int firstIn(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (isBlank(text.charAt(i))) {
        return i;
      }
    }
    return -1;
  }

  /** Names the first one in a text that has one, and quotes nothing else. */
  static String problemIn(String text) {
    char blank = text.charAt(firstIn(text));
    return "the line holds %s (U+%04X), which YAML reads as a letter; use ordinary spaces, or quotes if it is meant as text"
        .formatted(blank == '\u00A0' ? "a no-break space" : "an invisible character", (int) blank);
  }

  /**
   * Refuses a key that was indented with them, in a tree that a program has written or read, where
   * it is no longer known what stood in quotes.
   */
  public static void refuseInKeys(JsonNode node, String file) {
    for (Map.Entry<String, JsonNode> entry : node.properties()) {
      String key = entry.getKey();
      if (!key.isEmpty() && isBlank(key.charAt(0))) {
        throw new YamlException(file, Yaml.line(entry.getValue()), problemIn(key));
      }
    }
    node.forEach(child -> refuseInKeys(child, file));
  }
}
