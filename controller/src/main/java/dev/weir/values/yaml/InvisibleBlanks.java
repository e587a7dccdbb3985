package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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

  private static final Pattern IN_KEY = pattern("^_|:_|^-_");
  private static final Pattern AFTER_KEY = pattern("_$");
  private static final Pattern IN_KEY_OR_ITEM =
      pattern("^_[_ ]*+-[_ ]", "^[_ ]*+-_", "^[_ ]*+[!-~]+:_");
  private static final Pattern BEFORE_NEXT_ITEM = pattern("^[!-~]++\\s_[_ ]*+-[_ ]");
  private static final Pattern AROUND_WORD = pattern("^[_ ]*+([!-~]*+)[_\\s]*+$");
  private static final Pattern BEFORE_COMMENT = pattern("^[_ ]*+([!-~]++)[_\\s]++#");
  private static final Pattern AT_START = pattern("^_");
  private static final Pattern AROUND_SYNTAX =
      pattern(
          "^_[_ ]*+([\"'\\[{|>&*!#].|\\|)", // Before what would have had a meaning.
          "^[_ ]*+(null|~)[_ ]*+$",
          "\\s_++$", // On a line that looks empty.
          "\\s_[_ ]*+#|_#[_ ]|^[!-~]++_++#\\D"); // Before a comment, but not in "issue #4".

  /** What one does to the meaning of an unquoted scalar. */
  enum Harm {
    /** It indents a line, or follows a {@code :} or a {@code -}. */
    MOVED_KEY,
    /** It ends a key. */
    RENAMED_KEY,
    /** It makes a string of a boolean, and any such string is true. */
    LOST_BOOLEAN,
    /** It makes a string of a number. */
    LOST_NUMBER,
    /** It makes text of quotes, brackets, a null or a comment. */
    LOST_SYNTAX,
    /** It stands beside a single word, or starts an item. */
    PADDED_WORD
  }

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

  /** For an unquoted scalar that holds one. */
  static boolean does(Harm harm, String scalar, Position position) {
    StringBuilder marked = new StringBuilder();
    scalar.chars().forEach(each -> marked.append(isBlank(each) ? MARK : (char) each));
    Predicate<Pattern> has = pattern -> pattern.matcher(marked).find();
    if (position == Position.KEY) {
      return harm == Harm.MOVED_KEY
          ? has.test(IN_KEY)
          : harm == Harm.RENAMED_KEY && has.test(AFTER_KEY);
    }
    boolean alone = position == Position.ALONE;
    return switch (harm) {
      case MOVED_KEY -> has.test(BEFORE_NEXT_ITEM) || (alone && has.test(IN_KEY_OR_ITEM));
      case RENAMED_KEY -> false;
      case LOST_BOOLEAN -> meantBy(marked).anyMatch(JsonNode::isBoolean);
      case LOST_NUMBER -> meantBy(marked).anyMatch(JsonNode::isNumber);
      case LOST_SYNTAX -> has.test(AROUND_SYNTAX);
      case PADDED_WORD -> has.test(AROUND_WORD) || (alone && has.test(AT_START));
    };
  }

  /** What a single word would mean without the marks beside it. */
  private static Stream<JsonNode> meantBy(CharSequence marked) {
    return Stream.of(AROUND_WORD, BEFORE_COMMENT)
        .map(pattern -> pattern.matcher(marked))
        .filter(Matcher::find)
        .map(word -> Yaml.HELM.scalar(word.group(1)));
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

  /** Refuses one in the unquoted values of a node that was read with a more lenient check. */
  public static void refuseInValues(JsonNode node, String file) {
    if (node.isTextual()
        && !Yaml.isQuoted(node)
        && BlankCheck.HANDWRITTEN.refuses(node.textValue(), Position.VALUE)) {
      throw new YamlException(file, Yaml.line(node), problemIn(node.textValue()));
    }
    node.forEach(child -> refuseInValues(child, file));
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
