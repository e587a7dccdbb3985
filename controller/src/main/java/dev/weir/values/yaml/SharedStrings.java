package dev.weir.values.yaml;

/**
 * Lets the equal short strings of one file share their memory. It remembers only recent ones, so a
 * file of unique values costs no table of them all.
 */
final class SharedStrings {
  private static final int LONGEST = 128;
  private static final int MOST = 4096;
  private static final int CHARACTERS_PER_PLACE = 8;

  private final String[] recent;

  SharedStrings(int textLength) {
    recent =
        new String[Integer.highestOneBit(Math.clamp(textLength / CHARACTERS_PER_PLACE, 2, MOST))];
  }

  /** An equal string that was seen before, or else this one. */
  String share(String text) {
    if (text.length() > LONGEST) {
      return text;
    }
    // A string has two places, so that two frequent ones do not keep pushing each other out.
    int first = text.hashCode() & (recent.length - 1);
    int second = first ^ 1;
    if (text.equals(recent[first])) {
      return recent[first];
    }
    if (text.equals(recent[second])) {
      return recent[second];
    }
    recent[second] = recent[first];
    recent[first] = text;
    return text;
  }
}
