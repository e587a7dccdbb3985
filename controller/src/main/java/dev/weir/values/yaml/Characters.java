package dev.weir.values.yaml;

import org.jspecify.annotations.Nullable;

/** Text that can be changed in place. Few files need a change, so only those are copied. */
final class Characters {
  private final String original;
  private final int length;
  private char @Nullable [] changed;

  Characters(String original) {
    this.original = original;
    this.length = original.length();
  }

  /** Works on the caller's own array. */
  Characters(char[] shared) {
    this.original = "";
    this.length = shared.length;
    this.changed = shared;
  }

  int length() {
    return length;
  }

  /** Zero past the end. */
  char at(int index) {
    if (index >= length) {
      return 0;
    }
    return changed == null ? original.charAt(index) : changed[index];
  }

  void set(int index, char character) {
    if (at(index) != character) {
      if (changed == null) {
        changed = original.toCharArray();
      }
      changed[index] = character;
    }
  }

  String slice(int start, int count) {
    return changed == null
        ? original.substring(start, start + count)
        : new String(changed, start, count);
  }
}
