package dev.weir.values.tree;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Optional;

/** Paths in a tree: relative, joined by slashes, free of {@code .} and {@code ..}. */
public final class TreePath {
  /** The order of UTF-8 bytes, which is Git's and Go's; Java's own differs beyond U+FFFF. */
  public static final Comparator<String> BYTE_ORDER = TreePath::compareCodePoints;

  /** The longest path that a source may hold, which is also Linux's limit. */
  public static final int LONGEST = 4096;

  private TreePath() {}

  /** Follows a user's path from a directory; empty if it leaves the tree. "/" is the root. */
  public static Optional<String> resolve(String directory, String path) {
    return walk(path.startsWith("/") ? path : directory + "/" + path, false);
  }

  /** A user's path from the root, where {@code ..} stops at the root, as in {@code spec.path}. */
  public static String confine(String path) {
    return walk(path, true).orElseThrow();
  }

  public static String join(String directory, String name) {
    return directory.isEmpty() || name.isEmpty() ? directory + name : directory + "/" + name;
  }

  /** Whether a path is the directory or lies below it. */
  public static boolean isWithin(String path, String directory) {
    return directory.isEmpty()
        || (path.startsWith(directory)
            && (path.length() == directory.length() || path.charAt(directory.length()) == '/'));
  }

  /** Whether two paths are the same, or one lies below the other. */
  public static boolean overlap(String one, String other) {
    return isWithin(one, other) || isWithin(other, one);
  }

  public static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  public static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static Optional<String> walk(String path, boolean stopAtRoot) {
    if (isPlainlyClean(path)) {
      return Optional.of(path);
    }
    Deque<String> names = new ArrayDeque<>();
    for (String name : path.split("/", -1)) {
      if (name.equals("..")) {
        if (names.pollLast() == null && !stopAtRoot) {
          return Optional.empty();
        }
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return Optional.of(String.join("/", names));
  }

  /** Whether no name is empty or starts with a dot, as in nearly every path of a source. */
  private static boolean isPlainlyClean(String path) {
    char before = '/';
    for (int i = 0; i < path.length(); i++) {
      char next = path.charAt(i);
      if (before == '/' && (next == '/' || next == '.')) {
        return false;
      }
      before = next;
    }
    return before != '/';
  }

  private static int compareCodePoints(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    for (int i = 0; i < shared; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return a.length() - b.length();
  }
}
