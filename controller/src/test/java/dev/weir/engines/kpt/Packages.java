package dev.weir.engines.kpt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engines.template.Surroundings;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.MemoryTree;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;

/** Renders packages that are written out in a test, with a stand-in for all that is outside. */
final class Packages implements Outside {
  final List<String> warnings = new ArrayList<>();
  final Map<String, byte[]> published = new HashMap<>();
  Function<String, Exit> function = input -> new Exit(0, input, "");
  boolean allowUnset;

  static String kptfile(String pipeline) {
    return "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: p\npipeline:\n"
        + pipeline.indent(2);
  }

  static String configMap(String name, String data) {
    return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: "
        + name
        + "\ndata:\n"
        + data.indent(2);
  }

  /** Takes the top Kptfile's pipeline, then paths and contents in turn. */
  Map<String, String> render(String pipeline, String... files) {
    Map<String, String> texts = new HashMap<>(Map.of("Kptfile", kptfile(pipeline)));
    for (int i = 0; i < files.length; i += 2) {
      texts.put(files[i], files[i + 1]);
    }
    Map<String, String> output = new TreeMap<>();
    new Kpt(this, Limits.DEFAULT, allowUnset, warnings::add)
        .render(
            MemoryTree.ofText(texts).filesUnder(""),
            "packages/p",
            Surroundings.repeatable(Instant.EPOCH, 1))
        .files()
        .forEach((path, blob) -> output.put(path, new String(blob.bytes(), UTF_8)));
    return output;
  }

  @Override
  public Exit runFunction(String image, String input) {
    return function.apply(input);
  }

  @Override
  public byte[] chart(String repository, String name, String version) {
    return file(repository + "/" + name + "-" + version);
  }

  @Override
  public byte[] file(String url) {
    return Objects.requireNonNull(published.get(url), url);
  }
}
