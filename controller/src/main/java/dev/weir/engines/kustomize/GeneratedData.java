package dev.weir.engines.kustomize;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.LfsPointer;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.TextDecoder;
import dev.weir.values.yaml.Yaml;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The keys and values of a generator. They may be secrets, so messages give only their places. */
final class GeneratedData {
  private static final Pattern VALID_KEY = Pattern.compile("[-._a-zA-Z0-9]+");
  private static final int LINE_LENGTH = 70;

  private record Value(byte[] bytes, Location place) {}

  private final Map<String, Value> values = new LinkedHashMap<>();

  private final Map<String, String> fileNames = new HashMap<>();

  private GeneratedData() {}

  static GeneratedData read(Config entry, List<Config> envs, Folder folder) {
    GeneratedData data = new GeneratedData();
    envs.forEach(env -> data.readEnv(folder.file(env)));
    entry.items("literals").forEach(data::readLiteral);
    entry.items("files").forEach(file -> data.readFile(file, folder));
    return data;
  }

  /** Values are taken as they stand: quotes, blanks and {@code #} are part of them. */
  private void readEnv(Source file) {
    String text = TextDecoder.decode(file.bytes(), file.name());
    String[] lines = text.split(text.contains("\n") ? "\r?\n|\r\\z" : "\r", -1);
    for (int i = 0; i < lines.length; i++) {
      String[] pair = lines[i].stripLeading().split("=", 2);
      if (pair[0].isEmpty() || pair[0].startsWith("#")) {
        continue;
      }
      Location place = new Location(file.name(), i + 1);
      if (!VALID_KEY.matcher(pair[0]).matches()) {
        file.build()
            .warn(
                place,
                () ->
                    "Kubernetes will refuse this key;"
                        + " write KEY=value on one line, with no \"export\" and no blank before =");
      }
      String value = pair.length > 1 ? pair[1] : "";
      file.build().warn(place, () -> surpriseIn(pair[0], value));
      put(pair[0], value.getBytes(UTF_8), place);
    }
  }

  /** What a shell or a dotenv library would have left out of the value, if anything. */
  private static String surpriseIn(String key, String value) {
    String kept = "";
    if (isQuoted(value)) {
      kept = "the quotes around it";
    } else if (value.contains(" #")) {
      kept = "the # and what follows";
    } else if (!value.equals(value.strip())) {
      kept = "the blanks around it";
    }
    return kept.isEmpty()
        ? ""
        : "kustomize takes the value of " + key + " as written, with " + kept;
  }

  private static boolean isQuoted(String value) {
    return value.length() > 1
        && (value.startsWith("\"") || value.startsWith("'"))
        && value.endsWith(value.substring(0, 1));
  }

  private void readLiteral(Config literal) {
    String[] pair = literal.text().split("=", 2);
    if (pair.length < 2 || pair[0].isEmpty()) {
      throw literal.error("a literal must have the form key=value");
    }
    String value = pair[1];
    String bare = isQuoted(value) ? value.substring(1, value.length() - 1) : value;
    put(pair[0], bare.getBytes(UTF_8), literal.location());
  }

  private void readFile(Config entry, Folder folder) {
    List<String> parts = List.of(entry.text().split("=", -1));
    if (parts.size() > 2 || parts.contains("")) {
      throw entry.error("a file must have the form path or key=path");
    }
    String key = parts.size() == 2 ? parts.getFirst() : TreePath.name(parts.getFirst());
    Source file = folder.file(entry, parts.getLast());
    put(key, LfsPointer.refuse(file.bytes(), file.name()), entry.location());
    fileNames.put(key, file.name());
  }

  private void put(String key, byte[] bytes, Location place) {
    Value earlier = values.putIfAbsent(key, new Value(bytes, place));
    if (earlier != null) {
      throw new WeirException(place, "this key is already set at " + earlier.place);
    }
  }

  void putInSecret(ObjectNode secret) {
    ObjectNode data = secret.putObject("data");
    values.forEach((key, value) -> data.put(key, base64(value.bytes)));
  }

  void putInConfigMap(ObjectNode configMap) {
    values.forEach((key, value) -> {
      String text = new String(value.bytes, UTF_8);
      if (Arrays.equals(text.getBytes(UTF_8), value.bytes)) {
        String file = fileNames.get(key);
        configMap
            .withObjectProperty("data")
            .set(key, file == null ? TextNode.valueOf(text) : Yaml.ofFile(text, file));
      } else {
        configMap.withObjectProperty("binaryData").put(key, base64(value.bytes));
      }
    });
  }

  /** Long values are broken into lines, which shows in the hash of the name. */
  private static String base64(byte[] bytes) {
    String encoded = Base64.getEncoder().encodeToString(bytes);
    if (encoded.length() < LINE_LENGTH) {
      return encoded;
    }
    StringBuilder lines = new StringBuilder();
    for (int at = 0; at < encoded.length(); at += LINE_LENGTH) {
      lines.append(encoded, at, Math.min(encoded.length(), at + LINE_LENGTH)).append('\n');
    }
    return lines.toString();
  }
}
