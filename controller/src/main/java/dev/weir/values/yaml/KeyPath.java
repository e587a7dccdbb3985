package dev.weir.values.yaml;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.regex.Pattern;

/** Paths as people read them, such as {@code metadata.labels["example.com/tier"]}. */
public final class KeyPath {
  private static final Pattern PLAIN_KEY = Pattern.compile("[\\w-]+");

  private KeyPath() {}

  public static String below(String path, String key) {
    return PLAIN_KEY.matcher(key).matches()
        ? path + (path.isEmpty() ? "" : ".") + key
        : path + "[" + TextNode.valueOf(key) + "]";
  }
}
