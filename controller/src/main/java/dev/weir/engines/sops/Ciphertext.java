package dev.weir.engines.sops;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.SecretValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A value that SOPS encrypted, found in an object. Every format of SOPS writes values alike, so
 * this also finds a whole encrypted file, and a value that was copied out of one.
 *
 * @param field such as {@code data.password}
 * @param text from {@code ENC[} to {@code ]}
 */
public record Ciphertext(String field, String text) {
  private static final String START = "ENC[AES256_GCM,";

  /** Encrypted comments are no values, and SOPS itself leaves those that it cannot open. */
  private static final Pattern VALUE =
      Pattern.compile(
          Pattern.quote(START)
              + "data:[\\w+/=]*+,iv:[\\w+/=]++,tag:[\\w+/=]++,type:(?!comment)[a-z]++]");

  /** All that a document holds, also under the base64 of a Secret or of {@code binaryData}. */
  public static List<Ciphertext> in(JsonNode document) {
    List<Ciphertext> found = new ArrayList<>();
    String encoded = document.path("kind").asText().equals("Secret") ? "data" : "binaryData";
    document
        .path(encoded)
        .forEachEntry((key, value) ->
            search(SecretValue.decode(value.asText(), ISO_8859_1), List.of(encoded, key), found));
    walk(document, new ArrayList<>(), found);
    return found;
  }

  /** Whether a text holds such a value. */
  public static boolean isIn(String text) {
    return VALUE.matcher(withoutZeros(text)).find();
  }

  /** Whether a file holds such a value. */
  public static boolean isIn(byte[] file) {
    return isIn(new String(file, ISO_8859_1));
  }

  /** The text without such values, for a message about an object whose name is encrypted too. */
  public static String redact(String text) {
    return VALUE.matcher(text).replaceAll("ENC[...]");
  }

  /** The line of a file that holds this value, from 1; 0 if none does. */
  public int lineIn(byte[] file) {
    String content = withoutZeros(new String(file, ISO_8859_1));
    int at = content.indexOf(text);
    return at < 0 ? 0 : 1 + (int) content.chars().limit(at).filter(c -> c == '\n').count();
  }

  private static void walk(JsonNode node, List<String> path, List<Ciphertext> found) {
    if (node.isTextual()) {
      search(node.textValue(), path, found);
    }
    for (Map.Entry<String, JsonNode> entry : node.properties()) {
      path.add(entry.getKey());
      walk(entry.getValue(), path, found);
      path.removeLast();
    }
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      path.add(Integer.toString(i));
      walk(node.get(i), path, found);
      path.removeLast();
    }
  }

  private static void search(String text, List<String> path, List<Ciphertext> found) {
    String plain = withoutZeros(text);
    if (plain.contains(START)) {
      String field = String.join(".", path);
      VALUE.matcher(plain).results().forEach(hit -> found.add(new Ciphertext(field, hit.group())));
    }
  }

  /** PowerShell saves files as UTF-16. */
  private static String withoutZeros(String text) {
    return text.replace("\0", "");
  }
}
